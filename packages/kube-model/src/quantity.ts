import { KubeletError } from "@kubelet-ts/base";

/** An exact amount. The API keeps nine decimals, so billionths hold every quantity without loss. */
export interface Quantity {
  readonly nanos: bigint;
  readonly format: "decimal" | "binary" | "exponent";
}

const NANOS = 1_000_000_000n;
const BINARY_SUFFIXES = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL_SUFFIXES = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/** The API takes amounts of any size, such as `1e100`. No node has more than this, so a larger one counts as this. */
const MAX_NANOS = (2n ** 63n - 1n) * NANOS;
const MAX_TENS = String(MAX_NANOS).length;
const SYNTAX = /^([+-]?)(\d*)(?:\.(\d{0,40}))?(?:[eE](\+?\d+|-\d{1,2})|([KMGTPE]i)|([numkMGTPE]?))$/;

/** Rounds away from zero, as Kubernetes does whenever it drops precision. */
function divideUp(amount: bigint, divisor: bigint): bigint {
  return amount < 0n ? -divideUp(-amount, divisor) : (amount + divisor - 1n) / divisor;
}

/** Undefined if the text is not a quantity. */
export function tryParseQuantity(text: string): Quantity | undefined {
  const [, sign, whole = "", fraction = "", exponent, binary, decimal = ""] = SYNTAX.exec(text) ?? [];
  if (whole + fraction === "") return undefined;
  // Hundreds of digits are past the limit whatever follows them, and slow to read exactly.
  const mantissa = Number(whole) === Infinity ? 10n ** 308n : BigInt(whole + fraction);
  const digits = mantissa * 1024n ** BigInt(BINARY_SUFFIXES.indexOf(binary ?? ""));
  const tens = Math.min(Number(exponent ?? 0) + 3 * DECIMAL_SUFFIXES.indexOf(decimal) - fraction.length, MAX_TENS);
  const exact = tens >= 0 ? digits * 10n ** BigInt(tens) : divideUp(digits, 10n ** BigInt(-tens));
  const magnitude = exact < MAX_NANOS ? exact : MAX_NANOS;
  const format = binary ? "binary" : exponent ? "exponent" : "decimal";
  return { nanos: sign === "-" ? -magnitude : magnitude, format };
}

export function parseQuantity(text: string): Quantity {
  const quantity = tryParseQuantity(text);
  if (quantity) return quantity;
  throw new KubeletError("INVALID_QUANTITY", `${JSON.stringify(text)} is not a quantity such as 100m, 2 or 512Mi`);
}

/** The canonical text, which is what the API server gives back. */
export function formatQuantity({ nanos, format }: Quantity): string {
  if (nanos === 0n) return "0";
  const magnitude = nanos < 0n ? -nanos : nanos;
  const binary = format === "binary" && nanos % NANOS === 0n && magnitude >= 1024n * NANOS;
  const [base, suffixes] = binary ? [1024n, BINARY_SUFFIXES] : [1000n, DECIMAL_SUFFIXES];
  let mantissa = binary ? nanos / NANOS : nanos;
  let step = 0;
  for (; mantissa % base === 0n && step < suffixes.length - 1; step++) mantissa /= base;
  if (format !== "exponent") return `${mantissa}${suffixes[step]}`;
  return step === 3 ? `${mantissa}` : `${mantissa}e${3 * step - 9}`;
}

/** Whole units (bytes, devices), rounded up. An absent quantity is zero. */
export function wholeUnits(text: string | undefined): bigint {
  return text === undefined ? 0n : divideUp(parseQuantity(text).nanos, NANOS);
}

/** Thousandths (millicores), rounded up. An absent quantity is zero. */
export function milliUnits(text: string | undefined): bigint {
  return text === undefined ? 0n : divideUp(parseQuantity(text).nanos, NANOS / 1000n);
}

export function formatWholeUnits(units: bigint, format: Quantity["format"]): string {
  return formatQuantity({ nanos: units * NANOS, format });
}

export function formatMilliUnits(millis: bigint): string {
  return formatQuantity({ nanos: millis * (NANOS / 1000n), format: "decimal" });
}
