import { slowness } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import {
  fetchFamilies,
  fetchSummary,
  knownLoad,
  needsBothKubelets,
  showsKnownLoad,
  test,
  until,
} from "../harness/index.ts";

/** Each figure by a name that is the same on both kubelets. */
type Figures = Map<string, unknown>;

const MIB = 2 ** 20;

/** Families that cAdvisor, as the Go kubelet runs it, always gives as zero. */
const LEFT_OUT = /^(container_cpu_load_|container_tasks_state|machine_nvm_)/;

/** What cannot change while the load runs. */
const EQUAL = [
  /\.(name|nodeName|namespace|uid|capacityBytes|inodes|maxpid|process_count)$/,
  /\.(volume\.[\w-]+|logs|rootfs|ephemeral-storage)\.(usedBytes|inodesUsed)$/,
  /^cadvisor (container_spec_|container_(processes|threads|file_descriptors|sockets|ulimits_soft)|machine_)/,
  /^resource container_swap_/,
];

/** What drifts, with how far it may. */
const CLOSE: [RegExp, number][] = [
  [/^summary pod\..*(workingSetBytes|usageBytes|rssBytes)$/, 2 * MIB],
  [/^summary pod\.containers.*\.memory\.availableBytes$/, 2 * MIB],
  [/^summary pod\..*usageNanoCores$/, 60e6],
  [/^summary pod\..*usageCoreNanoSeconds$/, 10e9],
  [/^summary pod\.network.*Bytes$/, 100_000],
  [/^(resource|cadvisor) (container|pod)_memory_(working_set_bytes|usage_bytes|rss|cache)/, 2 * MIB],
  [/^(resource|cadvisor) (container|pod)_cpu_(usage|user|system)_seconds_total/, 10],
  [/^resource container_start_time_seconds/, 1],
];

/** The items of a list go by their names, since their order means nothing. */
function leaves(value: unknown, path: string): [string, unknown][] {
  if (typeof value !== "object" || value === null) return [[path, value]];
  const keyOf = (key: string, item: unknown): string => (Array.isArray(value) ? (item as { name: string }).name : key);
  return Object.entries(value).flatMap(([key, item]) => leaves(item, `${path}.${keyOf(key, item)}`));
}

/** The series of the pod and of the machine. Those of the node's cgroups depend on what else has run there. */
async function seriesOf(endpoint: string, namespace: string): Promise<[string, unknown][]> {
  const families = [...(await fetchFamilies(`/metrics/${endpoint}`))].filter(([name]) => !LEFT_OUT.test(name));
  return families.flatMap(([name, { type, samples }]) =>
    samples
      .filter(({ labels }) => labels.namespace === namespace || labels.namespace === undefined)
      .map(({ labels, value }): [string, unknown] => [
        `${endpoint} ${name} ${type} ${JSON.stringify(Object.entries(labels).sort(([a], [b]) => a.localeCompare(b)))}`,
        value,
      ]),
  );
}

async function gather(namespace: string): Promise<Figures> {
  const { node, pod } = await until(
    "the summary to show the load, with its rates",
    async () => {
      const { node, pods } = await fetchSummary();
      const pod = pods.filter(({ podRef }) => podRef.namespace === namespace).find(showsKnownLoad);
      const hasRates = [pod, pod?.containers[0], node].every((each) => each?.cpu?.usageNanoCores);
      return hasRates && { node, pod };
    },
    { timeoutMs: 180_000, intervalMs: 2000 },
  );
  return new Map([
    ...leaves(node, "summary node"),
    ...leaves(pod, "summary pod"),
    ...(await seriesOf("resource", namespace)),
    ...(await seriesOf("cadvisor", namespace)),
  ]);
}

function agrees(name: string, ours: unknown, go: unknown): boolean {
  if (EQUAL.some((pattern) => pattern.test(name))) return ours === go;
  const [, tolerance] = CLOSE.find(([pattern]) => pattern.test(name)) ?? [];
  return tolerance === undefined ? typeof ours === typeof go : Math.abs(Number(ours) - Number(go)) <= tolerance;
}

test(
  "both kubelets give the same stats for the same running pod",
  { ...needsBothKubelets(), timeout: 480_000 * slowness },
  async ({ ns, node }) => {
    await ns.start("load", knownLoad());
    const ours = await gather(ns.name);
    await node.swapKubelet("go", { config: { volumeStatsAggPeriod: "5s" } });
    const go = await gather(ns.name);

    const differences = [...go]
      .filter(([name, value]) => !agrees(name, ours.get(name), value))
      .map(([name, value]) => `${name}: ${JSON.stringify(ours.get(name))} here, ${JSON.stringify(value)} in Go`);
    expect(differences).toEqual([]);
    expect(go.size).toBeGreaterThan(300);
  },
);
