import { makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { advance, unclaimed, type News } from "./lifecycle.ts";

const ORDER = ["unclaimed", "admitting", "running", "stopping", "releasing", "finished", "removing"] as const;
const deleted = (seconds: number) =>
  makePod("web", {}, { deletionTimestamp: "2025-01-01T00:00:00Z", deletionGracePeriodSeconds: seconds });
const verdict = fc.record({ reason: fc.string(), message: fc.constant(""), graceSeconds: fc.nat(60) });
const news: fc.Arbitrary<News> = fc.oneof(
  fc.record({ kind: fc.constant("updated"), pod: fc.oneof(fc.constant(makePod()), fc.nat(60).map(deleted)) }),
  fc.record({ kind: fc.constant("dropped") }),
  fc.record({ kind: fc.constant("ended"), verdict }),
  { arbitrary: fc.record({ kind: fc.constant("step-done"), stage: fc.constantFrom(...ORDER) }), weight: 8 },
);

test("whatever happens, the stage only moves forward, the deadline only nearer, and the first verdict stands", () => {
  fc.assert(
    fc.property(fc.array(news, { minLength: 30, maxLength: 60 }), (story) => {
      let life = unclaimed(makePod());
      for (const [second, item] of story.entries()) {
        const next = advance(life, item, second * 1000);
        expect(ORDER.indexOf(next.stage)).toBeGreaterThanOrEqual(ORDER.indexOf(life.stage));
        expect(next.stopByMs).toBeLessThanOrEqual(life.stopByMs);
        expect(next.verdict).toBe(life.verdict ?? next.verdict);
        if (next.stage === "removing") expect(next.wanted).toBe(false);
        life = next;
      }
    }),
  );
});

test("a second deletion can shorten the grace period, and a repeated one does not renew it", () => {
  const first = advance(unclaimed(makePod()), { kind: "updated", pod: deleted(30) }, 0);
  expect(advance(first, { kind: "updated", pod: deleted(30) }, 10_000).stopByMs).toBe(30_000);
  expect(advance(first, { kind: "updated", pod: deleted(5) }, 10_000).stopByMs).toBe(15_000);
});

test("a pod that the API shows as finished is never admitted", () => {
  const pod = { ...makePod(), status: { phase: "Succeeded" } };
  expect(advance(unclaimed(pod), { kind: "updated", pod }, 0).stage).toBe("stopping");
});
