import type { Container, Pod, ResourceList } from "./api.ts";
import { isSidecar } from "./pod.ts";
import { formatQuantity, parseQuantity, type Quantity } from "./quantity.ts";

export type QosClass = "Guaranteed" | "Burstable" | "BestEffort";
type Side = "requests" | "limits";
type Totals = Map<string, Quantity>;

function parsed(list: ResourceList = {}): Totals {
  return new Map(Object.entries(list).map(([name, text]) => [name, parseQuantity(text)]));
}

function merged(left: Totals, right: Totals, combine: (a: bigint, b: bigint) => bigint): Totals {
  const result = new Map(left);
  for (const [name, quantity] of right) {
    const present = left.get(name);
    result.set(name, present ? { ...present, nanos: combine(present.nanos, quantity.nanos) } : quantity);
  }
  return result;
}

const sum = (left: Totals, right: Totals): Totals => merged(left, right, (a, b) => a + b);
const larger = (left: Totals, right: Totals): Totals => merged(left, right, (a, b) => (a > b ? a : b));

/** The most that the containers need at any moment: an init container runs beside only the sidecars before it. */
function peakOfContainers(pod: Pod, side: Side): Totals {
  const own = (container: Container): Totals => parsed(container.resources?.[side]);
  let sidecars: Totals = new Map();
  let duringInit: Totals = new Map();
  for (const container of pod.spec.initContainers ?? []) {
    const together = sum(sidecars, own(container));
    if (isSidecar(pod, container)) sidecars = together;
    duringInit = larger(duringInit, together);
  }
  return larger(pod.spec.containers.map(own).reduce(sum, sidecars), duringInit);
}

function podTotals(pod: Pod, side: Side): ResourceList {
  const declared = new Map([...peakOfContainers(pod, side), ...parsed(pod.spec.resources?.[side])]);
  // Overhead must not turn "no limit" into a tiny one.
  const overhead = [...parsed(pod.spec.overhead)].filter(([name]) => side === "requests" || declared.get(name)?.nanos);
  const totals = sum(declared, new Map(overhead));
  return Object.fromEntries([...totals].map(([name, quantity]) => [name, formatQuantity(quantity)]));
}

/** What the pod reserves as a whole, with pod-level resources and overhead. */
export function podRequests(pod: Pod): ResourceList {
  return podTotals(pod, "requests");
}

/** The pod's limits as a whole. A container without a limit adds nothing, so check for one before enforcing these. */
export function podLimits(pod: Pod): ResourceList {
  return podTotals(pod, "limits");
}

/** The limit that binds the pod as a whole. One container without it leaves none, unless the pod sets its own. */
export function bindingLimit(pod: Pod, resource: string): string | undefined {
  const { spec } = pod;
  const isLimited = ({ resources }: Pick<Container, "resources">): boolean =>
    parseQuantity(resources?.limits?.[resource] ?? "0").nanos > 0n;
  const binds = isLimited(spec) || [...(spec.initContainers ?? []), ...spec.containers].every(isLimited);
  return binds ? podLimits(pod)[resource] : undefined;
}

export function qosClass({ spec, status }: Pod): QosClass {
  const reported = status?.qosClass;
  if (reported === "Guaranteed" || reported === "Burstable" || reported === "BestEffort") return reported;
  const hasPodLevel = Object.keys({ ...spec.resources?.requests, ...spec.resources?.limits }).length > 0;
  const members = hasPodLevel ? [spec] : [...(spec.initContainers ?? []), ...spec.containers];
  const pairs = members.flatMap(({ resources }) =>
    ["cpu", "memory"].map((name) => ({
      request: parseQuantity(resources?.requests?.[name] ?? "0").nanos,
      limit: parseQuantity(resources?.limits?.[name] ?? "0").nanos,
    })),
  );
  if (pairs.every(({ request, limit }) => request === 0n && limit === 0n)) return "BestEffort";
  return pairs.every(({ request, limit }) => limit > 0n && request === limit) ? "Guaranteed" : "Burstable";
}
