import type { V1Volume } from "@kubernetes/client-node";
import { expect } from "vitest";
import { core, differs } from "../harness/index.ts";
import { bindClaim, createVolume, mounting } from "../storage/claims.ts";
import { test } from "../storage/driver.ts";

test("each migrated in-tree volume goes to its CSI driver, under the handle that the attach controller gives it", async ({
  ns,
  startDriver,
}) => {
  await core.createNamespacedSecret({
    namespace: ns.name,
    body: { metadata: { name: "share" }, stringData: { key: "k" } },
  });
  const diskURI = "/subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/disks/d";
  const sources: Record<string, Omit<V1Volume, "name">> = {
    "ebs.csi.aws.com": { awsElasticBlockStore: { volumeID: "aws://zone-a/vol-1", fsType: "ext4", partition: 1 } },
    "pd.csi.storage.gke.io": { gcePersistentDisk: { pdName: "disk", fsType: "ext4" } },
    "disk.csi.azure.com": { azureDisk: { diskName: "d", diskURI, kind: "Managed" } },
    "file.csi.azure.com": { azureFile: { secretName: "share", shareName: "files" } },
    "cinder.csi.openstack.org": { cinder: { volumeID: "c-1" } },
    // With a storagePolicyName here, the controller manager of Kubernetes 1.34 crashes.
    "csi.vsphere.vmware.com": { vsphereVolume: { volumePath: "[store] disks/d.vmdk" } },
    "pxd.portworx.com": { portworxVolume: { volumeID: "px-1" } },
  };
  const drivers = await Promise.all(Object.keys(sources).map((name) => startDriver({ name })));
  await ns.start("p", mounting(Object.values(sources).map((source, index) => ({ name: `v${index}`, ...source }))));
  for (const driver of drivers) {
    const attached = driver.attacher.attachments()[0]?.spec.source.inlineVolumeSpec?.csi;
    const staged = driver.requests("nodeStageVolume").map(({ volumeId, volumeContext }) => [volumeId, volumeContext]);
    expect(staged).toEqual([[attached?.volumeHandle, attached?.volumeAttributes ?? {}]]);
  }
});

test("an nfs volume goes to the system's mount helper, whose failure is an event", async ({ ns }) => {
  const spec = { nfs: { server: "127.0.0.1", path: "/absent" }, mountOptions: ["retry=0"] };
  await ns.create("p", mounting([await bindClaim(ns, "v", await createVolume(ns, "v", { spec }))]));
  await ns.event("p", "FailedMount", /MountVolume.SetUp failed for volume ".*-v" : mount failed: exit status 32/);
});

test(
  "an in-tree volume type that has no CSI driver is refused by name",
  differs("a-field-that-is-not-honoured-is-reported"),
  async ({ ns }) => {
    const sources: Omit<V1Volume, "name"> = {
      iscsi: { targetPortal: "127.0.0.1:1", iqn: "iqn.2001-04.com.example:disk", lun: 0 },
      fc: { wwids: ["1"] },
      flexVolume: { driver: "example.com/absent" },
    };
    for (const [type, source] of Object.entries(sources))
      await ns.create(type.toLowerCase(), mounting([{ name: "v", [type]: source }]));
    for (const type of Object.keys(sources))
      expect((await ns.event(type.toLowerCase(), "FailedMount")).message).toContain(`type ${type} are not supported`);
  },
);
