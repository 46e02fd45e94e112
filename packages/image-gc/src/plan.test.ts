import fc from "fast-check";
import { expect, test } from "vitest";
import { bytesToFree, planRemovals } from "./plan.ts";

const policy = { highThresholdPercent: 85, lowThresholdPercent: 80, minAgeMs: 10, maxAgeMs: 0 };
const images = fc.array(
  fc.record({
    id: fc.uuid(),
    names: fc.constant([]),
    sizeBytes: fc.nat(50),
    needed: fc.boolean(),
    firstSeenMs: fc.nat(100),
    lastUsedMs: fc.nat(100),
  }),
);

test("nothing is wanted below the high threshold, and from there on enough to reach the low one", () => {
  expect([160, 150, 0].map((availableBytes) => bytesToFree({ capacityBytes: 1000, availableBytes }, policy))).toEqual([
    0, 50, 200,
  ]);
  expect(bytesToFree({ capacityBytes: 1000, availableBytes: 0 }, { ...policy, highThresholdPercent: 100 })).toBe(0);
});

test("only unneeded images of the minimum age go, the least recently used first, and no more than it takes", () => {
  fc.assert(
    fc.property(images, fc.nat(200), (all, wantedBytes) => {
      const removed = planRemovals(all, wantedBytes, policy, 100).map(({ image }) => image);
      const eligible = all.filter(({ needed, firstSeenMs }) => !needed && firstSeenMs <= 90);
      const spared = eligible.filter((image) => !removed.includes(image));
      const size = (list: typeof removed) => list.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
      expect(eligible).toEqual(expect.arrayContaining(removed));
      expect(spared.every((kept) => removed.every((gone) => gone.lastUsedMs <= kept.lastUsedMs))).toBe(true);
      expect(size(removed) >= wantedBytes || spared.length === 0).toBe(true);
      expect(removed.length === 0 || size(removed.slice(0, -1)) < wantedBytes).toBe(true);
    }),
  );
});
