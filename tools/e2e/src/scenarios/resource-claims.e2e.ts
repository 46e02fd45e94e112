import type { V1Container } from "@kubernetes/client-node";
import { expect } from "vitest";
import { cdiOutput, printCdiDevices } from "../harness/cdi.ts";
import { claiming, startDraDriver } from "../harness/dra-driver.ts";
import { container, idle, isFinished, test, until } from "../harness/index.ts";
import { scrape, sumOf } from "../harness/scrape.ts";

const FAILED = "FailedPrepareDynamicResources";

test("each container gets the devices of the claims and requests that it names", async ({ ns, onTestFinished }) => {
  const driver = await startDraDriver(onTestFinished, { namespace: ns.name });
  const using = (name: string, claims: { name: string; request?: string }[], then = idle): V1Container =>
    container(`${printCdiDevices}; ${then}`, { name, resources: { claims } });
  await ns.start("p", {
    nodeName: undefined,
    resourceClaims: [
      { name: "named", resourceClaimName: "one" },
      { name: "made", resourceClaimTemplateName: "each" },
    ],
    initContainers: [using("init", [{ name: "made", request: "second" }], "true")],
    containers: [
      using("main", [{ name: "named" }]),
      using("part", [{ name: "named", request: "first" }]),
      using("none", []),
    ],
  });

  for (const [name, devices] of Object.entries({ init: "second", main: "first second", part: "first", none: "" })) {
    const log = await until(`the log of ${name}`, () => ns.logs("p", { container: name }));
    expect([name, log.trim()]).toEqual([name, await cdiOutput(devices)]);
  }
  const [metrics, labels] = [await scrape("/metrics"), { driver_name: driver.name }];
  const method = "/k8s.io.kubelet.pkg.apis.dra.v1.DRAPlugin/NodePrepareResources";
  const succeeded = { ...labels, method_name: method, grpc_status_code: "OK" };
  expect(sumOf(metrics, "dra_resource_claims_in_use", labels)).toBe(2);
  expect(sumOf(metrics, "dra_grpc_operations_duration_seconds_bucket", { ...succeeded, le: "39.99999999999997" })).toBe(
    1,
  );
  expect(
    sumOf(metrics, "dra_operations_duration_seconds_count", { operation_name: "PrepareResources", is_error: "false" }),
  ).toBeGreaterThan(0);
  const socket = { socket_path: `/var/lib/kubelet/plugins_registry/${driver.name}.sock` };
  expect(sumOf(metrics, "plugin_manager_total_plugins", { ...socket, state: "actual_state_of_world" })).toBe(1);
});

test("a shared claim is prepared for its first pod and unprepared after its last, by a v1beta1 driver", async ({
  ns,
  onTestFinished,
}) => {
  const driver = await startDraDriver(onTestFinished, { namespace: ns.name, version: "v1beta1" });
  await ns.start("p", claiming("one"));
  await ns.start("q", claiming("one"));
  await ns.delete("p");
  await ns.gone("p");
  expect(driver.calls).toEqual(["prepare one"]);
  await ns.delete("q");
  await ns.gone("q");
  expect(driver.calls).toEqual(["prepare one", "unprepare one"]);
});

test("a pod waits for a driver that is away, fails or answers nonsense", async ({ ns, onTestFinished }) => {
  const driver = await startDraDriver(onTestFinished, { namespace: ns.name });
  const told = (pattern: RegExp): Promise<unknown> => ns.nudging("p", ns.event("p", FAILED, pattern));
  await driver.stop();
  await ns.create("p", claiming("one"));
  await told(/is not registered/);

  driver.faults.nodePrepareResources = ({ claims }) => ({
    claims: Object.fromEntries(claims.map(({ uid }) => [uid, { error: "the card is on fire" }])),
  });
  await driver.start();
  await told(/ResourceClaim one: the card is on fire/);
  driver.faults.nodePrepareResources = () => ({});
  await told(/skip/);
  expect(ns.get("p")?.status?.phase).toBe("Pending");
  driver.faults = {};
  await ns.nudging("p", ns.wait("p"));
});

test("a pod has not ended until its claim is unprepared, and a driver that hangs holds up no other pod", async ({
  ns,
  onTestFinished,
}) => {
  const driver = await startDraDriver(onTestFinished, { namespace: ns.name });
  let isAsked = false;
  driver.faults.nodeUnprepareResources = () => new Promise(() => (isAsked = true));
  await ns.create("job", { ...claiming("one", "true"), restartPolicy: "Never" });
  await until("the call to unprepare", () => isAsked);
  await ns.start("other", claiming("two"));
  expect(ns.history("job").filter(isFinished)).toEqual([]);

  await driver.die();
  driver.faults = {};
  await driver.start();
  await ns.nudging("job", ns.wait("job", isFinished));
  expect(driver.calls).toContain("unprepare one");
});
