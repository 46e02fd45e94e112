import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { cdiOutput, printCdiDevices } from "../harness/cdi.ts";
import { PLUGIN_FOLDER, startDevicePlugin } from "../harness/device-plugin.ts";
import { claiming, startDraDriver } from "../harness/dra-driver.ts";
import {
  differs,
  hasRestarted,
  isReady,
  needsBothKubelets,
  run,
  runtimeIds,
  test,
  until,
  type TestNamespace,
} from "../harness/index.ts";
import { containerIdOf, killTask } from "../harness/inspect.ts";

const CHECKPOINTS = [`${PLUGIN_FOLDER}/kubelet_internal_checkpoint`, "/var/lib/kubelet/dra_manager_state"];

const devicesOf = (ns: TestNamespace, name: string): Promise<string> =>
  until(`the devices of ${name}`, () => ns.sh(name, "echo $DEVICES"));

async function restartContainer(ns: TestNamespace, name: string): Promise<void> {
  await killTask(containerIdOf(ns.get(name)));
  await ns.nudging(
    name,
    ns.wait(name, (pod) => hasRestarted()(pod) && isReady(pod)),
  );
}

function tear(path: string): void {
  writeFileSync(path, readFileSync(path).subarray(0, 60));
}

test.for([
  ["go", "ours"],
  ["ours", "go"],
] as const)(
  "devices and claims that %s gave out are known to %s",
  needsBothKubelets(),
  async ([first, second], { ns, node, onTestFinished }) => {
    await node.swapKubelet(first);
    const plugin = await startDevicePlugin(ns.name, onTestFinished, { ids: ["a", "ü b", "c"], advises: true });
    const driver = await startDraDriver(onTestFinished, { namespace: ns.name });
    await ns.start("devices", { containers: [plugin.container(2)] });
    await ns.start("claims", claiming("one"));
    await plugin.stop();
    await driver.stop();

    await node.swapKubelet(second);
    // With neither plugin there, only the checkpoints can say what a new container gets.
    await Promise.all([restartContainer(ns, "devices"), restartContainer(ns, "claims")]);
    expect(await devicesOf(ns, "devices")).toBe("c,ü b");
    expect(await ns.sh("claims", printCdiDevices)).toBe(await cdiOutput("first second"));

    await plugin.start();
    await plugin.shows(3);
    await ns.start("next", { containers: [plugin.container(1)] });
    expect(await devicesOf(ns, "next")).toBe("a");
    await driver.start();
    await ns.delete("claims");
    await ns.gone("claims");
    expect(driver.calls).toEqual(["prepare one", "unprepare one"]);
    expect(CHECKPOINTS.filter((path) => existsSync(`${path}.set-aside`))).toEqual([]);
  },
);

test("a restart makes a plugin register again, and its pod keeps its devices", async ({ ns, node, onTestFinished }) => {
  const plugin = await startDevicePlugin(ns.name, onTestFinished, { advises: true });
  const before = await ns.start("p", { containers: [plugin.container(2)] });
  await node.kubelet.stop();
  plugin.list(["0", "a", "b", "c"].map((id) => [id, "Healthy"]));
  await node.restartKubelet();
  await plugin.shows(4);
  await ns.start("q", { containers: [plugin.container(2)] });
  expect([await devicesOf(ns, "p"), await devicesOf(ns, "q")]).toEqual(["b,c", "0,a"]);
  expect(containerIdOf(ns.get("p"))).toBe(containerIdOf(before));
});

test("a claim whose pod was removed while the kubelet was down is unprepared", async ({ ns, node, onTestFinished }) => {
  const driver = await startDraDriver(onTestFinished, { namespace: ns.name });
  await ns.start("p", claiming("one"));
  await node.kubelet.stop();
  await ns.delete("p", 0);
  await node.restartKubelet();
  await until("the claim to be unprepared", () => driver.calls.includes("unprepare one"), { timeoutMs: 180_000 });
  expect(driver.calls).toEqual(["prepare one", "unprepare one"]);
});

test("the ResourceSlices of a driver that has died are removed, and those of one that lives stay", async ({
  ns,
  onTestFinished,
}) => {
  const living = await startDraDriver(onTestFinished, { namespace: ns.name, isLocal: true });
  const dying = await startDraDriver(onTestFinished, { namespace: ns.name, name: `${ns.name}-dying`, isLocal: true });
  await dying.die();
  expect(await dying.hasSlice()).toBe(true);
  await until("the slice to go", async () => !(await dying.hasSlice()), { intervalMs: 2000 });
  expect(await living.hasSlice()).toBe(true);
});

test(
  "after a reboot a pod waits for its plugin, and its claims are prepared anew",
  differs("a-device-plugin-holds-up-only-its-own-pods"),
  async ({ ns, node, onTestFinished }) => {
    const plugin = await startDevicePlugin(ns.name, onTestFinished, { advises: true });
    const driver = await startDraDriver(onTestFinished, { namespace: ns.name });
    await ns.start("devices", { containers: [plugin.container(1)] });
    await ns.start("claims", claiming("one"));
    await node.kubelet.stop();
    await plugin.stop();
    for (const id of [...(await runtimeIds(ns, "devices")), ...(await runtimeIds(ns, "claims"))]) await killTask(id);
    await node.restartKubelet();

    await ns.event("devices", "WaitingForDevicePlugin");
    await ns.wait("claims", (pod) => hasRestarted()(pod) && isReady(pod));
    expect(driver.calls).toEqual(["prepare one", "prepare one"]);
    await plugin.start();
    await ns.wait("devices", (pod) => hasRestarted()(pod) && isReady(pod));
    expect(plugin.calls).toEqual(["Allocate c", "Allocate c"]);
  },
);

test(
  "with torn checkpoints, devices and claims are rebuilt from the containers",
  differs("a-bad-checkpoint-is-set-aside"),
  async ({ ns, node, onTestFinished }) => {
    const plugin = await startDevicePlugin(ns.name, onTestFinished, { advises: true });
    const driver = await startDraDriver(onTestFinished, { namespace: ns.name });
    await ns.start("devices", { containers: [plugin.container(2)] });
    await ns.start("claims", claiming("one"));
    await node.kubelet.stop();
    CHECKPOINTS.forEach(tear);
    await node.restartKubelet();

    await ns.start("next", { containers: [plugin.container(1)] });
    expect(await devicesOf(ns, "next")).toBe("a");
    await ns.delete("claims");
    await ns.gone("claims");
    expect(driver.calls).toEqual(["prepare one", "unprepare one"]);
    await run(["rm", ...CHECKPOINTS.map((path) => `${path}.set-aside`)]);
  },
);

test(
  "devices that nothing records block their resource until their pod ends",
  differs("a-bad-checkpoint-is-set-aside"),
  async ({ ns, node, onTestFinished }) => {
    await node.swapKubelet("go");
    const plugin = await startDevicePlugin(ns.name, onTestFinished);
    await ns.start("unknown", { containers: [plugin.container(1)] });
    await node.kubelet.stop();
    tear(CHECKPOINTS[0] ?? "");
    await node.swapKubelet("ours");

    await ns.event("unknown", "DevicesUnknown", new RegExp(plugin.resource));
    await plugin.shows(3, 0);
    await ns.create("next", { containers: [plugin.container(1)] });
    await ns.event("next", "DevicesUnknown", /the pod .*\/unknown has/);
    await ns.delete("unknown");
    await ns.wait("next");
    await plugin.shows(3);
    await run(["rm", `${CHECKPOINTS[0]}.set-aside`]);
    expect(plugin.calls).toHaveLength(2);
  },
);
