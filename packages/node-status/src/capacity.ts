import { KubeletError } from "@kubelet-ts/base";
import { formatQuantity, formatWholeUnits, parseQuantity, type ResourceList } from "@kubelet-ts/kube-model";

/** Named as in the kubelet's configuration, because errors quote these names. */
export interface CapacitySettings {
  /** 110 by default. */
  maxPods?: number;
  /** Zero, the default, is no limit. */
  podsPerCore?: number;
  kubeReserved?: ResourceList;
  systemReserved?: ResourceList;
  /** Amounts or percentages by signal. `memory.available` and `nodefs.available` are kept from pods. */
  evictionHard?: Readonly<Record<string, string>>;
}

export interface Hardware {
  readonly cpuCount: number;
  readonly memoryBytes: bigint;
  /** Absent if ephemeral storage is not accounted for. */
  readonly storageBytes?: bigint;
  readonly hugePages: readonly { readonly pageBytes: bigint; readonly count: bigint }[];
}

export interface NodeResources {
  readonly capacity: ResourceList;
  /** Capacity less the reservations: the limit of the cgroup that holds every pod. */
  readonly unreserved: ResourceList;
  /** What pods may request. Eviction thresholds are left out too, and so is the memory of huge pages. */
  readonly allocatable: ResourceList;
}

const EVICTION_SIGNALS: Readonly<Record<string, string>> = {
  memory: "memory.available",
  "ephemeral-storage": "nodefs.available",
};
const NANOS = 1_000_000_000n;

const nanosOf = (text = "0"): bigint => parseQuantity(text).nanos;
const bytes = (count: bigint): string => formatWholeUnits(count, "binary");

export function isHugePages(resource: string): boolean {
  return resource.startsWith("hugepages-");
}

function capacityOf(hardware: Hardware, { maxPods = 110, podsPerCore = 0 }: CapacitySettings): ResourceList {
  const { cpuCount, memoryBytes, storageBytes, hugePages } = hardware;
  const pods = podsPerCore > 0 ? Math.min(maxPods, podsPerCore * cpuCount) : maxPods;
  return {
    cpu: formatWholeUnits(BigInt(cpuCount), "decimal"),
    memory: bytes(memoryBytes),
    pods: formatWholeUnits(BigInt(pods), "decimal"),
    ...(storageBytes === undefined ? {} : { "ephemeral-storage": bytes(storageBytes) }),
    ...Object.fromEntries(
      hugePages.map((pool) => [`hugepages-${bytes(pool.pageBytes)}`, bytes(pool.pageBytes * pool.count)]),
    ),
  };
}

function thresholdNanos(threshold: string | undefined, capacityNanos: bigint): bigint {
  if (!threshold?.endsWith("%")) return nanosOf(threshold);
  // That is how a signal is switched off.
  if (threshold === "100%") return 0n;
  // The Go kubelet holds a percentage in 32 bits. Rounding as it does keeps allocatable the same to the byte.
  const share = Math.fround(Math.fround(Number.parseFloat(threshold)) / 100);
  return BigInt(Math.trunc(Number(capacityNanos / NANOS) * share)) * NANOS;
}

/** What is reserved of one resource, and what its eviction threshold keeps back. Throws if that is more than all. */
function keptBack(resource: string, total: string, settings: CapacitySettings): { reserved: bigint; margin: bigint } {
  const signal = EVICTION_SIGNALS[resource];
  const [kube, system] = [settings.kubeReserved?.[resource], settings.systemReserved?.[resource]];
  const threshold = signal && settings.evictionHard?.[signal];
  const [reserved, margin] = [nanosOf(kube) + nanosOf(system), thresholdNanos(threshold, nanosOf(total))];
  if (reserved + margin <= nanosOf(total)) return { reserved, margin };
  const claims = [
    kube && `kubeReserved ${resource}=${kube}`,
    system && `systemReserved ${resource}=${system}`,
    threshold && `evictionHard ${signal}<${threshold}`,
  ];
  const message = `${claims.filter(Boolean).join(" plus ")} is more than the machine's ${resource} capacity of ${total}`;
  throw new KubeletError("RESERVATION_TOO_LARGE", message);
}

export function nodeResources(hardware: Hardware, settings: CapacitySettings): NodeResources {
  const capacity = capacityOf(hardware, settings);
  const hugeNanos = hardware.hugePages.reduce((sum, { pageBytes, count }) => sum + pageBytes * count, 0n) * NANOS;
  const unreserved: Record<string, string> = {};
  const allocatable: Record<string, string> = {};
  for (const [resource, total] of Object.entries(capacity)) {
    const { nanos, format } = parseQuantity(total);
    const less = (amount: bigint): string => formatQuantity({ nanos: amount < nanos ? nanos - amount : 0n, format });
    const { reserved, margin } = keptBack(resource, total, settings);
    unreserved[resource] = less(reserved);
    allocatable[resource] = less(reserved + margin + (resource === "memory" ? hugeNanos : 0n));
  }
  return { capacity, unreserved, allocatable };
}
