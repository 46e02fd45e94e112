import { jittered, messageOf, untilWatched } from "@kubelet-ts/base";
import type { Pod } from "@kubelet-ts/kube-model";
import { pinDevice } from "../block.ts";
import { applyFsGroup } from "../fs-group.ts";
import { checkNodeAffinity } from "../storage.ts";
import { checkSharing, VolumeError, type Attempt, type ReadyVolume, type Storage } from "../volume-kind.ts";
import { awaitAttachment } from "./attachment.ts";
import { mayStillTakeEffect, notRegistered } from "./drivers.ts";
import { expand } from "./expansion.ts";
import type { Entry, NodeVolume } from "./ledger.ts";
import { measure } from "./measure.ts";
import type { Parts } from "./parts.ts";
import { takesFsGroup } from "./policies.ts";
import { undoStage } from "./release.ts";
import { capabilityOf, publishAttributesOf, secretsOf, stagedAt, type Use } from "./requests.ts";
import { keepsLabels, mountLabelOf } from "./selinux.ts";
import { toCsiVolume } from "./volume.ts";

/** A node may not watch claims, so nothing tells of one that has grown. Republishing keeps the same pace. */
const POLL_MS = 60_000;
/** After a restart, drivers register within moments. */
const REGISTRATION_PATIENCE_MS = 5000;

interface Step<T> {
  entries: Map<string, Entry<T>>;
  key: string;
  record: T;
  write: () => Promise<void>;
  call: () => Promise<unknown>;
  remove: () => Promise<void>;
}

/** Records a call and makes it. A first call that the driver refuses outright has left nothing to undo. */
async function recorded<T>({ entries, key, record, write, call, remove }: Step<T>): Promise<void> {
  const earlier = entries.get(key);
  const entry = earlier ?? { record, isConfirmed: false };
  entries.set(key, entry);
  if (!entry.isConfirmed) await write();
  try {
    await call();
    entry.isConfirmed = true;
  } catch (error) {
    const forget = (): void => void entries.delete(key);
    // If something is mounted there all the same, the record stays.
    if (!earlier && !mayStillTakeEffect(error)) await remove().then(forget, () => {});
    throw error;
  }
}

/** Words a failure as the Go kubelet's event for that step, and adds whose volume it is. */
function failedAt(step: string, { volume }: Use): (cause: unknown) => never {
  return (cause) => {
    const why = `${messageOf(cause)} (driver ${volume.driver})`;
    throw new VolumeError(`${step} failed for volume "${volume.name}" : ${why}`, { cause });
  };
}

async function stage(
  parts: Parts,
  use: Use,
  held: NodeVolume,
  publishContext: Record<string, string>,
  signal: AbortSignal,
): Promise<void> {
  const { volume, driver, publication, seLinuxLabel } = use;
  if (volume.lifecycle === "Ephemeral") return;
  const { stages, publications } = held;
  const record = { ...publication.stage, seLinuxLabel };
  const former = stages.get(record.path)?.record;
  // A mount keeps the label that it was made with, which would lock this pod out of its predecessor's volume.
  if (former && former.seLinuxLabel !== seLinuxLabel && publications.size === 0)
    await undoStage(parts, driver, held, former);
  if (stages.get(record.path)?.isConfirmed) return;
  const request = driver.can("STAGE_UNSTAGE_VOLUME") && {
    volumeId: volume.handle,
    publishContext,
    stagingTargetPath: record.path,
    volumeCapability: capabilityOf(use),
    secrets: await secretsOf(parts, volume.source.nodeStageSecretRef, signal),
    volumeContext: volume.source.volumeAttributes,
  };
  await recorded({
    entries: stages,
    key: record.path,
    record,
    write: () => parts.records.writeStage(record, volume),
    call: async () =>
      request && driver.call("nodeStageVolume", request, { signal: parts.lifetime, migrated: volume.migrated }),
    remove: () => parts.records.removeStage(record),
  });
}

async function publish(
  parts: Parts,
  use: Use,
  { publications }: NodeVolume,
  publishContext: Record<string, string>,
  signal: AbortSignal,
): Promise<void> {
  const { volume, driver, publication: record, seLinuxLabel } = use;
  const request = {
    volumeId: volume.handle,
    publishContext,
    // The Go kubelet names the staging folder of a block volume even to a driver that does not stage.
    stagingTargetPath: volume.isBlock ? record.stage.path : stagedAt(use),
    targetPath: record.target,
    volumeCapability: capabilityOf(use),
    readonly: volume.readOnly,
    secrets: await secretsOf(parts, volume.source.nodePublishSecretRef, signal),
    volumeContext: await publishAttributesOf(parts, use, signal),
  };
  signal.throwIfAborted();
  await recorded({
    entries: publications,
    key: record.target,
    record,
    write: () => parts.records.writePublication(record, volume, seLinuxLabel),
    call: () => driver.call("nodePublishVolume", request, { signal: parts.lifetime, migrated: volume.migrated }),
    remove: () => parts.records.removePublication(record),
  });
}

async function mount(parts: Parts, storage: Storage, use: Use, held: NodeVolume, attempt: Attempt): Promise<void> {
  const { pod, volume, driver, policy, publication } = use;
  const { target, pin, uid } = publication;
  const { signal } = attempt;
  const isAttached = volume.lifecycle === "Persistent" && policy.attachRequired !== false;
  if (isAttached) parts.ledger.reportInUse(held);
  const publishContext = isAttached ? await awaitAttachment(parts, volume, attempt) : {};
  const wasMounted = held.publications.has(target);
  attempt.waitingFor(`the CSI driver ${driver.name} to answer`);
  await parts.inTurn(volume, signal, async () => {
    checkSharing(storage, !wasMounted && [...held.publications.values()].some(({ record }) => record.uid !== uid));
    await stage(parts, use, held, publishContext, signal).catch(
      failedAt(pin ? "MapVolume.SetUpDevice" : "MountVolume.MountDevice", use),
    );
    await publish(parts, use, held, publishContext, signal).catch(
      failedAt(pin ? "MapVolume.MapPodDevice" : "MountVolume.SetUp", use),
    );
    if (pin) await pinDevice(parts.disk, target, pin, signal).catch(failedAt("MapVolume.MapBlockVolume", use));
  });
  if (!pin && !driver.can("VOLUME_MOUNT_GROUP") && takesFsGroup(volume, policy))
    await applyFsGroup(parts.disk.foreign, { pod, path: target, wasMounted }, attempt);
}

/** Brings a volume to a pod. Once that is done, it only republishes and expands, for a driver that does those. */
export async function setUp(parts: Parts, storage: Storage, pod: Pod, attempt: Attempt): Promise<ReadyVolume> {
  const { disk, drivers, policies, records, ledger, node, clock, random } = parts;
  const { signal, waitingFor } = attempt;
  const volume = toCsiVolume(storage, pod);
  const publication = records.publicationOf(volume, pod.metadata.uid);
  const held = ledger.open(volume);
  held.wantedBy.add(pod.metadata.uid);

  waitingFor("the list of CSIDrivers");
  const policy = await policies.of(volume, signal);
  waitingFor(`its driver: ${notRegistered(volume.driver)}`, REGISTRATION_PATIENCE_MS);
  const driver = await drivers.until(volume.driver, signal);
  if (volume.nodeAffinity)
    checkNodeAffinity(volume.name, volume.nodeAffinity, (await untilWatched(node, Boolean, signal)) ?? {});
  const seLinuxLabel = await mountLabelOf(disk, { volume, volumeName: storage.volumeName, pod, policy });
  const use: Use = { pod, volume, publication, driver, policy, seLinuxLabel };

  const { readOnly, isBlock: isDevice, migrated } = volume;
  let finished = held.finished.get(publication.target);
  if (!finished || policy.requiresRepublish) await mount(parts, storage, use, held, attempt);
  finished ??= {
    selinuxRelabel: !isDevice && !readOnly && !seLinuxLabel && (await keepsLabels(disk, publication.target)),
  };
  held.finished.set(publication.target, finished);

  const canGrow = storage.claim && driver.can("EXPAND_VOLUME");
  waitingFor(`the CSI driver ${driver.name} to expand the volume`);
  if (canGrow) await expand(parts, storage, use, held, signal).catch(failedAt("MountVolume.NodeExpandVolume", use));

  return {
    name: publication.name,
    source: { hostPath: publication.hostPath, readOnly: readOnly || storage.readOnly, ...finished },
    isDevice,
    csi: { driver: driver.name, migrated },
    measure: (asked) => measure(drivers, use, asked),
    refreshAtMs: canGrow || policy.requiresRepublish ? clock.nowMs() + jittered(random, POLL_MS, 0.5) : undefined,
  };
}
