import fc from "fast-check";
import { expect, test } from "vitest";
import { createInventory, type Phase, type Sighting } from "./inventory.ts";

const seen = (phase: Phase, id = "a"): Sighting => ({ id, podUid: "pod", isSandbox: false, phase });

test("a list that an event overtook neither revives nor removes anything", () => {
  const inventory = createInventory();
  inventory.beginList()([seen("running", "dying"), seen("exited", "going")]);
  const merge = inventory.beginList();
  for (const event of [seen("exited", "dying"), seen("removed", "going"), seen("created", "new")]) {
    inventory.advance(event);
  }
  expect(merge([seen("running", "dying"), seen("exited", "going")])).toEqual([]);
});

test("whatever events came before, quiet lists leave exactly what they show", () => {
  const ids = ["a", "b", "c"];
  const sighting = (...phases: Phase[]) =>
    fc.tuple(fc.constantFrom(...phases), fc.constantFrom(...ids)).map(([phase, id]) => seen(phase, id));
  const events = fc.array(sighting("created", "running", "exited", "removed"));
  const list = fc.uniqueArray(sighting("created", "running", "exited", "unknown"), { selector: ({ id }) => id });
  fc.assert(
    fc.property(events, list, (earlier, listed) => {
      const inventory = createInventory();
      for (const event of earlier) inventory.advance(event);
      inventory.beginList()(listed);
      expect(inventory.beginList()(listed)).toEqual([]);
      for (const id of ids) expect(inventory.get(id)).toEqual(listed.find((entry) => entry.id === id));
    }),
  );
});
