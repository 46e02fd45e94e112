import { expect, test } from "vitest";
import { idsOf } from "./allotment.ts";
import { choiceFor, choose, deviceHints } from "./choose.ts";

const [a0, b0, c1, d1] = [0, 0, 1, 1].map((node, index) => ({ id: "abcd"[index]!, nodes: [node] })) as [
  never,
  never,
  never,
  never,
];
const all = [a0, b0, c1, d1];

test("takes the pod's own devices first, then those on its nodes, then those that it had", () => {
  expect(idsOf(choose(2, { reusable: [a0], free: [b0, c1, d1] }, [1], [b0, d1])!)).toEqual(["a", "d"]);
  expect(choose(3, { reusable: [a0], free: [b0] })).toBeUndefined();
});

test("a plugin chooses among aligned devices if they suffice, and else must keep them", () => {
  expect(choiceFor([c1], { reusable: [], free: [a0, b0, d1] }, [1])).toEqual({ fixed: [], open: [c1, d1] });
  expect(choiceFor([c1, a0], { reusable: [], free: [b0] }, [1])).toEqual({ fixed: [c1], open: [a0, b0] });
  expect(choiceFor([a0, b0], { reusable: [a0], free: [c1] })).toEqual({ fixed: [a0], open: [b0, c1] });
});

test("hints prefer the fewest nodes that would do on an empty machine, and include the reusable devices", () => {
  expect(deviceHints([0, 1], 2, all, { reusable: [], free: [a0, c1] })).toEqual([{ nodes: [0, 1], preferred: false }]);
  expect(deviceHints([0, 1], 1, all, { reusable: [c1], free: [a0] })).toEqual([
    { nodes: [1], preferred: true },
    { nodes: [0, 1], preferred: false },
  ]);
  expect(deviceHints([0, 1], 3, all, { reusable: [], free: [a0] })).toEqual([]);
  expect(deviceHints([0, 1], 1, [{ id: "x", nodes: [] }], { reusable: [], free: [] })).toBeUndefined();
});
