import { Refusal } from "./responses.ts";

export function badParameter(name: string, value: string, expected: string): Refusal {
  return new Refusal(400, `invalid value ${JSON.stringify(value)} for the parameter "${name}": it must be ${expected}`);
}

export function parseInteger(name: string, value: string, min: number, max = Infinity): number {
  const integer = /^[+-]?\d{1,19}$/.test(value) ? Number(value) : Number.NaN;
  if (integer >= min && integer <= max) return integer;
  throw badParameter(
    name,
    value,
    `a whole number ${max === Infinity ? `of at least ${min}` : `from ${min} to ${max}`}`,
  );
}

export function integerParameter(query: URLSearchParams, name: string, min: number, max?: number): number | undefined {
  const value = query.get(name);
  return value === null ? undefined : parseInteger(name, value, min, max);
}

/** As everywhere in the Kubernetes API, a switch that is present is on unless it says `0` or `false`. */
export function switchParameter(query: URLSearchParams, name: string): boolean {
  return !/^(0|false)$/i.test(query.get(name) ?? "0");
}
