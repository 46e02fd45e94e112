export interface ImageGcPolicy {
  /** Images are removed once this much of their disk is used. 100 switches that off. */
  readonly highThresholdPercent: number;
  /** Removal then goes on until no more than this is used. */
  readonly lowThresholdPercent: number;
  /** An image that came more recently is kept. */
  readonly minAgeMs: number;
  /** An image that has been unused for longer goes however empty the disk is. Zero switches that off. */
  readonly maxAgeMs: number;
}

export interface ImageUse {
  /** Zero for an image that was there before the first collection. */
  readonly firstSeenMs: number;
  /** When it was last found in use, or else first seen. */
  readonly lastUsedMs: number;
}

export interface KnownImage extends ImageUse {
  readonly id: string;
  readonly names: readonly string[];
  readonly sizeBytes: number;
  /** It is pinned, a container was made from it, or a pod is about to need it. */
  readonly needed: boolean;
}

export interface Removal {
  readonly image: KnownImage;
  readonly reason: "age" | "space";
}

export interface Disk {
  readonly capacityBytes: number;
  readonly availableBytes: number;
}

export function bytesToFree({ capacityBytes, availableBytes }: Disk, policy: ImageGcPolicy): number {
  if (policy.highThresholdPercent >= 100 || capacityBytes === 0) return 0;
  const usedPercent = 100 - Math.floor((availableBytes * 100) / capacityBytes);
  if (usedPercent < policy.highThresholdPercent) return 0;
  return Math.max(0, Math.floor((capacityBytes * (100 - policy.lowThresholdPercent)) / 100) - availableBytes);
}

/** Every image past its age, and then the least recently used until enough is freed. Pure. */
export function planRemovals(
  images: readonly KnownImage[],
  wantedBytes: number,
  { minAgeMs, maxAgeMs }: ImageGcPolicy,
  nowMs: number,
): Removal[] {
  const candidates = images
    .filter(({ needed, firstSeenMs }) => !needed && nowMs - firstSeenMs >= minAgeMs)
    .toSorted((a, b) => a.lastUsedMs - b.lastUsedMs || a.firstSeenMs - b.firstSeenMs);
  const removals: Removal[] = [];
  let freedBytes = 0;
  for (const image of candidates) {
    const expired = maxAgeMs > 0 && nowMs - image.lastUsedMs > maxAgeMs;
    if (!expired && freedBytes >= wantedBytes) break;
    removals.push({ image, reason: expired ? "age" : "space" });
    freedBytes += image.sizeBytes;
  }
  return removals;
}
