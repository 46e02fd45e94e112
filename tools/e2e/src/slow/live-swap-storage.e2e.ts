import { existsSync, readFileSync } from "node:fs";
import type { V1Pod, V1PodSpec } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  container,
  folderOf,
  hasRestarted,
  idle,
  isReady,
  needsBothKubelets,
  nodeFolder,
  statusOf,
  uidOf,
  until,
  type TestNamespace,
} from "../harness/index.ts";
import { localVolume } from "../storage/claims.ts";
import { test, type CsiDriver } from "../storage/driver.ts";
import { attachLoop, type LoopDevice } from "../storage/loop-devices.ts";
import { VOLUME_BYTES } from "../storage/node-service.ts";
import { mountsWith, remove, untilNoTrace, volumesInUse } from "../storage/traces.ts";

const forEachPlace = (command: string): string => `for each in /part/file /dev/blocks /dev/local; do ${command}; done`;

/** A pod with a driver's filesystem, raw block and inline volumes and a local device. Its claims are named after `set`. */
async function usingEveryKind(
  ns: TestNamespace,
  driver: CsiDriver,
  set: string,
  loop: LoopDevice,
): Promise<Partial<V1PodSpec>> {
  const claims = await Promise.all([
    driver.claim(`${set}-files`),
    driver.claim(`${set}-blocks`, { volumeMode: "Block" }),
    localVolume(ns, `${set}-local`, loop.path, { spec: { volumeMode: "Block" } }),
  ]);
  const volumeMounts = [
    { name: `${set}-files`, mountPath: "/files" },
    { name: `${set}-files`, mountPath: "/part", subPath: "part" },
    { name: "inline", mountPath: "/inline" },
  ];
  const volumeDevices = ["blocks", "local"].map((kind) => ({ name: `${set}-${kind}`, devicePath: `/dev/${kind}` }));
  return {
    volumes: [...claims, { name: "inline", csi: { driver: driver.name } }],
    containers: [container(idle, { volumeMounts, volumeDevices })],
  };
}

/** Starts a pod that writes its name to its volumes. */
async function startWriter(ns: TestNamespace, name: string, spec: Partial<V1PodSpec>): Promise<void> {
  await ns.start(name, spec);
  await ns.sh(name, forEachPlace(`echo ${name} | dd of=$each conv=fsync 2>/dev/null`));
}

/** The pod is left running, and a new container of it gets the same volumes. */
async function expectTakenOver(ns: TestNamespace, before: V1Pod): Promise<void> {
  const { name = "" } = before.metadata ?? {};
  const { containerID, restartCount = 0 } = statusOf(before) ?? {};
  expect(statusOf(await ns.wait(name))?.containerID).toBe(containerID);
  // A kubelet that has just started refuses an exec until it has heard of the pod.
  await until(`an exec in ${name}`, () => ns.sh(name, "echo yes"));
  await ns.sh(name, "kill 1").catch(() => {});
  await ns.wait(name, (pod) => hasRestarted(restartCount + 1)(pod) && isReady(pod));
  expect((await ns.sh(name, forEachPlace("head -n 1 $each"))).split("\n")).toEqual([name, name, name]);
}

async function untilCleared(pod: V1Pod): Promise<void> {
  const isCleared = (): boolean => mountsWith(uidOf(pod)).length === 0 && !existsSync(folderOf(pod));
  await until(`the mounts and the folder of ${pod.metadata?.name} to go`, isCleared);
}

test(
  "from the Go kubelet to ours and back, volumes stay mounted, and each tears down the other's",
  { ...needsBothKubelets(), timeout: 900_000 },
  async ({ ns, node, startDriver, onTestFinished }) => {
    await node.swapKubelet("go");
    const driver = await startDriver({ spec: { volumeLifecycleModes: ["Persistent", "Ephemeral"] } });
    async function newSet(set: string): Promise<Partial<V1PodSpec>> {
      const loop = await attachLoop(`${nodeFolder()}/disk`, VOLUME_BYTES);
      onTestFinished(loop.release);
      return usingEveryKind(ns, driver, set, loop);
    }
    const [kept, fromGo, fromOurs] = await Promise.all([newSet("kept"), newSet("go"), newSet("ours")]);
    const unstaged = (): string[] =>
      [...new Set(driver.requests("nodeUnstageVolume").map(({ volumeId }) => volumeId))].toSorted();

    /** Takes over `kept` and the other pod, whose twin is deleted while no kubelet runs, and then deletes that pod. */
    async function swapTo(which: "go" | "ours", other: string, spec: Partial<V1PodSpec>): Promise<void> {
      const [twin] = await Promise.all([ns.start(`${other}-twin`, spec), startWriter(ns, other, spec)]);
      const pods = await Promise.all([ns.wait("kept"), ns.wait(other)]);
      const state = async (): Promise<unknown> => [
        pods.map((pod) => mountsWith(uidOf(pod)).toSorted()),
        await volumesInUse(driver.name),
        unstaged(),
      ];
      const before = await state();
      await node.kubelet.stop();
      await ns.delete(`${other}-twin`, 0);
      await node.swapKubelet(which);

      await Promise.all([untilCleared(twin), ...pods.map((pod) => expectTakenOver(ns, pod))]);
      expect(await state()).toEqual(before);
      await remove(ns, other);
      await untilCleared(pods[1]);
      await until(
        `the volumes of ${other} to be free`,
        async () => (await volumesInUse(`${driver.name}^${other}-`)).length === 0,
      );
    }

    await startWriter(ns, "kept", kept);
    await swapTo("ours", "go", fromGo);
    expect(unstaged()).toEqual(["go-blocks", "go-files"]);
    await swapTo("go", "ours", fromOurs);
    expect(unstaged()).toEqual(["go-blocks", "go-files", "ours-blocks", "ours-files"]);

    await remove(ns, "kept");
    await untilNoTrace(ns, driver);
    for (const set of ["kept", "go", "ours"])
      expect(readFileSync(`${await driver.folderOf(`${set}-files`)}/part/file`, "utf8")).toBe(`${set}\n`);
  },
);
