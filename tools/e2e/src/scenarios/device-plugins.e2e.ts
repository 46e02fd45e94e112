import { untilAborted } from "@kubelet-ts/base";
import { GrpcError } from "@kubelet-ts/plugins";
import { expect } from "vitest";
import { cdiOutput, printCdiDevices } from "../harness/cdi.ts";
import { register, startDevicePlugin } from "../harness/device-plugin.ts";
import { callKubelet, differs, hasRestarted, isFinished, test, until, waitsFor } from "../harness/index.ts";
import { scrape, sumOf } from "../harness/scrape.ts";

test("a container gets the devices that its plugin advises, with all that the plugin asks for", async ({
  ns,
  onTestFinished,
}) => {
  const plugin = await startDevicePlugin(ns.name, onTestFinished, { advises: true, preStart: true });
  await ns.start("p", { containers: [plugin.container(2, {}, "until [ -e /tmp/end ]; do sleep 0.3; done")] });

  const look = `echo $DEVICES; ls /dev/e2e-*; head -c3 /dev/e2e-c | wc -c; cat /vendor/driver; echo; touch /vendor/x 2>&1`;
  expect(await ns.sh("p", `${look} || true`)).toMatch(
    /^b,c\n\/dev\/e2e-b\n\/dev\/e2e-c\n3\nfrom the plugin\n.*Read-only/,
  );
  expect(await ns.sh("p", printCdiDevices)).toBe(await cdiOutput("all"));
  await ns.sh("p", "touch /tmp/end").catch(() => {});
  await ns.wait("p", hasRestarted());
  expect(plugin.calls).toEqual(["Allocate b,c", "PreStartContainer b,c", "PreStartContainer b,c"]);

  const [metrics, labels] = [await scrape("/metrics"), { resource_name: plugin.resource }];
  expect(sumOf(metrics, "kubelet_device_plugin_registration_total", labels)).toBe(1);
  expect(sumOf(metrics, "kubelet_device_plugin_alloc_duration_seconds_count", labels)).toBe(1);
  expect(await callKubelet("/healthz/device-plugin")).toEqual({ status: 200, body: "ok" });
});

test("an init container's devices are used again, a sidecar's are not, and none is given twice", async ({
  ns,
  onTestFinished,
}) => {
  const plugin = await startDevicePlugin(ns.name, onTestFinished, { throughRegistry: true });
  const initContainers = [
    plugin.container(2, { name: "init" }, "true"),
    plugin.container(1, { name: "sidecar", restartPolicy: "Always" }),
  ];
  await ns.start("p", { initContainers, containers: [plugin.container(1)] });
  await ns.start("q", { containers: [plugin.container(1)] });
  const devicesOf = (pod: string, container = "main"): Promise<string> =>
    until(`the log of ${container}`, async () => (await ns.logs(pod, { container })).trim());
  const [sidecar, main, other] = [await devicesOf("p", "sidecar"), await devicesOf("p"), await devicesOf("q")];
  expect([sidecar, main].toSorted().join()).toBe(await devicesOf("p", "init"));
  expect([sidecar, main, other].toSorted()).toEqual(["a", "b", "c"]);

  await ns.create("late", { containers: [plugin.container(1)] });
  expect((await ns.wait("late", isFinished)).status).toMatchObject({
    reason: "UnexpectedAdmissionError",
    message: expect.stringContaining(`devices unavailable for ${plugin.resource}. Requested: 1, Available: 0`),
  });
  await ns.delete("q");
  await ns.gone("q");
  await ns.start("next", { containers: [plugin.container(1)] });
  expect(await devicesOf("next")).toBe(other);
});

test("the Node follows a plugin's health, its death and its return, and its pods run on", async ({
  ns,
  onTestFinished,
}) => {
  const plugin = await startDevicePlugin(ns.name, onTestFinished);
  plugin.list([
    ["a", "Unhealthy"],
    ["b", "Healthy"],
    ["b", "Healthy"],
    ["c", "on fire"],
    ["d", ""],
  ]);
  await plugin.shows(4, 1);
  await ns.start("p", { nodeName: undefined, containers: [plugin.container(1)] });
  await plugin.stop();
  await plugin.shows(4, 0);
  expect(await ns.sh("p", "echo $DEVICES")).toBe("b");

  plugin.list([
    ["a", "Healthy"],
    ["b", "Healthy"],
  ]);
  await plugin.start();
  await plugin.shows(2);
  await ns.start("q", { containers: [plugin.container(1)] });
  expect(await ns.sh("q", "echo $DEVICES")).toBe("a");
});

test("a plugin that fails or answers nonsense costs only that pod", async ({ ns, onTestFinished }) => {
  const plugin = await startDevicePlugin(ns.name, onTestFinished, { ids: ["a"], preStart: true });
  const spec = { containers: [plugin.container(1)] };
  plugin.faults = { allocate: () => Promise.reject(new GrpcError("Internal", "the card is on fire")) };
  await ns.create("failed", spec);
  expect((await ns.wait("failed", isFinished)).status?.message).toContain("code = Internal desc = the card is on fire");

  plugin.faults = { preStartContainer: () => Promise.reject(new Error("not flashed")) };
  await ns.create("p", spec);
  await ns.wait("p", waitsFor("CreateContainerConfigError"));
  await ns.event("p", "Failed", /not flashed/);
  plugin.faults = {};
  await ns.nudging("p", ns.wait("p"));

  plugin.list([
    ["b", "Healthy"],
    ["c", "Healthy"],
  ]);
  await plugin.shows(2);
  plugin.faults = { allocate: () => ({}) };
  await ns.create("empty", spec);
  expect((await ns.wait("empty", isFinished)).status?.reason).toBe("UnexpectedAdmissionError");
  expect(ns.get("empty")?.status?.message).toMatch(/no container/);
});

test("a registration with a wrong version or name is refused", async () => {
  const request = { version: "v1beta1", endpoint: "absent.sock", resourceName: "e2e.test/refused" };
  await expect(register({ ...request, version: "v0" })).rejects.toThrow(/"v0" is not supported/);
  for (const resourceName of ["cpu", "kubernetes.io/gpu", "e2e.test/a b"]) {
    await expect(register({ ...request, resourceName })).rejects.toThrow(
      `the ResourceName "${resourceName}" is invalid`,
    );
  }
});

test(
  "a plugin that hangs holds up only its own pod",
  differs("a-device-plugin-holds-up-only-its-own-pods"),
  async ({ ns, onTestFinished }) => {
    const plugin = await startDevicePlugin(ns.name, onTestFinished, { ids: ["a"] });
    let isAsked = false;
    plugin.faults.allocate = async (_, signal) => {
      isAsked = true;
      await untilAborted(signal);
      return {};
    };
    await ns.create("stuck", { containers: [plugin.container(1)] });
    await until("the call of Allocate", () => isAsked);
    await ns.start("other");
    await ns.delete("stuck");
    await ns.gone("stuck");

    plugin.faults = {};
    await plugin.stop();
    await plugin.shows(1, 0);
    await ns.create("patient", { containers: [plugin.container(1)] });
    await ns.event("patient", "WaitingForDevicePlugin", new RegExp(plugin.resource));
    await plugin.start();
    await ns.wait("patient");
    expect(await ns.sh("patient", "echo $DEVICES")).toBe("a");
  },
);
