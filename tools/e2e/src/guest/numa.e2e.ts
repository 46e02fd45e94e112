import { expect } from "vitest";
import { startDevicePlugin } from "../harness/device-plugin.ts";
import { isFinished, test } from "../harness/index.ts";
import {
  askPodResources,
  changingPolicies,
  placed,
  placesOf,
  STATIC_POLICIES,
  untilOnCpus,
} from "../harness/placement.ts";

// The guest has the CPUs 0 and 1 on node 0, 2 and 3 on node 1, and 2 GiB on each. CPU 0 is reserved.
const aligned = (topologyManagerPolicy: string, topologyManagerScope: string): { config: Record<string, unknown> } => ({
  config: { ...STATIC_POLICIES, topologyManagerPolicy, topologyManagerScope },
});

test("single-numa-node puts a container's CPUs, memory and devices on one node, or refuses it", ({
  ns,
  node,
  onTestFinished,
}) =>
  changingPolicies(node, async () => {
    await node.restartKubelet(aligned("single-numa-node", "container"));
    await ns.create("wide", { containers: [placed("3")] });
    expect((await ns.wait("wide", isFinished)).status).toMatchObject({
      reason: "TopologyAffinityError",
      message: "Pod was rejected: Resources cannot be allocated with Topology locality",
    });

    // Without its device, the first container would have the lowest free CPU, on node 0.
    const plugin = await startDevicePlugin(ns.name, onTestFinished, { ids: ["a"], nodes: { a: 1 } });
    const limits = { cpu: "1", memory: "128Mi", [plugin.resource]: "1" };
    const main = { ...placed(), resources: { limits } };
    await ns.start("shared", { containers: [placed()] });
    await ns.start("p", { containers: [main, placed("1", "128Mi", { name: "second" })] });
    expect(await placesOf(ns, "p")).toEqual([{ cpus: [2], nodes: [1] }]);
    expect(await placesOf(ns, "p", "second")).toEqual([{ cpus: [1], nodes: [0] }]);
    await untilOnCpus(ns, "shared", [0, 3]);
    const { podResources } = await askPodResources((api) => api.get({ podName: "p", podNamespace: ns.name }));
    expect(podResources?.containers.map(({ memory }) => memory[0]?.topology?.nodes[0]?.ID)).toEqual([1n, 0n]);
  }));

test("with the pod as the scope, its containers share a node, and memory too large for one spans both", ({
  ns,
  node,
}) =>
  changingPolicies(node, async () => {
    await node.restartKubelet(aligned("restricted", "pod"));
    await ns.start("pair", { containers: [placed("1", "128Mi"), placed("1", "128Mi", { name: "second" })] });
    expect(await placesOf(ns, "pair")).toEqual([{ cpus: [2], nodes: [1] }]);
    expect(await placesOf(ns, "pair", "second")).toEqual([{ cpus: [3], nodes: [1] }]);
    await ns.delete("pair");
    await ns.gone("pair");

    await ns.start("large", { containers: [placed("3", "2500Mi")] });
    expect(await placesOf(ns, "large")).toEqual([{ cpus: [1, 2, 3], nodes: [0, 1] }]);
  }));
