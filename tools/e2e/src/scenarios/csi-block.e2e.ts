import { readFileSync, readlinkSync, statSync } from "node:fs";
import { expect } from "vitest";
import { facts, folderOf, nodeFolder, outputsOf, uidOf } from "../harness/index.ts";
import { localVolume, mapping } from "../storage/claims.ts";
import { test } from "../storage/driver.ts";
import { attachLoop, detachLoops, loopsOf } from "../storage/loop-devices.ts";
import { VOLUME_BYTES } from "../storage/node-service.ts";
import { CSI_FOLDER, mountsWith, remove, untilNoTrace } from "../storage/traces.ts";

const readJson = (path: string): unknown => JSON.parse(readFileSync(path, "utf8"));

test("volumeDevices gives a container a driver's raw block volume", async ({ ns, startDriver }) => {
  const driver = await startDriver();
  const volume = await driver.claim("v", { volumeMode: "Block" });
  const pod = await ns.start("writer", mapping([volume]));
  await ns.sh("writer", "echo precious | dd of=/dev/v conv=fsync 2>/dev/null");

  const [devices, name, uid] = [`${CSI_FOLDER}/volumeDevices`, `${ns.name}-v`, uidOf(pod)];
  const [targetPath, pin] = [`${devices}/publish/${name}/${uid}`, `${devices}/${name}/dev/${uid}`];
  const request = {
    stagingTargetPath: `${devices}/staging/${name}`,
    volumeCapability: { accessType: { case: "block" } },
  };
  expect(driver.requests("nodeStageVolume")).toMatchObject([request]);
  expect(driver.requests("nodePublishVolume")).toMatchObject([{ ...request, targetPath }]);
  expect(readlinkSync(`${folderOf(pod)}/volumeDevices/kubernetes.io~csi/${name}`)).toBe(targetPath);
  expect([mountsWith(pin), (await loopsOf(pin)).length]).toEqual([[pin], 1]);
  expect(readJson(`${devices}/${name}/data/vol_data.json`)).toEqual({
    attachmentID: driver.attacher.attachments()[0]?.metadata?.name,
    driverName: driver.name,
    nodeName: facts.nodeName,
    specVolID: name,
    volumeHandle: "v",
  });

  expect(await outputsOf(ns, "reader", mapping([volume], "head -c 8 /dev/v"))).toEqual({ main: "precious" });
  await remove(ns, "writer", "reader");
  await untilNoTrace(ns, driver);
});

test("a local volume can be a raw block device, which a read-only claim cannot write", async ({
  ns,
  onTestFinished,
}) => {
  const { path: device, release } = await attachLoop(`${nodeFolder()}/disk`, VOLUME_BYTES);
  onTestFinished(() => detachLoops(`/volumeDevices/${ns.name}-`).finally(release));
  const volume = await localVolume(ns, "v", device, { spec: { volumeMode: "Block" } });
  const pod = await ns.start("writer", mapping([volume]));
  await ns.sh("writer", "echo precious | dd of=/dev/v conv=fsync 2>/dev/null");
  const pin = `/var/lib/kubelet/plugins/kubernetes.io~local-volume/volumeDevices/${ns.name}-v/${uidOf(pod)}`;
  expect(readlinkSync(`${folderOf(pod)}/volumeDevices/kubernetes.io~local-volume/${ns.name}-v`)).toBe(device);
  expect([statSync(pin).rdev, (await loopsOf(pin)).length]).toEqual([statSync(device).rdev, 1]);

  const reader = { name: "v", persistentVolumeClaim: { claimName: "v", readOnly: true } };
  const { main } = await outputsOf(
    ns,
    "reader",
    mapping([reader], "head -n 1 /dev/v; dd if=/dev/zero of=/dev/v count=1 2>&1 || true"),
  );
  expect(main).toMatch(/^precious\n.*Operation not permitted/);
  await remove(ns, "writer", "reader");
  await untilNoTrace(ns);
});
