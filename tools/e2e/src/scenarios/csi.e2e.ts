import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { VolumeCapability_AccessMode_Mode as Mode } from "@kubelet-ts/plugins/csi";
import { expect } from "vitest";
import {
  core,
  facts,
  fetchFamilies,
  fetchSummary,
  folderOf,
  outputsOf,
  strategicMerge,
  uidOf,
  until,
} from "../harness/index.ts";
import { PUBLISH_CONTEXT, storage } from "../storage/attacher.ts";
import { createVolume, mounting } from "../storage/claims.ts";
import { test } from "../storage/driver.ts";
import { CSI_FOLDER, remove, untilNoTrace, volumesInUse } from "../storage/traces.ts";

const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");
const readJson = (path: string): unknown => JSON.parse(readFileSync(path, "utf8"));
const UNATTACHED = { attachRequired: false };

test("a claim is attached, staged once and published for each pod, and its data outlives them", async ({
  ns,
  startDriver,
}) => {
  const driver = await startDriver({ spec: { podInfoOnMount: true } });
  const namespace = ns.name;
  for (const name of ["stage", "publish"])
    await core.createNamespacedSecret({ namespace, body: { metadata: { name }, stringData: { key: `for ${name}` } } });
  const secrets = {
    nodeStageSecretRef: { namespace, name: "stage" },
    nodePublishSecretRef: { namespace, name: "publish" },
  };
  const volume = await driver.claim("v", {
    mountOptions: ["noatime"],
    csi: { fsType: "ext4", volumeAttributes: { pool: "a" }, ...secrets },
  });

  driver.attacher.paused = true;
  const first = await ns.create("first", mounting([volume]));
  await until("the volume to be reported in use", async () => (await volumesInUse(driver.name)).length > 0);
  expect(driver.requests("nodeStageVolume")).toEqual([]);
  driver.attacher.paused = false;
  await ns.wait("first");
  await ns.sh("first", "echo precious >/v/file");
  const reader = { name: "v", persistentVolumeClaim: { claimName: "v", readOnly: true } };
  expect(await outputsOf(ns, "second", mounting([reader], "cat /v/file; touch /v/new 2>&1 || true"))).toEqual({
    main: "precious\ntouch: /v/new: Read-only file system",
  });

  const [stageFolder, podFolder] = [
    `${CSI_FOLDER}/${driver.name}/${sha256("v")}`,
    `${folderOf(first)}/volumes/kubernetes.io~csi/${namespace}-v`,
  ];
  const common = {
    volumeId: "v",
    publishContext: PUBLISH_CONTEXT,
    stagingTargetPath: `${stageFolder}/globalmount`,
    volumeCapability: {
      accessMode: { mode: Mode.SINGLE_NODE_WRITER },
      accessType: { case: "mount", value: { fsType: "ext4", mountFlags: ["noatime"], volumeMountGroup: "" } },
    },
  };
  expect(driver.requests("nodeStageVolume")).toMatchObject([
    { ...common, secrets: { key: "for stage" }, volumeContext: { pool: "a" } },
  ]);
  expect(driver.requests("nodePublishVolume")).toMatchObject([
    { ...common, targetPath: `${podFolder}/mount`, readonly: false, secrets: { key: "for publish" } },
    { readonly: true },
  ]);
  expect(driver.requests("nodePublishVolume")[0]?.volumeContext).toEqual({
    pool: "a",
    "csi.storage.k8s.io/pod.name": "first",
    "csi.storage.k8s.io/pod.namespace": namespace,
    "csi.storage.k8s.io/pod.uid": uidOf(first),
    "csi.storage.k8s.io/serviceAccount.name": "default",
    "csi.storage.k8s.io/ephemeral": "false",
  });
  expect(readJson(`${stageFolder}/vol_data.json`)).toEqual({ driverName: driver.name, volumeHandle: "v" });
  expect(readJson(`${podFolder}/vol_data.json`)).toEqual({
    attachmentID: driver.attacher.attachments()[0]?.metadata?.name,
    driverName: driver.name,
    nodeName: facts.nodeName,
    specVolID: `${namespace}-v`,
    volumeHandle: "v",
    volumeLifecycleMode: "Persistent",
  });

  await remove(ns, "first", "second");
  await untilNoTrace(ns, driver);
  await until("the volume to be detached", () => driver.attacher.attachments().length === 0);
  expect(readFileSync(`${await driver.folderOf("v")}/file`, "utf8")).toBe("precious\n");
});

test("an inline csi volume gets its secret and tokens, and is published again and again", async ({
  ns,
  startDriver,
}) => {
  const tokenRequests = [{ audience: "vault", expirationSeconds: 600 }];
  const spec = { volumeLifecycleModes: ["Ephemeral"], podInfoOnMount: true, requiresRepublish: true, tokenRequests };
  const driver = await startDriver({ spec });
  await core.createNamespacedSecret({
    namespace: ns.name,
    body: { metadata: { name: "s" }, stringData: { key: "value" } },
  });
  const csi = {
    driver: driver.name,
    readOnly: true,
    fsType: "xfs",
    volumeAttributes: { a: "b" },
    nodePublishSecretRef: { name: "s" },
  };
  const pod = await ns.start("p", mounting([{ name: "v", csi }]));
  const [request] = driver.requests("nodePublishVolume");
  expect(request).toMatchObject({
    volumeId: `csi-${sha256(`${uidOf(pod)}v`)}`,
    stagingTargetPath: "",
    targetPath: `${folderOf(pod)}/volumes/kubernetes.io~csi/v/mount`,
    readonly: true,
    secrets: { key: "value" },
    volumeCapability: { accessType: { value: { fsType: "xfs" } } },
    volumeContext: { a: "b", "csi.storage.k8s.io/ephemeral": "true" },
  });
  const { vault } = JSON.parse(request?.volumeContext["csi.storage.k8s.io/serviceAccount.tokens"] ?? "");
  const claims = JSON.parse(Buffer.from(vault.token.split(".")[1], "base64url").toString());
  expect(claims).toMatchObject({ aud: ["vault"], "kubernetes.io": { pod: { name: "p" } } });
  expect(Math.abs(Date.parse(vault.expirationTimestamp) / 1000 - claims.exp)).toBeLessThan(30);

  // Either kubelet would get there by itself, in a minute or so.
  await core.patchNamespacedPod(
    { namespace: ns.name, name: "p", body: { metadata: { annotations: { a: "b" } } } },
    strategicMerge,
  );
  await ns.nudging(
    "p",
    until("a second publication", () => driver.requests("nodePublishVolume").length > 1),
  );
  await remove(ns, "p");
  expect([driver.requests("nodeStageVolume"), driver.attacher.attachments(), driver.mounted.size]).toEqual([[], [], 0]);
});

test("a driver that has not said so takes no inline volume", async ({ ns, startDriver }) => {
  const driver = await startDriver();
  await ns.create("p", mounting([{ name: "v", csi: { driver: driver.name } }]));
  await ns.event("p", "FailedMount", /volume mode "Ephemeral" not supported by driver/);
  expect(driver.requests("nodePublishVolume")).toEqual([]);
});

test("a generic ephemeral volume can be a driver's", async ({ ns, startDriver }) => {
  const driver = await startDriver({ spec: UNATTACHED, capabilities: [] });
  writeFileSync(`${await driver.folderOf("v")}/file`, "data");
  const spec = await createVolume(ns, "p-v", { spec: { csi: { driver: driver.name, volumeHandle: "v" } } });
  const volume = { name: "v", ephemeral: { volumeClaimTemplate: { spec } } };
  expect(await outputsOf(ns, "p", mounting([volume], "cat /v/file"))).toEqual({ main: "data" });
  expect(driver.requests("nodePublishVolume")).toMatchObject([{ stagingTargetPath: "" }]);
});

test("fsGroupPolicy says who gives a volume to the pod's group, and seLinuxChangePolicy needs SELinux", async ({
  ns,
  startDriver,
}) => {
  const cases = {
    typed: { fsType: "ext4" },
    untyped: {},
    file: { fsGroupPolicy: "File" },
    none: { fsType: "ext4", fsGroupPolicy: "None" },
    delegated: { fsType: "ext4", capabilities: ["VOLUME_MOUNT_GROUP" as const] },
  };
  const started = await Promise.all(
    Object.entries<{ fsType?: string; fsGroupPolicy?: string; capabilities?: "VOLUME_MOUNT_GROUP"[] }>(cases).map(
      async ([name, { fsType, fsGroupPolicy, capabilities }]) => {
        const spec = { ...UNATTACHED, fsGroupPolicy, seLinuxMount: true };
        const driver = await startDriver({ name: `${name}.${ns.name}.test`, capabilities, spec });
        writeFileSync(`${await driver.folderOf(name)}/file`, "");
        return { driver, volume: await driver.claim(name, { csi: { fsType } }) };
      },
    ),
  );
  const script = `stat -c %g ${Object.keys(cases)
    .map((name) => `/${name}/file`)
    .join(" ")}`;
  const securityContext = { fsGroup: 7, seLinuxChangePolicy: "Recursive" };
  const { main } = await outputsOf(ns, "p", {
    ...mounting(
      started.map(({ volume }) => volume),
      script,
    ),
    securityContext,
  });
  expect(main?.split("\n")).toEqual(["7", "0", "7", "0", "0"]);
  expect(started.at(-1)?.driver.requests("nodePublishVolume")).toMatchObject([
    { volumeCapability: { accessType: { value: { volumeMountGroup: "7", mountFlags: [] } } } },
  ]);
});

test("a ReadWriteOncePod volume goes to a second pod only when the first has gone", async ({ ns, startDriver }) => {
  const driver = await startDriver({
    spec: UNATTACHED,
    capabilities: ["STAGE_UNSTAGE_VOLUME", "SINGLE_NODE_MULTI_WRITER"],
  });
  const volume = await driver.claim("v", { accessModes: ["ReadWriteOncePod"] });
  await ns.start("first", mounting([volume]));
  await ns.create("second", mounting([volume]));
  await ns.event("second", "FailedMount", /ReadWriteOncePod access mode and is already in use by another pod/);
  expect(driver.requests("nodePublishVolume")).toMatchObject([
    { volumeCapability: { accessMode: { mode: Mode.SINGLE_NODE_SINGLE_WRITER } } },
  ]);
  await remove(ns, "first");
  await ns.wait("second");
});

test("a claim grows while it is in use, and its driver gives its stats", async ({
  ns,
  startDriver,
  onTestFinished,
}) => {
  const driver = await startDriver({
    spec: UNATTACHED,
    capabilities: ["STAGE_UNSTAGE_VOLUME", "EXPAND_VOLUME", "GET_VOLUME_STATS"],
  });
  const [namespace, name] = [ns.name, "v"];
  await storage.createStorageClass({
    body: { metadata: { name: namespace }, provisioner: driver.name, allowVolumeExpansion: true },
  });
  onTestFinished(async () => {
    await storage.deleteStorageClass({ name: namespace });
  });
  await ns.start("p", mounting([await driver.claim(name, { storageClassName: namespace })]));

  // The user's step, and then the resizer's.
  const size = { storage: "16Mi" };
  await core.patchNamespacedPersistentVolumeClaim(
    { namespace, name, body: { spec: { resources: { requests: size } } } },
    strategicMerge,
  );
  await core.patchPersistentVolume({ name: `${namespace}-v`, body: { spec: { capacity: size } } }, strategicMerge);
  const conditions = [{ type: "FileSystemResizePending", status: "True" }];
  const status = { allocatedResources: size, allocatedResourceStatuses: { storage: "NodeResizePending" }, conditions };
  await core.patchNamespacedPersistentVolumeClaimStatus({ namespace, name, body: { status } }, strategicMerge);
  await core.patchNamespacedPod(
    { namespace, name: "p", body: { metadata: { annotations: { a: "b" } } } },
    strategicMerge,
  );
  await ns.nudging("p", ns.event("p", "FileSystemResizeSuccessful"));
  const grown = await until("the claim's new capacity", async () => {
    const claim = await core.readNamespacedPersistentVolumeClaim({ namespace, name });
    return claim.status?.capacity?.["storage"] === size.storage && claim.status;
  });
  expect([grown.conditions, grown.allocatedResourceStatuses]).toEqual([undefined, undefined]);
  expect(await ns.sh("p", "df -k /v | awk 'NR == 2 { print $2 }'")).toBe("16384");
  expect(driver.requests("nodeExpandVolume")).toMatchObject([
    { stagingTargetPath: expect.stringContaining("/globalmount") },
  ]);

  const stats = await until(
    "the volume's stats",
    async () =>
      (await fetchSummary()).pods
        .find(({ podRef }) => podRef.namespace === namespace)
        ?.volume?.find((each) => each.name === name),
    { intervalMs: 2000, timeoutMs: 180_000 },
  );
  expect(stats).toMatchObject({
    pvcRef: { namespace, name },
    inodes: 1000,
    inodesUsed: 300,
    inodesFree: 700,
    usedBytes: 0,
  });
  const families = await fetchFamilies("/metrics");
  expect(families.get("kubelet_volume_stats_inodes_used")?.samples).toContainEqual(
    expect.objectContaining({ labels: { namespace, persistentvolumeclaim: name }, value: 300 }),
  );
  const labels = {
    driver_name: driver.name,
    grpc_status_code: "OK",
    method_name: "/csi.v1.Node/NodeStageVolume",
    migrated: "false",
  };
  expect(families.get("csi_operations_seconds")?.samples).toContainEqual(
    expect.objectContaining({ name: "csi_operations_seconds_count", labels, value: 1 }),
  );
});
