import { mkdirSync } from "node:fs";
import { totalmem } from "node:os";
import type { V1PodSpec } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  conditionOf,
  container,
  idle,
  idleUntilKilled,
  isFinished,
  isReady,
  nodeCondition,
  run,
  test,
  until,
  type TestNamespace,
} from "../harness/index.ts";

const MIB = 2 ** 20;
const SMALL_DISK = "/run/small-disk";
/** The Go kubelet measures disks once a minute. */
const EVICTION_MS = 180_000;

function filling(script: string): Partial<V1PodSpec> {
  return {
    restartPolicy: "Never",
    containers: [container(`${script}; ${idleUntilKilled}`, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", emptyDir: {} }],
  };
}

async function expectEvicted(ns: TestNamespace, name: string, resource: string, condition: string): Promise<void> {
  const pod = await ns.wait(name, isFinished, EVICTION_MS);
  expect(pod.status).toMatchObject({ phase: "Failed", reason: "Evicted" });
  expect(pod.status?.message).toContain(`The node was low on resource: ${resource}. Threshold quantity: `);
  expect(conditionOf(pod, "DisruptionTarget")).toMatchObject({ status: "True", reason: "TerminationByKubelet" });
  await ns.event(name, "Evicted");
  await until(condition, async () => (await nodeCondition(condition))?.status === "True");
}

test("a pod that eats memory is evicted, and its neighbour survives", async ({ ns, node }) => {
  await node.emptied();
  // All pods together get 400 MiB, so the shortage stays within the cluster's own cgroup.
  const systemReserved = { memory: String(totalmem() - 400 * MIB) };
  await node.restartKubelet({ config: { systemReserved, evictionHard: { "memory.available": "200Mi" } } });
  await ns.start("neighbour", { containers: [container(idle, { resources: { requests: { memory: "50Mi" } } })] });
  await ns.create("greedy", {
    restartPolicy: "Never",
    containers: [container(`{ head -c ${250 * MIB} /dev/zero; sleep 9999; } | tail & ${idleUntilKilled}`)],
  });
  await expectEvicted(ns, "greedy", "memory", "MemoryPressure");

  await ns.create("late");
  expect((await ns.wait("late", isFinished)).status?.message).toContain("The node had condition: [MemoryPressure]");
  expect(await ns.wait("neighbour")).toSatisfy(isReady);
});

test.for([
  ["ephemeral-storage", `head -c ${48 * MIB} /dev/zero >/v/file`],
  ["inodes", "cd /v; seq 1500 | xargs touch"],
] as const)(
  "a pod that uses up a small disk's %s is evicted, and its neighbour survives",
  async ([resource, script], { ns, node }) => {
    await node.emptied();
    mkdirSync(SMALL_DISK, { recursive: true });
    await run(["mount", "-t", "tmpfs", "-o", "size=64m,nr_inodes=2000", "tmpfs", SMALL_DISK]);
    try {
      const evictionHard = { "nodefs.available": "50%", "nodefs.inodesFree": "50%" };
      const config = { evictionHard, volumeStatsAggPeriod: "1s", imageMinimumGCAge: "24h" };
      await node.restartKubelet({ flags: [`--root-dir=${SMALL_DISK}`], config });
      await ns.start("neighbour", filling("echo modest >/v/file"));
      await ns.create("greedy", filling(script));
      await expectEvicted(ns, "greedy", resource, "DiskPressure");
      expect(await ns.sh("neighbour", "cat /v/file")).toBe("modest");
      await Promise.all(["neighbour", "greedy"].map((name) => ns.delete(name).then(() => ns.gone(name))));
    } finally {
      await node.kubelet.stop();
      await run(["umount", "--lazy", SMALL_DISK]);
    }
  },
);
