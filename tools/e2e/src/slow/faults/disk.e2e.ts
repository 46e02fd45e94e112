// Each disk is a small one in memory. Eviction for disk is off, so that the fault lasts and no pod is meant to pay.
import { once } from "node:events";
import { readFileSync, rmSync, statfsSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { slowness } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import { startBystanders } from "../../faults/bystanders.ts";
import { RUNTIME_DISK, withRuntimeDisk } from "../../faults/runtime-disk.ts";
import {
  capture,
  isHealthy,
  isReady,
  nodeCondition,
  run,
  test,
  uidOf,
  until,
  type TestNamespace,
} from "../../harness/index.ts";
import { SMALL_DISK, withSmallDisk } from "../../harness/pressure.ts";

const LONG = { timeout: 900_000 * slowness };
const evictionHard = { "memory.available": "100Mi" };

/** Each gives the function that undoes it. */
const faults = {
  async full(disk: string) {
    await capture(["dd", "if=/dev/zero", `of=${disk}/filler`, "bs=4k", "count=65536"]);
    expect(statfsSync(disk).bavail).toBe(0);
    return async () => rmSync(`${disk}/filler`);
  },
  async "read-only"(disk: string) {
    await run(["mount", "-o", "remount,ro", disk]);
    return () => run(["mount", "-o", "remount,rw", disk]);
  },
};

async function accepts(socketPath: string): Promise<boolean> {
  const socket = connect(socketPath);
  await once(socket, "connect");
  socket.destroy();
  return true;
}

async function expectExplained(ns: TestNamespace, name: string): Promise<void> {
  const namesCause = ({ message = "" }): boolean => /no space left|read-only file ?system|ENOSPC|EROFS/i.test(message);
  await until(`an event that says why ${name} waits`, () => ns.events(name).some(namesCause));
}

test.for(["full", "read-only"] as const)("the kubelet's disk is %s", LONG, (fault, { ns, node }) =>
  withSmallDisk({ ns, node }, evictionHard, async () => {
    const bystanders = await startBystanders(ns, node, SMALL_DISK);
    const pid = node.kubelet.pid();
    await ns.start("leaving");
    const undo = await faults[fault](SMALL_DISK);

    await bystanders.reconfigure("unwritable");
    await Promise.all([ns.create("waiting"), ns.delete("leaving")]);
    await Promise.all([expectExplained(ns, "waiting"), ns.nudging("keeper", sleep(20_000))]);
    // An update that cannot be written leaves the last one whole.
    const volume = `${SMALL_DISK}/pods/${uidOf(ns.get("keeper") ?? {})}/volumes/kubernetes.io~configmap/config`;
    expect(readFileSync(`${volume}/k`, "utf8")).toMatch(/^(first|unwritable)$/);
    await bystanders.expectServing();
    expect([isReady(ns.get("keeper") ?? {}), (await nodeCondition("Ready"))?.status]).toEqual([true, "True"]);

    await undo();
    await bystanders.expectRecovery(() => Promise.all([ns.wait("waiting"), ns.gone("leaving")]));
    expect(node.kubelet.pid()).toBe(pid);
  }),
);

test.for(["full", "read-only"] as const)("the agent starts on a disk that is %s", { ...LONG }, (fault, { ns, node }) =>
  withSmallDisk({ ns, node }, evictionHard, async () => {
    const bystanders = await startBystanders(ns, node, SMALL_DISK);
    await node.kubelet.stop();
    const undo = await faults[fault](SMALL_DISK);
    await node.kubelet.start();
    await node.kubelet.waitFor("the kubelet's /healthz", isHealthy);
    const pid = node.kubelet.pid();
    await ns.create("waiting");
    await expectExplained(ns, "waiting");
    await bystanders.expectServing();

    await undo();
    await bystanders.expectRecovery(() => ns.wait("waiting"));
    await until("the pod resources API", () => accepts(`${SMALL_DISK}/pod-resources/kubelet.sock`));
    expect(node.kubelet.pid()).toBe(pid);
  }),
);

test("containerd's disk is full", LONG, ({ ns, node }) =>
  withRuntimeDisk(ns, node, async () => {
    await node.startContainerd();
    await node.restartKubelet({ config: { evictionHard } });
    const bystanders = await startBystanders(ns, node);
    const pid = node.kubelet.pid();
    const undo = await faults.full(RUNTIME_DISK);
    await ns.create("waiting");
    await Promise.all([expectExplained(ns, "waiting"), sleep(20_000)]);
    await bystanders.expectServing();

    await undo();
    await bystanders.expectRecovery(() => ns.wait("waiting"));
    expect(node.kubelet.pid()).toBe(pid);
  }),
);
