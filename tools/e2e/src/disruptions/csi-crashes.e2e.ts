import type { V1PodSpec, V1Volume } from "@kubernetes/client-node";
import { expect } from "vitest";
import { container, currentCluster, idle, outputsOf } from "../harness/index.ts";
import { test, type Method } from "../storage/driver.ts";
import { untilNoTrace } from "../storage/traces.ts";

const STEPS: readonly (readonly [when: "before" | "after", mounting: Method, unmounting: Method])[] = [
  ["before", "nodeStageVolume", "nodeUnstageVolume"],
  ["after", "nodeStageVolume", "nodeUnstageVolume"],
  ["before", "nodePublishVolume", "nodeUnpublishVolume"],
  ["after", "nodePublishVolume", "nodeUnpublishVolume"],
];

function using(filesystem: V1Volume, block: V1Volume, script: string): Partial<V1PodSpec> {
  const volumeMounts = [{ name: filesystem.name, mountPath: "/files" }];
  const volumeDevices = [{ name: block.name, devicePath: "/dev/blocks" }];
  return { volumes: [filesystem, block], containers: [container(script, { volumeMounts, volumeDevices })] };
}

test("data survives a crash of the kubelet in each step of mounting and unmounting", async ({
  ns,
  node,
  startDriver,
}) => {
  // Each volume has a driver of its own, so that one crash finds every volume at a different step.
  const cases = await Promise.all(
    STEPS.map(async ([when, mountStep, unmountStep], index) => {
      const [files, blocks] = await Promise.all([
        startDriver({ name: `f${index}.${ns.name}.test` }),
        startDriver({ name: `b${index}.${ns.name}.test` }),
      ]);
      const [folder, device] = await Promise.all([
        files.claim(`f${index}`),
        blocks.claim(`b${index}`, { volumeMode: "Block" }),
      ]);
      const spec = (script: string): Partial<V1PodSpec> => using(folder, device, script);
      return { name: `p${index}`, drivers: [files, blocks], spec, when, mountStep, unmountStep };
    }),
  );

  const mountingSteps = cases.flatMap(({ drivers, when, mountStep }) =>
    drivers.map((driver) => driver.hold(mountStep, when).reached),
  );
  for (const { name, spec } of cases) await ns.create(name, spec(idle));
  await Promise.all(mountingSteps);
  await node.restartKubelet();
  for (const { name, drivers } of cases) {
    await ns.wait(name);
    await ns.sh(name, `echo ${name} >/files/file && echo ${name} | dd of=/dev/blocks conv=fsync 2>/dev/null`);
    expect(drivers.map(({ mounted }) => mounted.size)).toEqual([2, 2]);
  }

  // The Go kubelet is crashed only while it unpublishes a filesystem: see docs/differences.md.
  const isGo = currentCluster().kubelet.kind === "go";
  const unmountingSteps = cases.flatMap(({ drivers, when, unmountStep }) =>
    drivers.map((driver) =>
      isGo && (driver !== drivers[0] || unmountStep !== "nodeUnpublishVolume")
        ? untilNoTrace(undefined, driver)
        : driver.hold(unmountStep, when).reached,
    ),
  );
  for (const { name } of cases) await ns.delete(name);
  await Promise.all(unmountingSteps);
  await node.restartKubelet();
  for (const { name } of cases) await ns.gone(name);
  for (const driver of cases.flatMap(({ drivers }) => drivers)) await untilNoTrace(ns, driver);

  const outputs = cases.map(({ name, spec }) =>
    outputsOf(ns, `${name}-reader`, spec("cat /files/file; head -n 1 /dev/blocks")),
  );
  expect(await Promise.all(outputs)).toEqual(cases.map(({ name }) => ({ main: `${name}\n${name}` })));
});
