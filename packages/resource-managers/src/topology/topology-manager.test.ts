import { createVirtualClock } from "@kubelet-ts/base/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { makeMachine } from "../testing/machines.ts";
import { hintsFor, type TopologyHint } from "./hints.ts";
import { byCloseness } from "./merge.ts";
import { choosePlace, createTopologyManager } from "./topology-manager.ts";

const MACHINE = [0, 1, 2, 3];
/** `01!` is a preferred hint for the nodes 0 and 1. */
const hints = (text: string): TopologyHint[] =>
  (text.match(/\S+/g) ?? []).map((word) => ({ nodes: word.match(/\d/g)!.map(Number), preferred: word.endsWith("!") }));

test.for([
  [["0! 1! 01", "1! 01"], "1!", "1!", "1!"],
  [["0! 01", "1! 01"], "0", "", ""],
  [["03! 12! 0123"], "12!", "12!", ""],
  [["01! 012", "0! 1! 01"], "01", "", ""],
  [["01 012"], "01", "", ""],
  [["1! 01", ""], "1", "", ""],
  [["0!", "1!"], "0123", "", ""],
  [[], "0123!", "0123!", "0123!"],
] as const)("the hints %j give %j, %j and %j under the three policies", ([given, ...expected]) => {
  const places = (["best-effort", "restricted", "single-numa-node"] as const).map((policy) =>
    choosePlace(policy, MACHINE, given.map(hints)),
  );
  expect(places).toEqual(expected.map((text) => hints(text)[0]));
});

test("of equally many nodes, the closest can be preferred", () => {
  const order = byCloseness((from, to) => (from === to ? 10 : (from + to) % 2 === 0 ? 12 : 32));
  expect(choosePlace("restricted", MACHINE, [hints("01! 13! 02! 012")], order)?.nodes).toEqual([0, 2]);
});

test("a preferred place has room for every resource, and best-effort always finds a place", () => {
  const machine = [0, 1, 2, 3, 4, 5];
  const resource = fc.record({
    free: fc.array(fc.nat(4), { minLength: 6, maxLength: 6 }),
    need: fc.integer({ min: 1, max: 10 }),
  });
  fc.assert(
    fc.property(fc.array(resource, { minLength: 1, maxLength: 5 }), (resources) => {
      const fits = resources.map(({ free, need }) => ({
        whenEmpty: (nodes: readonly number[]) => nodes.length * 4 >= need,
        now: (nodes: readonly number[]) => nodes.reduce((sum, node) => sum + free[node]!, 0) >= need,
      }));
      const offered = fits.map((fit) => hintsFor(machine, fit));
      const place = choosePlace("best-effort", machine, offered)!;
      expect(place.nodes.length).toBeGreaterThan(0);
      expect(choosePlace("restricted", machine, offered)).toEqual(place.preferred ? place : undefined);
      if (place.preferred) expect(fits.every((fit) => fit.now(place.nodes))).toBe(true);
    }),
  );
});

test("a machine of more than eight nodes needs the limit raised", () => {
  const create = (maxNodes?: number) =>
    createTopologyManager(
      makeMachine({ sockets: 9 }),
      { policy: "restricted", scope: "pod", maxNodes },
      { clock: createVirtualClock() },
    );
  expect(() => create()).toThrow(/9 NUMA nodes.*max-allowable-numa-nodes/);
  expect(create(9)).toBeTypeOf("function");
});
