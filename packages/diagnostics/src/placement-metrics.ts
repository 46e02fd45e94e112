import type { CpuPools } from "@kubelet-ts/resource-managers";
import type { Observers } from "./observers.ts";
import type { Counter, Registry, Sample } from "./registry.ts";

const ALIGNMENT_BOUNDS_MS = Array.from({ length: 15 }, (_, power) => 0.05 * 2 ** power);

function addPoolGauges(registry: Registry, pools: () => CpuPools): void {
  const byNode = (): Sample[] => [...pools().exclusiveByNode].map(([node, count]) => [[String(node)], count]);
  registry.gauge("kubelet_cpu_manager_shared_pool_size_millicores", "The size of the shared pool.", [], () => [
    [[], pools().shared * 1000],
  ]);
  registry.gauge(
    "kubelet_cpu_manager_exclusive_cpu_allocation_count",
    "CPUs that containers have for themselves.",
    [],
    () => [[[], byNode().reduce((sum, [, count]) => sum + count, 0)]],
  );
  registry.gauge("kubelet_cpu_manager_allocation_per_numa", "Exclusive CPUs on each NUMA node.", ["numa_node"], byNode);
}

export function recordPlacement(registry: Registry): Observers["placement"] {
  const attempts = (prefix: string, what: string): ((refused: boolean) => void) => {
    const requests = registry.counter(`kubelet_${prefix}_requests_total`, `${what}.`);
    const errors = registry.counter(`kubelet_${prefix}_errors_total`, `${what} that were refused.`);
    return (refused) => {
      requests.add();
      if (refused) errors.add();
    };
  };
  const alignments = (suffix: string, help: string): Counter =>
    registry.counter(`kubelet_container_aligned_compute_resources_${suffix}`, help, ["scope", "boundary"]);
  const counted = {
    cpu: attempts("cpu_manager_pinning", "Requests for exclusive CPUs"),
    memory: attempts("memory_manager_pinning", "Requests for memory on given NUMA nodes"),
    topology: attempts("topology_manager_admission", "Pods put to the topology manager"),
  };
  const aligned = alignments("count", "Allocations that were aligned with a boundary.");
  const misaligned = alignments("failure_count", "Requests that were refused while a boundary was enforced.");
  const duration = registry.histogram(
    "kubelet_topology_manager_admission_duration_ms",
    "Time to align one pod.",
    [],
    ALIGNMENT_BOUNDS_MS,
  );
  let pools: CpuPools = { shared: 0, exclusiveByNode: new Map() };
  addPoolGauges(registry, () => pools);

  return {
    onDecision({ manager, scope, refused, boundaries }) {
      if (manager !== "topology") counted[manager](refused);
      for (const boundary of boundaries) (refused ? misaligned : aligned).add([scope, boundary]);
    },
    onAlignment({ durationMs, refused }) {
      counted.topology(refused);
      duration.observe([], durationMs);
    },
    onCpuPools: (latest) => void (pools = latest),
  };
}

export function recordPodResourcesRequests(registry: Registry): Observers["podResources"] {
  const counter = (name: string, help: string): Counter =>
    registry.counter(`kubelet_pod_resources_endpoint_${name}`, help, ["server_api_version"]);
  const counters = (method: string): Counter[] => [
    counter(`requests_${method}`, `Calls of the pod resources API's ${method}.`),
    counter(`errors_${method}`, `Calls of the pod resources API's ${method} that failed.`),
  ];
  const total = counter("requests_total", "Calls of the pod resources API.");
  const byMethod = { list: counters("list"), get: counters("get"), get_allocatable: counters("get_allocatable") };
  return {
    onRequest({ version, method, failed }) {
      const [requests, errors] = byMethod[method];
      total.add([version]);
      requests?.add([version]);
      if (failed) errors?.add([version]);
    },
  };
}
