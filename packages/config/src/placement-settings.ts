import { parseCpuList } from "@kubelet-ts/kube-model";
import { isRecord } from "@kubelet-ts/kube-model/documents";
import { quantity } from "./kubelet-types.ts";
import { honoured, SECOND } from "./setting.ts";
import {
  bool,
  duration,
  int,
  listOf,
  mapOf,
  Mismatch,
  oneOf,
  splitOnce,
  text,
  textWhere,
  type ValueType,
} from "./value-type.ts";

export interface MemoryReservation {
  readonly numaNode: number;
  readonly limits: Readonly<Record<string, string>>;
}

const cpuList = textWhere(
  "list",
  'CPUs written as text, such as "0" or "0-3,8"',
  (raw) => parseCpuList(raw) !== undefined,
);
const switchText = textWhere("bool", '"true" or "false"', (raw) => typeof bool.fromFlag(raw, undefined) === "boolean");
const topologyPolicy = oneOf("none", "best-effort", "restricted", "single-numa-node");

const cpuOptions = mapOf(
  oneOf("full-pcpus-only", "strict-cpu-reservation", "distribute-cpus-across-numa", "prefer-align-cpus-by-uncorecache"),
  switchText,
);

const topologyOptionNames = mapOf(oneOf("prefer-closest-numa-nodes", "max-allowable-numa-nodes"), text);
const nodeLimit = textWhere(
  "int",
  'a number from 8 to 64 written as text, such as "16"',
  (raw) => /^\d+$/.test(raw) && Number(raw) >= 8 && Number(raw) <= 64,
);
const topologyOptions: typeof topologyOptionNames = {
  ...topologyOptionNames,
  decode(raw) {
    const options = topologyOptionNames.decode(raw);
    if (options instanceof Mismatch) return options;
    const values = Object.entries(options).map(([name, value]) =>
      (name.startsWith("max") ? nodeLimit : switchText).decode(value),
    );
    return values.find((value) => value instanceof Mismatch) ?? options;
  },
};

/** The total must match the node's other reservations, and those cannot hold huge pages. */
const memoryLimits = mapOf(oneOf("memory"), {
  ...quantity,
  decode: (raw) => quantity.decode(typeof raw === "number" ? String(raw) : raw),
});

const memoryReservation: ValueType<MemoryReservation> = {
  name: "node:memory=quantity",
  decode(raw) {
    if (!isRecord(raw)) return new Mismatch(raw, "a numaNode with its limits, or 0:memory=1Gi in a flag");
    const numaNode = int().decode(raw.numaNode ?? 0);
    if (numaNode instanceof Mismatch) return numaNode;
    const limits = memoryLimits.decode(raw.limits ?? {});
    return limits instanceof Mismatch ? limits : { numaNode, limits };
  },
  fromFlag(flag) {
    const [node, limits] = splitOnce(flag, ":");
    return limits === undefined
      ? flag
      : { numaNode: int().fromFlag(node, undefined), limits: memoryLimits.fromFlag(limits, undefined) };
  },
};

const memoryReservations: ValueType<readonly MemoryReservation[]> = {
  ...listOf(memoryReservation),
  name: "node:memory=quantity;...",
  fromFlag: (flag, earlier) => [
    ...(Array.isArray(earlier) ? earlier : []),
    ...flag
      .split(";")
      .filter((part) => part.trim() !== "")
      .map((part) => memoryReservation.fromFlag(part, undefined)),
  ],
};

/** Whether a policy option is switched on. */
export function isOptionOn(options: Readonly<Record<string, string>>, name: string): boolean {
  return bool.fromFlag(options[name] ?? "", undefined) === true;
}

/** Which CPUs and NUMA nodes a container gets. */
// prettier-ignore
export const PLACEMENT_SETTINGS = {
  cpuManagerPolicy: honoured(oneOf("none", "static"), "none", "Whether pods get CPUs of their own.", "cpu-manager-policy"),
  cpuManagerPolicyOptions: honoured(cpuOptions, {}, "Options of that policy.", "cpu-manager-policy-options"),
  cpuManagerReconcilePeriod: honoured(duration, 10 * SECOND, "How soon a failed change of a container's CPUs is tried again.", "cpu-manager-reconcile-period"),
  reservedSystemCPUs: honoured(cpuList, "", "CPUs kept for the system. They replace the cpu of systemReserved and kubeReserved.", "reserved-cpus"),
  memoryManagerPolicy: honoured(oneOf("None", "Static"), "None", "Whether memory is pinned to NUMA nodes.", "memory-manager-policy"),
  reservedMemory: honoured(memoryReservations, [], "Memory kept on each NUMA node.", "reserved-memory"),
  topologyManagerPolicy: honoured(topologyPolicy, "none", "How strictly resources share a NUMA node.", "topology-manager-policy"),
  topologyManagerScope: honoured(oneOf("container", "pod"), "container", "What is aligned as one.", "topology-manager-scope"),
  topologyManagerPolicyOptions: honoured(topologyOptions, {}, "Options of that policy.", "topology-manager-policy-options"),
};
