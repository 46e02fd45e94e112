import fc from "fast-check";
import { expect, test } from "vitest";
import type { PersistentSpec } from "../volume-kind.ts";
import { translate } from "./migrated.ts";

const claimed = (source: PersistentSpec, metadata = {}) =>
  translate({ name: "pv", volumeName: "v", readOnly: false, claim: {}, source, metadata }, "shop");
const zoned = (zones: string) => ({ labels: { "topology.kubernetes.io/zone": zones } });
const gcePersistentDisk = { pdName: "d" };

test.each([
  [{ gcePersistentDisk }, {}, "projects/UNSPECIFIED/zones/UNSPECIFIED/disks/d"],
  [{ gcePersistentDisk }, zoned("us-east1-b"), "projects/UNSPECIFIED/zones/us-east1-b/disks/d"],
  [{ gcePersistentDisk }, zoned("us-east1-b__us-east1-c"), "projects/UNSPECIFIED/regions/us-east1/disks/d"],
  [{ azureFile: { secretName: "azure-storage-account-acme-secret", shareName: "s" } }, {}, "#acme#s#pv#shop"],
  [
    { azureFile: { secretName: "key", secretNamespace: "vault", shareName: "s" } },
    { annotations: { "kubernetes.io/azure-file-resource-group": "g" } },
    "g#key#s#pv#vault",
  ],
])("%j with %j has the handle %s", (source, metadata, handle) => {
  expect(claimed(source, metadata)).toMatchObject({ name: "pv", source: { volumeHandle: handle } });
});

test.each([
  [{ gcePersistentDisk }, zoned("us-east1-b__us-west1-a"), "not those of one region"],
  [{ awsElasticBlockStore: { volumeID: "aws://zone/snap-1" } }, {}, "not the ID of an EBS volume"],
  [{ azureDisk: { diskName: "d", diskURI: "u", kind: "Shared" } }, {}, "only managed"],
])("%j with %j is refused", (source, metadata, message) => {
  expect(() => claimed(source, metadata)).toThrow(message);
});

test("an EBS volume has one handle however its ID is written", () => {
  fc.assert(
    fc.property(fc.stringMatching(/^vol-[0-9a-f]{1,17}$/), fc.stringMatching(/^[a-z0-9-]{0,12}$/), (id, zone) =>
      [id, `aws://${zone}/${id}`, `aws://${zone}/${id}/`].every(
        (volumeID) => claimed({ awsElasticBlockStore: { volumeID } }).source.volumeHandle === id,
      ),
    ),
    { seed: 1 },
  );
});

test("node affinity is in the driver's labels, and a GCE disk has one writer", () => {
  const affinity = (key: string) => ({
    required: { nodeSelectorTerms: [{ matchExpressions: [{ key, operator: "In", values: ["a"] }] }] },
  });
  const nodeAffinity = affinity("failure-domain.beta.kubernetes.io/zone");
  expect(claimed({ gcePersistentDisk, nodeAffinity, accessModes: ["ReadWriteMany"] })).toMatchObject({
    nodeAffinity: affinity("topology.gke.io/zone"),
    accessModes: ["ReadWriteOnce"],
  });
});
