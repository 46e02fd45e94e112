import type { KubeletConfig } from "@kubelet-ts/config";
import { CriError } from "@kubelet-ts/cri-client";
import { pods } from "@kubelet-ts/kube-client";
import { CRI_LABELS, type PodSpec } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { createSimulatedNode } from "./testing/simulated-node.ts";

const CHECKPOINTS = ["cpu", "memory"].map((manager) => `/var/lib/kubelet/${manager}_manager_state`);
const STATIC: Partial<KubeletConfig> = {
  cpuManagerPolicy: "static",
  reservedSystemCPUs: "0",
  memoryManagerPolicy: "Static",
  reservedMemory: [{ numaNode: 0, limits: { memory: "100Mi" } }],
  evictionHard: { "memory.available": "100Mi" },
  topologyManagerPolicy: "best-effort",
};

function sized(cpu: number, name = "main", command?: string[]) {
  const limits = { cpu: String(cpu), memory: "1Gi" };
  return makeContainer(name, { command, resources: { limits, requests: limits } });
}

/** The CPUs 0 and 1 are on node 0, and 2 and 3 on node 1. */
function setUp(settings = STATIC) {
  const node = createSimulatedNode(1);
  const { api, cri, host, clock } = node;
  host.put("/sys/devices/system/cpu/online", "0-3\n");
  for (const [id, cpus] of ["0-1", "2-3"].entries()) {
    host.put(`/sys/devices/system/node/node${id}/cpulist`, cpus);
    host.put(`/sys/devices/system/node/node${id}/meminfo`, `Node ${id} MemTotal: 4194304 kB`);
  }
  let agent = node.boot(settings);
  onTestFinished(() => agent.crash().catch(() => {}));
  const key = (name: string) => ({ namespace: "default", name });
  return {
    ...node,
    ended: agent.ended,
    async add(name: string, spec: Partial<PodSpec> = {}) {
      api.create(pods, makePod(name, spec));
      await clock.advance(2000);
      return api.get(pods, key(name))?.status;
    },
    async remove(name: string) {
      api.delete(pods, key(name), { gracePeriodSeconds: 0 });
      await clock.advance(3000);
    },
    /** As `CPUS@NODES`. */
    placeOf(name: string) {
      const linux = cri.containers().findLast(({ config }) => config.labels[CRI_LABELS.podName] === name)?.status
        .resources?.linux;
      return `${linux?.cpusetCpus}@${linux?.cpusetMems}`;
    },
    async restart(meanwhile = () => {}, next = settings) {
      await agent.crash();
      meanwhile();
      agent = node.boot(next);
      await clock.advance(3000);
    },
  };
}

test("under the default policies the topology is never read, and no container is tied down", async () => {
  const node = setUp({});
  await node.add("own", { containers: [sized(1)] });
  expect(node.placeOf("own")).toBe("@");
  expect(node.trace.filter((line) => line.includes("/sys/devices/system/node"))).toEqual([]);
  expect(node.host.now.stat("/var/lib/kubelet/pod-resources/kubelet.sock")?.kind).toBe("socket");
});

test("the shared pool follows at once, and an idle node makes no further call", async () => {
  const node = setUp();
  await node.add("shared");
  await node.add("own", { containers: [sized(2)] });
  expect([node.placeOf("shared"), node.placeOf("own")]).toEqual(["0-1@", "2-3@1"]);
  await node.remove("own");
  expect(node.placeOf("shared")).toBe("0-3@");
  await node.clock.advance(120_000);
  expect(node.cri.requests("updateContainerResources")).toHaveLength(2);
});

test("a container that was starting while the pool shrank is moved once it runs", async () => {
  const node = setUp();
  let proceed = () => {};
  const stopHolding = node.cri.intercept("startContainer", () => new Promise((resolve) => (proceed = resolve)));
  await node.add("shared");
  stopHolding();
  await node.add("own", { containers: [sized(2)] });
  expect(node.placeOf("shared")).toBe("0-3@");
  proceed();
  await node.clock.advance(500);
  expect(node.placeOf("shared")).toBe("0-1@");
});

test("a container that cannot be moved holds up no other, and is tried again", async () => {
  const node = setUp();
  await node.add("a");
  await node.add("b");
  const stuck = node.cri.containers()[0]?.status.id;
  const mend = node.cri.intercept("updateContainerResources", ({ containerId }) => {
    if (containerId === stuck) throw new CriError("UNKNOWN", "not now");
  });
  await node.add("own", { containers: [sized(2)] });
  expect([node.placeOf("a"), node.placeOf("b")]).toEqual(["0-3@", "0-1@"]);
  mend();
  await node.clock.advance(10_000);
  expect([node.placeOf("a"), node.placeOf("b")]).toEqual(["0-1@", "0-1@"]);
});

test("a pod that is refused for something else gives its CPUs back", async () => {
  const node = setUp();
  expect(await node.add("lost", { containers: [sized(3)], nodeSelector: { absent: "yes" } })).toMatchObject({
    reason: "NodeAffinity",
  });
  await node.add("own", { containers: [sized(3)] });
  expect(node.placeOf("own")).toBe("1-3@0-1");
});

test("a strict reservation keeps shared containers off the reserved CPUs while there are others", async () => {
  const node = setUp({
    ...STATIC,
    topologyManagerPolicy: "none",
    cpuManagerPolicyOptions: { "strict-cpu-reservation": "true" },
  });
  await node.add("shared");
  expect(node.placeOf("shared")).toBe("1-3@");
  await node.add("own", { containers: [sized(3)] });
  expect(node.placeOf("shared")).toBe("0@");
});

test.for([
  ["torn", '{"policyName":"sta'],
  ["of another policy", '{"policyName":"none","defaultCpuSet":"","checksum":1353318690}'],
  ["gone", undefined],
])("with checkpoints that are %s, what running pods hold is rebuilt from the runtime", async ([, text]) => {
  const node = setUp();
  await node.add("first", { containers: [sized(1)] });
  await node.add("own", { initContainers: [sized(1, "init", ["true"])], containers: [sized(1)] });
  await node.remove("first");
  const checkpoints = () => CHECKPOINTS.map((path) => JSON.parse(node.host.now.readText(path)));
  const before = checkpoints();
  await node.restart(() =>
    CHECKPOINTS.forEach((path) => (text ? node.host.put(path, text) : node.host.now.remove(path))),
  );
  expect([checkpoints(), node.placeOf("own")]).toEqual([before, "2@1"]);
  expect((await node.add("late", { containers: [sized(3)] }))?.phase).toBe("Failed");
});

test("a pod that has left nothing but its entry in a checkpoint gives its CPUs back", async () => {
  const node = setUp();
  await node.add("gone", { containers: [sized(2)] });
  const stale = node.host.now.readText(CHECKPOINTS[0]!);
  await node.remove("gone");
  await node.restart(() => node.host.put(CHECKPOINTS[0]!, stale));
  await node.add("own", { containers: [sized(2)] });
  expect(node.placeOf("own")).toBe("2-3@1");
});

test("when the static policy is switched on, a running Guaranteed pod gets CPUs without a restart", async () => {
  const node = setUp({});
  await node.add("shared");
  await node.add("own", { containers: [sized(2)] });
  await node.restart(undefined, STATIC);
  expect([node.placeOf("shared"), node.placeOf("own"), node.cri.containers().length]).toEqual(["0-1@", "2-3@", 2]);
});

test.for([
  [{ reservedSystemCPUs: "0,7" }, "must be among the online CPUs, which are 0-3"],
  [{ ...STATIC, kubeReserved: { memory: "1Gi" } }, "adds up to 100Mi, and must equal the 1124Mi"],
] as const)("%j stops the start", async ([settings, message]) => {
  const node = setUp(settings);
  await expect(node.clock.drive(node.ended)).rejects.toThrow(message);
});
