import { readFileSync, rmSync, statfsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import {
  capture,
  container,
  differs,
  isFinished,
  isReady,
  leaseRenewedMs,
  nodeCondition,
  nodeFolder,
  prepareKubelet,
  readIfPresent,
  test,
  until,
} from "../harness/index.ts";
import {
  doing,
  eat,
  EVICTION_MS,
  expectCondition,
  expectEvicted,
  MIB,
  podsGetMemory,
  podsMemory,
  SMALL_DISK,
  startNeighbour,
  withSmallDisk,
} from "../harness/pressure.ts";

const HARD_MEMORY = { ...podsGetMemory(400), evictionHard: { "memory.available": "200Mi" } };

function availablePids(): number {
  const read = (path: string): string => readFileSync(`/proc/${path}`, "utf8");
  const capacity = Math.min(Number(read("sys/kernel/pid_max")), Number(read("sys/kernel/threads-max")));
  return capacity - Number.parseInt(read("loadavg").split("/")[1] ?? "");
}

test("a pod that forks is evicted, and its neighbour survives", async ({ ns, node }) => {
  await node.emptied();
  // The threshold is raised to just below what is free, and no pod can take more than a small part of that.
  expect(availablePids()).toBeGreaterThan(10_000);
  const evictionHard = { "pid.available": String(availablePids() - 1000) };
  await node.restartKubelet({ config: { evictionHard, podPidsLimit: 2100 } });
  await startNeighbour(ns);
  await ns.create("greedy", doing("for i in $(seq 2000); do sleep 9999 & done"));
  await expectEvicted(ns, "greedy", "pids", "PIDPressure");
  expect(await ns.wait("neighbour")).toSatisfy(isReady);
});

test("a soft threshold warns first, evicts after its grace period, and lets the pod stop", async ({ ns, node }) => {
  await node.emptied();
  await node.restartKubelet({
    config: {
      ...podsGetMemory(400),
      evictionSoft: { "allocatableMemory.available": "200Mi" },
      evictionSoftGracePeriod: { "allocatableMemory.available": "20s" },
      evictionMaxPodGracePeriod: 60,
      evictionPressureTransitionPeriod: "1s",
    },
  });
  await ns.start("neighbour", doing("", { memory: "50Mi" }));
  const [createdMs, path] = [Date.now(), nodeFolder()];
  const script = `trap 'sleep 5; echo stopped >/v/note; exit 7' TERM; ${eat(250)} wait`;
  await ns.create("greedy", {
    restartPolicy: "Never",
    terminationGracePeriodSeconds: 120,
    containers: [container(script, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", hostPath: { path } }],
  });
  await expectCondition("MemoryPressure");
  const pod = await ns.wait("greedy", isFinished, EVICTION_MS);
  expect(pod.status?.reason).toBe("Evicted");
  await ns.event("greedy", "Evicted", /low on resource: memory/);
  // It had the five seconds that it needs, which no hard threshold gives.
  expect(readIfPresent(`${path}/note`)).toBe("stopped\n");
  expect(Date.now() - createdMs).toBeGreaterThan(25_000);
  await until("the pressure to pass", async () => (await nodeCondition("MemoryPressure"))?.status === "False");
  expect(await ns.wait("neighbour")).toSatisfy(isReady);
});

test("page cache evicts nobody, and hides no pod that eats memory", async ({ ns, node }) => {
  await node.emptied();
  await node.restartKubelet({ config: HARD_MEMORY });
  // It goes round until it is told to stop, since some virtual machines drop their caches now and then.
  const write = "until [ -e /v/enough ]; do dd if=/dev/zero of=/v/$((i++ % 30)) bs=1M count=16 conv=fsync; done";
  await ns.start("writer", doing(write, { memory: "50Mi" }));
  await until("the cache to be far past the threshold", () => podsMemory().usageBytes > 350 * MIB);
  await ns.sh("writer", "touch /v/enough");
  // Only time can show that nothing happens. The Go kubelet looks twice in this much.
  await sleep(25_000);
  expect([isReady(await ns.wait("writer")), (await nodeCondition("MemoryPressure"))?.status]).toEqual([true, "False"]);

  await ns.create("greedy", doing(eat(250)));
  await expectEvicted(ns, "greedy", "memory", "MemoryPressure");
  expect(await ns.wait("writer")).toSatisfy(isReady);
});

test(
  "a pod that eats memory while it is being deleted pays, and not its neighbour",
  differs("a-shorter-grace-period-takes-effect"),
  async ({ ns, node }) => {
    await node.emptied();
    await node.restartKubelet({ config: HARD_MEMORY });
    await ns.start("neighbour", doing("", { memory: "50Mi" }));
    const script = `trap '${eat(250)}' TERM; echo trapped; while true; do sleep 1; done`;
    await ns.start("greedy", { terminationGracePeriodSeconds: 3600, containers: [container(script)] });
    await until("the trap to be set", async () => (await ns.logs("greedy")).includes("trapped"));
    await ns.delete("greedy");
    await ns.event("greedy", "Evicted", /low on resource: memory/);
    await ns.gone("greedy");
    expect(await ns.wait("neighbour")).toSatisfy(isReady);
  },
);

test("with its disk full, the kubelet keeps its heartbeat and reclaims the space", ({ ns, node }) =>
  withSmallDisk({ ns, node }, { "nodefs.available": "10%" }, async () => {
    const freeBlocks = (): number => statfsSync(SMALL_DISK).bavail;
    const pid = node.kubelet.pid();
    await ns.start("neighbour", { ...doing("echo modest >/v/file"), priorityClassName: "system-node-critical" });
    await ns.start("greedy", doing(""));

    // The kubelet sleeps through the filling, so that it wakes to a disk with not one block for its own state.
    node.kubelet.freeze();
    const volume = `${SMALL_DISK}/pods/${ns.get("greedy")?.metadata?.uid}/volumes/kubernetes.io~empty-dir/v`;
    await capture(["dd", "if=/dev/zero", `of=${volume}/file`, "bs=4k"]);
    expect(freeBlocks()).toBe(0);
    node.kubelet.thaw();
    await expectEvicted(ns, "greedy", "ephemeral-storage", "DiskPressure");
    await until("the space to come back", () => freeBlocks() > 10_000);

    // What no pod owns cannot be reclaimed, so now the disk stays full.
    await capture(["dd", "if=/dev/zero", `of=${SMALL_DISK}/foreign`, "bs=4k"]);
    for (let beats = 0; beats < 2; beats++) {
      const last = await leaseRenewedMs();
      await until("the Lease to be renewed", async () => (await leaseRenewedMs()) > last);
    }
    expect([node.kubelet.pid(), (await nodeCondition("Ready"))?.status]).toEqual([pid, "True"]);
    expect(await ns.sh("neighbour", "cat /v/file")).toBe("modest");
    rmSync(`${SMALL_DISK}/foreign`);
  }));

test("no depth of folders hides a pod's files from its limit", differs("deep-folders-count"), async ({ ns, node }) => {
  await node.emptied();
  const levels = `${"d".repeat(30)}/`.repeat(50);
  const nest = `mkdir -p next/${levels} && mv tree next/${levels} && mv next tree`;
  // The file grows only once it lies deeper than any path can name.
  const script = `cd /v; mkdir tree; exec 3>tree/file; for i in 1 2 3 4; do ${nest}; done; head -c ${40 * MIB} /dev/zero >&3`;
  await ns.create("p", { ...doing(script), volumes: [{ name: "v", emptyDir: { sizeLimit: "30Mi" } }] });
  expect((await ns.wait("p", isFinished, EVICTION_MS)).status?.message).toContain('volume "v" exceeds the limit');
  await ns.delete("p");
  await node.emptied();
});

test(
  "a threshold that exceeds the machine stops the kubelet",
  differs("an-impossible-threshold-is-refused"),
  async ({ node }) => {
    await node.kubelet.stop();
    const command = prepareKubelet(
      { config: { evictionHard: { "imagefs.available": "1Pi" } } },
      `${nodeFolder()}/config.yaml`,
    );
    const { exitCode, stderr } = await capture(["timeout", "100", ...command]);
    expect(stderr).toContain("evictionHard: imagefs.available is 1Pi, which is more than the machine's");
    expect(exitCode).toBe(1);
  },
);
