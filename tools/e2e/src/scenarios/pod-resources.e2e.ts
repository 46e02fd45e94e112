import { expect } from "vitest";
import { container, idle, isFinished, test, until } from "../harness/index.ts";
import { askPodResources, checkpointOf } from "../harness/placement.ts";

test("the pod resources API lists a running pod's sidecars and containers, and no finished pod", async ({ ns }) => {
  const initContainers = [
    container("true", { name: "init" }),
    container(idle, { name: "side", restartPolicy: "Always" }),
  ];
  await ns.create("done", { restartPolicy: "Never", containers: [container("true")] });
  await ns.start("p", { initContainers });
  await ns.wait("done", isFinished);

  const listed = await until("only the running pod", async () => {
    const { podResources } = await askPodResources((api) => api.list({}));
    const own = podResources.filter(({ namespace }) => namespace === ns.name);
    return own.length === 1 && own[0];
  });
  const nothing = { cpuIds: [], memory: [], devices: [], dynamicResources: [] };
  expect(listed).toMatchObject({
    name: "p",
    containers: [
      { name: "side", ...nothing },
      { name: "main", ...nothing },
    ],
  });
  const get = (podName: string): Promise<unknown> =>
    askPodResources((api) => api.get({ podName, podNamespace: ns.name }));
  expect(await get("p")).toMatchObject({ podResources: listed });
  await expect(get("absent")).rejects.toThrow(`code = Unknown desc = pod absent in namespace ${ns.name} not found`);
});

test("under the default policies no CPU or memory is given out, and the checkpoints say so", async () => {
  expect(await askPodResources((api) => api.getAllocatableResources({}))).toMatchObject({ cpuIds: [], memory: [] });
  expect(checkpointOf("cpu")).toEqual({ policyName: "none", defaultCpuSet: "", checksum: 1353318690 });
  expect(checkpointOf("memory")).toEqual({ policyName: "None", machineState: {}, checksum: 4236770233 });
});
