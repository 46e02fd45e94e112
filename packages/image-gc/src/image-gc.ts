import {
  createLimiter,
  messageOf,
  runTogether,
  silentLogger,
  sleep,
  systemClock,
  withTimeout,
  type Clock,
  type Logger,
  type Service,
} from "@kubelet-ts/base";
import type { CriClient } from "@kubelet-ts/cri-client";
import { systemHost, type Host } from "@kubelet-ts/host";
import {
  createLayout,
  discardEvents,
  nodeReference,
  type EventRecorder,
  type Layout,
  type Pod,
} from "@kubelet-ts/kube-model";
import { createLedger } from "./ledger.ts";
import { idsOf, imageNamesOf, referencesOfContainers } from "./needed.ts";
import { bytesToFree, planRemovals, type ImageGcPolicy, type ImageUse, type KnownImage, type Removal } from "./plan.ts";

export interface ImageGcOptions {
  cri: CriClient;
  /** Read at each collection, so that a reload needs no restart. */
  policy: () => ImageGcPolicy;
  /** Their images are kept, also before a container has been made from them. */
  pods?: () => readonly Pod[];
  /** Resolves once `pods` is complete and the runtime is up. The first collection waits for it, five minutes at most. */
  ready?: (signal: AbortSignal) => Promise<unknown>;
  /** Told of each image that was removed. */
  onRemoval?: (removal: Removal) => void;
  /** For events. */
  nodeName?: string;
  layout?: Pick<Layout, "stateDir">;
  events?: EventRecorder;
  host?: Pick<Host, "files">;
  clock?: Clock;
  logger?: Logger;
}

export interface CollectOptions {
  /** Says what would go, and changes nothing. */
  dryRun?: boolean;
  /** Takes every unused image of the minimum age, for a node that is out of disk. */
  all?: boolean;
}

export interface Collection {
  readonly removals: readonly Removal[];
  /** What the thresholds asked to be freed. */
  readonly wantedBytes: number;
}

export interface ImageGc extends Service {
  collect(options: CollectOptions, signal: AbortSignal): Promise<Collection>;
  /** Counts a pod's images as used now, for a pod that may come and go between two collections. */
  noteUse(pod: Pod): void;
}

/** No event tells of a filling disk or of an image's use by another tool. */
const PERIOD_MS = 300_000;

export function createImageGc({
  cri,
  policy,
  pods = () => [],
  ready = async () => {},
  onRemoval,
  nodeName = "",
  layout = createLayout(),
  events = discardEvents,
  host: { files } = systemHost,
  clock = systemClock,
  logger = silentLogger,
}: ImageGcOptions): ImageGc {
  const ledger = createLedger(layout.stateDir, files, logger);
  const oneAtATime = createLimiter({ slots: 1, maxHoldMs: PERIOD_MS, clock });
  // Also kept here, since the ledger cannot be written just when it is needed most: on a full disk.
  let uses: ReadonlyMap<string, ImageUse> | undefined;
  let hasCollected = false;
  /** When each name was used, of those that no collection has looked up yet. */
  const usedNames = new Map<string, number>();

  async function recentUses(signal: AbortSignal): Promise<Map<string, number>> {
    const byId = new Map<string, number>();
    for (const [name, atMs] of usedNames) {
      for (const id of await idsOf(cri, [name], signal)) byId.set(id, Math.max(atMs, byId.get(id) ?? 0));
    }
    return byId;
  }

  async function survey(podImages: ReadonlySet<string>, signal: AbortSignal): Promise<KnownImage[]> {
    const known = (uses ??= await ledger.load());
    const { images } = await cri.images.listImages({}, { signal });
    const used = new Set([...(await referencesOfContainers(cri, signal)), ...(await idsOf(cri, podImages, signal))]);
    const recent = await recentUses(signal);
    const nowMs = clock.nowMs();
    // What was here before us may be of any age. Were it taken for new, a full disk would cost pods in its place.
    const arrivedMs = hasCollected ? nowMs : 0;
    return images.map(({ id, repoTags, repoDigests, size, pinned }) => {
      const names = [...repoTags, ...repoDigests];
      const needed = pinned || [id, ...names].some((reference) => used.has(reference));
      const { firstSeenMs = arrivedMs, lastUsedMs: knownMs = nowMs } = known.get(id) ?? {};
      const lastUsedMs = needed ? nowMs : (recent.get(id) ?? knownMs);
      return { id, names, sizeBytes: Number(size), needed, firstSeenMs, lastUsedMs };
    });
  }

  async function bytesWanted(signal: AbortSignal): Promise<number> {
    const { imageFilesystems } = await cri.images.imageFsInfo({}, { signal });
    const mountpoint = imageFilesystems[0]?.fsId?.mountpoint;
    return mountpoint ? bytesToFree(await files.filesystem(mountpoint), policy()) : 0;
  }

  /** False if it stays: the runtime refused, or a pod that needs it has come since the survey. */
  async function remove(
    { image, reason }: Removal,
    surveyed: ReadonlySet<string>,
    signal: AbortSignal,
  ): Promise<boolean> {
    const newcomers = [...imageNamesOf(pods())].filter((name) => !surveyed.has(name));
    if ((await idsOf(cri, newcomers, signal)).includes(image.id)) return false;
    const fields = { image: image.names[0] ?? image.id, sizeBytes: image.sizeBytes, reason };
    try {
      await cri.images.removeImage({ image: { image: image.id } }, { signal });
    } catch (error) {
      signal.throwIfAborted();
      logger.error("Could not remove an image", error, fields);
      return false;
    }
    logger.info("Removed an unused image", fields);
    onRemoval?.({ image, reason });
    return true;
  }

  async function collect({ dryRun, all }: CollectOptions, signal: AbortSignal): Promise<Collection> {
    const podImages = imageNamesOf(pods());
    const noted = [...usedNames];
    const images = await survey(podImages, signal);
    const wantedBytes = all ? 0 : await bytesWanted(signal);
    const planned = planRemovals(images, all ? Infinity : wantedBytes, policy(), clock.nowMs());
    if (dryRun) return { removals: planned, wantedBytes };

    const removals: Removal[] = [];
    for (const removal of planned) if (await remove(removal, podImages, signal)) removals.push(removal);
    const kept = images.filter((image) => !removals.some((removal) => removal.image === image));
    uses = new Map(kept.map(({ id, firstSeenMs, lastUsedMs }) => [id, { firstSeenMs, lastUsedMs }]));
    hasCollected = true;
    for (const [name, atMs] of noted) if (usedNames.get(name) === atMs) usedNames.delete(name);
    await ledger.save(uses);
    return { removals, wantedBytes };
  }

  const collectInTurn: ImageGc["collect"] = (options, signal) => oneAtATime.run(signal, () => collect(options, signal));

  async function collectAndReport(signal: AbortSignal): Promise<void> {
    const warn = (reason: string, message: string): void => {
      logger.warn(message);
      events.record(nodeReference(nodeName), "Warning", reason, message);
    };
    try {
      const { removals, wantedBytes } = await collectInTurn({}, signal);
      const freedBytes = removals.reduce((sum, { image }) => sum + image.sizeBytes, 0);
      if (freedBytes >= wantedBytes) return;
      warn("FreeDiskSpaceFailed", `Wanted to free ${wantedBytes} bytes of images, and only ${freedBytes} could go`);
    } catch (error) {
      signal.throwIfAborted();
      warn("ImageGCFailed", `Could not collect images: ${messageOf(error)}`);
    }
  }

  async function run(signal: AbortSignal): Promise<void> {
    // A node whose API server is away for long must still keep its disk clear.
    await withTimeout(clock, PERIOD_MS, signal, ready).catch(() => signal.throwIfAborted());
    for (;;) {
      await collectAndReport(signal);
      await sleep(clock, PERIOD_MS, signal);
    }
  }

  return {
    ...runTogether({ run }),
    collect: collectInTurn,
    noteUse: (pod) => imageNamesOf([pod]).forEach((name) => usedNames.set(name, clock.nowMs())),
  };
}
