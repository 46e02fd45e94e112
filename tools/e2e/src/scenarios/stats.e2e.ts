import { slowness } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import {
  facts,
  fetchFamilies,
  fetchSummary,
  knownLoad,
  showsKnownLoad,
  statusOf,
  test,
  uidOf,
  until,
  type MetricFamily,
  type MetricSample,
} from "../harness/index.ts";

const MIB = 2 ** 20;
/** The Go kubelet measures volumes only every minute or two. */
const PATIENT = { timeoutMs: 240_000, intervalMs: 2000 };

function expectBetween(value: number | undefined, least: number, most: number): void {
  expect(value).toBeGreaterThanOrEqual(least);
  expect(value).toBeLessThanOrEqual(most);
}

function seriesOf(
  families: Map<string, MetricFamily>,
  name: string,
  wanted: Record<string, string>,
): MetricSample | undefined {
  const matches = ({ labels }: MetricSample): boolean =>
    Object.keys(wanted).every((key) => labels[key] === wanted[key]);
  return families.get(name)?.samples.find(matches);
}

test("the summary and both metric endpoints show what a pod uses", { timeout: 420_000 * slowness }, async ({ ns }) => {
  const pod = await ns.start("load", knownLoad());
  const isOurs = ({ podRef }: { podRef: { namespace: string } }): boolean => podRef.namespace === ns.name;
  const stats = await until(
    "the summary to show the load",
    async () => (await fetchSummary()).pods.filter(isOurs).find(showsKnownLoad),
    PATIENT,
  );
  const [main] = stats.containers;
  expect(stats.podRef).toEqual({ name: "load", namespace: ns.name, uid: uidOf(pod) });
  expectBetween(main?.cpu?.usageNanoCores, 1e6, 100e6);
  expectBetween(main?.memory?.workingSetBytes, 8 * MIB, 16 * MIB);
  expect((main?.memory?.availableBytes ?? 0) + (main?.memory?.workingSetBytes ?? 0)).toBe(64 * MIB);
  expectBetween(main?.logs?.usedBytes, 1, MIB);
  expect(stats.volume?.find(({ name }) => name === "memory")).toMatchObject({
    usedBytes: 8 * MIB,
    capacityBytes: 16 * MIB,
  });
  // Neither the volume in memory nor the target of the symlink counts.
  expectBetween(stats["ephemeral-storage"]?.usedBytes, 3 * MIB, 3.5 * MIB);
  expect(stats.network).toMatchObject({ name: "eth0", rxErrors: 0 });

  const brief = await fetchSummary("?only_cpu_and_memory=true");
  expect(brief.node.nodeName).toBe(facts.nodeName);
  expect(brief.node.systemContainers.map(({ name }) => name).sort()).toEqual(["kubelet", "pods"]);
  expect(brief.node.memory?.workingSetBytes).toBeGreaterThan(8 * MIB);
  expect(Object.keys(brief.pods.find(isOurs) ?? {})).toEqual([
    "podRef",
    "startTime",
    "containers",
    "cpu",
    "memory",
    "swap",
  ]);

  const labels = { namespace: ns.name, pod: "load", container: "main" };
  const cpuSeconds = async (): Promise<MetricSample | undefined> =>
    seriesOf(await fetchFamilies("/metrics/resource"), "container_cpu_usage_seconds_total", labels);
  const first = await until("a CPU counter", cpuSeconds);
  await until(
    "the counter and its timestamp to advance",
    async () => {
      const { value = 0, timestampMs = 0 } = (await cpuSeconds()) ?? {};
      return value > first.value && timestampMs > (first.timestampMs ?? Infinity);
    },
    PATIENT,
  );

  const cadvisor = await fetchFamilies("/metrics/cadvisor");
  const valueOf = (name: string): number | undefined => seriesOf(cadvisor, name, labels)?.value;
  expect(valueOf("container_spec_cpu_quota")).toBe(5000);
  expect(valueOf("container_spec_memory_limit_bytes")).toBe(64 * MIB);
  expect(valueOf("container_processes")).toBe(2);
  expect(valueOf("container_cpu_cfs_periods_total")).toBeGreaterThan(0);
  expect(seriesOf(cadvisor, "container_threads", labels)?.labels.name).toBe(statusOf(pod)?.containerID?.split("//")[1]);
  const sent = seriesOf(cadvisor, "container_network_transmit_bytes_total", { ...labels, container: "" });
  expect(sent?.labels).toMatchObject({ interface: "eth0", image: expect.stringContaining("pause") });

  await ns.delete("load", 1);
  await until("the pod to leave the summary", async () => !(await fetchSummary()).pods.some(isOurs), PATIENT);
});
