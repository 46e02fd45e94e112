import { createBackOff, messageOf, sleep } from "@kubelet-ts/base";
import type { PodUid } from "@kubelet-ts/kube-model";
import { allEnded } from "../all-ended.ts";
import { notRegistered, type Driver } from "./drivers.ts";
import type { NodeVolume } from "./ledger.ts";
import type { Parts } from "./parts.ts";
import type { Publication, Stage } from "./records.ts";

export interface Releases {
  /** Resolves once the pod has no CSI volume left. Unstaging goes on behind it, and holds up no pod. */
  unpublish(uid: PodUid, signal: AbortSignal): Promise<void>;
  /** Starts to unstage the volume if no pod has or wants it. */
  settle(volume: NodeVolume): void;
}

const RETRY = { initialMs: 500, maxMs: 122_000 };

/** For the holder of the volume's turn to call, when nothing of it is published. */
export async function undoStage(
  { records, lifetime: signal }: Parts,
  driver: Driver,
  { stages }: NodeVolume,
  stage: Stage,
): Promise<void> {
  // Even a call that fails may leave it half unstaged.
  stages.set(stage.path, { record: stage, isConfirmed: false });
  if (driver.can("STAGE_UNSTAGE_VOLUME"))
    await driver.call("nodeUnstageVolume", { volumeId: stage.handle, stagingTargetPath: stage.path }, { signal });
  await records.removeStage(stage);
  stages.delete(stage.path);
}

export function createReleases(parts: Parts): Releases {
  const { drivers, records, ledger, tasks, inTurn, clock, logger } = parts;
  const unstaging = new Set<NodeVolume>();

  function idleStageOf({ wantedBy, publications, stages }: NodeVolume): Stage | undefined {
    return wantedBy.size + publications.size === 0 ? [...stages.values()][0]?.record : undefined;
  }

  async function unstageOne(volume: NodeVolume, signal: AbortSignal): Promise<void> {
    const driver = await drivers.until(volume.driver, signal);
    await inTurn(volume, signal, async () => {
      const stage = idleStageOf(volume);
      if (stage) await undoStage(parts, driver, volume, stage);
    });
  }

  async function unstage(volume: NodeVolume, signal: AbortSignal): Promise<void> {
    const backOff = createBackOff(RETRY);
    while (idleStageOf(volume)) {
      try {
        await unstageOne(volume, signal);
      } catch (error) {
        signal.throwIfAborted();
        logger.error("Failed to unstage a CSI volume", error, { driver: volume.driver, volumeHandle: volume.handle });
        await sleep(clock, backOff.nextMs(), signal);
      }
    }
    unstaging.delete(volume);
    ledger.closeIfUnused(volume);
  }

  function settle(volume: NodeVolume): void {
    if (unstaging.has(volume)) return;
    unstaging.add(volume);
    tasks.spawn((signal) => unstage(volume, signal));
  }

  async function unpublishOne(volume: NodeVolume, publication: Publication, signal: AbortSignal): Promise<void> {
    const { handle: volumeId, target: targetPath, name } = publication;
    try {
      const driver = drivers.get(volume.driver);
      if (!driver) throw new Error(notRegistered(volume.driver));
      await driver.call("nodeUnpublishVolume", { volumeId, targetPath }, { signal });
      await records.removePublication(publication);
    } catch (cause) {
      const why = `driver ${volume.driver}: ${messageOf(cause)}`;
      throw new Error(`UnmountVolume.TearDown failed for volume "${name}" : ${why}`, { cause });
    }
    volume.publications.delete(targetPath);
    volume.finished.delete(targetPath);
  }

  async function release(volume: NodeVolume, uid: PodUid, signal: AbortSignal): Promise<void> {
    const own = [...volume.publications.values()].filter(({ record }) => record.uid === uid);
    for (const { record } of own) await inTurn(volume, signal, () => unpublishOne(volume, record, signal));
    if (volume.wantedBy.delete(uid) || own.length > 0) settle(volume);
  }

  return {
    settle,
    async unpublish(uid, signal) {
      await allEnded(ledger.list().map((volume) => release(volume, uid, signal)));
      await records.removeUnreadable(uid, signal);
    },
  };
}
