import { expect } from "vitest";
import { conditionOf, core, facts, isFinished, test, until } from "../harness/index.ts";
import { limitsOf, MIB, resize } from "../harness/inspect.ts";
import {
  askPodResources,
  changingPolicies,
  onlineCpus,
  placed,
  placesOf,
  STATIC_POLICIES,
  untilOnCpus,
} from "../harness/placement.ts";
import { scrape, sumOf } from "../harness/scrape.ts";

test("a Guaranteed pod has its CPUs to itself, with no quota, until it goes", ({ ns, node }) =>
  changingPolicies(node, async () => {
    const all = onlineCpus();
    const free = all.slice(1);
    await node.restartKubelet({ config: { ...STATIC_POLICIES, kubeReserved: { cpu: "100m" } } });
    const allocatable = async (): Promise<unknown> =>
      (await core.readNode({ name: facts.nodeName })).status?.allocatable?.["cpu"];
    await until("the reserved CPU to come off allocatable", async () => (await allocatable()) === String(free.length));
    await ns.start("shared", { containers: [placed()] });
    await untilOnCpus(ns, "shared", all);

    const pod = await ns.start("own", { containers: [placed(String(free.length))] });
    expect((await placesOf(ns, "own")).map(({ cpus }) => cpus)).toEqual([free]);
    expect([limitsOf(pod).cpuQuotaMicros, limitsOf(pod, "main").cpuQuotaMicros]).toEqual([Infinity, Infinity]);
    await untilOnCpus(ns, "shared", [0]);

    const { podResources } = await askPodResources((api) => api.get({ podName: "own", podNamespace: ns.name }));
    const memory = [{ memoryType: "memory", size: BigInt(64 * MIB), topology: { nodes: [{ ID: 0n }] } }];
    expect(podResources?.containers).toMatchObject([{ cpuIds: free.map(BigInt), memory }]);
    const offered = await askPodResources((api) => api.getAllocatableResources({}));
    expect(offered.cpuIds.map(Number).toSorted((a, b) => a - b)).toEqual(free);

    await ns.create("late", { containers: [placed("1")] });
    expect((await ns.wait("late", isFinished)).status).toMatchObject({
      reason: "UnexpectedAdmissionError",
      message:
        "Pod was rejected: Allocate failed due to not enough cpus available to satisfy request: requested=1, available=0, which is unexpected",
    });
    const metrics = await scrape("/metrics");
    const figures = ["pinning_errors_total", "exclusive_cpu_allocation_count", "shared_pool_size_millicores"];
    expect(figures.map((name) => sumOf(metrics, `kubelet_cpu_manager_${name}`))).toEqual([1, free.length, 0]);

    await resize(ns, "own", { main: { requests: { cpu: "500m" }, limits: { cpu: "500m" } } });
    expect(
      conditionOf(await ns.wait("own", (each) => conditionOf(each, "PodResizePending")), "PodResizePending"),
    ).toMatchObject({
      reason: "Infeasible",
      message: 'Resize is infeasible for Guaranteed Pods alongside CPU Manager policy "static"',
    });

    await ns.delete("own");
    await untilOnCpus(ns, "shared", all);
  }));
