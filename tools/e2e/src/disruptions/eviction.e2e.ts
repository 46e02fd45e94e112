import { expect } from "vitest";
import { isFinished, isReady, test } from "../harness/index.ts";
import { doing, eat, expectEvicted, MIB, podsGetMemory, startNeighbour, withSmallDisk } from "../harness/pressure.ts";

test("a pod that eats memory is evicted, and its neighbour survives", async ({ ns, node }) => {
  await node.emptied();
  await node.restartKubelet({ config: { ...podsGetMemory(400), evictionHard: { "memory.available": "200Mi" } } });
  await ns.start("neighbour", doing("", { memory: "50Mi" }));
  await ns.create("greedy", doing(eat(250)));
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
  ([resource, script], { ns, node }) =>
    withSmallDisk({ ns, node }, { "nodefs.available": "50%", "nodefs.inodesFree": "50%" }, async () => {
      await startNeighbour(ns, "echo modest >/v/file");
      await ns.create("greedy", doing(script));
      await expectEvicted(ns, "greedy", resource, "DiskPressure");
      expect(await ns.sh("neighbour", "cat /v/file")).toBe("modest");
    }),
);
