import fc from "fast-check";
import { expect, test } from "vitest";
import { strategicPatch } from "./strategic-patch.ts";
import { applyPatch } from "./testing/apply-patch.ts";

const word = fc.constantFrom("a", "b", "c", "d");
const condition = fc.record({ type: word, status: word, reason: word }, { requiredKeys: ["type"] });
const status = fc.record(
  {
    phase: word,
    conditions: fc.uniqueArray(condition, { selector: ({ type }) => type, minLength: 1 }),
    addresses: fc.array(fc.record({ type: word, address: word }), { minLength: 1, maxLength: 3 }),
    containerStatuses: fc.array(fc.record({ name: word }), { minLength: 1, maxLength: 2 }),
    capacity: fc.dictionary(fc.constantFrom("cpu", "__proto__", "constructor"), word),
  },
  { requiredKeys: [] },
);

function sorted(value) {
  return JSON.stringify(value, (key, item) => {
    if (Array.isArray(item)) return item.length > 0 ? item : undefined;
    return typeof item === "object"
      ? Object.fromEntries(Object.entries(item).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : item;
  });
}

test("a patch turns the old status into the new one", () => {
  fc.assert(
    fc.property(status, status, (before, after) => {
      expect(sorted(applyPatch(before, strategicPatch(before, after) ?? {}, "strategic"))).toBe(sorted(after));
    }),
  );
});

test("a condition in neither status survives", () => {
  fc.assert(
    fc.property(status, status, (before, after) => {
      const live = { ...before, conditions: [{ type: "Theirs" }, ...(before.conditions ?? [])] };
      expect(applyPatch(live, strategicPatch(before, after) ?? {}, "strategic").conditions).toContainEqual({
        type: "Theirs",
      });
    }),
  );
});

test("null, undefined and an empty list are no change from an absent field", () => {
  const stored = { conditions: [{ type: "Ready", lastProbeTime: null }] };
  expect(strategicPatch(stored, { conditions: [{ type: "Ready" }], podIPs: [], message: undefined })).toBeUndefined();
});

test("only the conditions that changed are sent, each of them whole", () => {
  const kept = { type: "A", status: "True" };
  const before = { conditions: [kept, { type: "B", status: "False", reason: "Why", message: "same" }] };
  expect(strategicPatch(before, { conditions: [kept, { type: "B", status: "True", message: "same" }] })).toEqual({
    "$setElementOrder/conditions": [{ type: "A" }, { type: "B" }],
    conditions: [{ type: "B", status: "True", reason: null, message: "same" }],
  });
});
