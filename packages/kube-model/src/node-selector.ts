import type { KubeNode } from "./api.ts";

interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values?: readonly string[];
}

interface NodeSelector {
  readonly nodeSelectorTerms: readonly {
    readonly matchExpressions?: readonly Requirement[];
    readonly matchFields?: readonly Requirement[];
  }[];
}

function integerOf(text: string | undefined): bigint | undefined {
  return text !== undefined && /^[+-]?\d{1,19}$/.test(text) ? BigInt(text) : undefined;
}

function holds({ key, operator, values = [] }: Requirement, facts: ReadonlyMap<string, string>): boolean {
  const value = facts.get(key);
  switch (operator) {
    case "In":
      return value !== undefined && values.includes(value);
    case "NotIn":
      return value === undefined || !values.includes(value);
    case "Exists":
      return value !== undefined;
    case "DoesNotExist":
      return value === undefined;
    case "Gt":
    case "Lt": {
      const [actual, bound] = [integerOf(value), integerOf(values[0])];
      if (actual === undefined || bound === undefined || values.length > 1) return false;
      return operator === "Gt" ? actual > bound : actual < bound;
    }
    default:
      return false;
  }
}

/** The required node affinity of a pod or a volume: some term must hold, and an empty term never does. */
export function selectsNode({ nodeSelectorTerms }: NodeSelector, node: KubeNode): boolean {
  const labels = new Map(Object.entries(node.metadata?.labels ?? {}));
  const fields = new Map([["metadata.name", node.metadata?.name ?? ""]]);
  return nodeSelectorTerms.some(
    ({ matchExpressions = [], matchFields = [] }) =>
      matchExpressions.length + matchFields.length > 0 &&
      matchExpressions.every((requirement) => holds(requirement, labels)) &&
      matchFields.every((requirement) => holds(requirement, fields)),
  );
}
