import { expect, test } from "vitest";
import { withDevices, withoutExtendedResources } from "./extended-resources.ts";

test("a plugin's figures replace the Node's, and a retired resource is not put back", () => {
  const capacity = { "a.io/gpu": "4", "a.io/listed": "0", "a.io/removed": "0" };
  const devices = { capacity, allocatable: { ...capacity, "a.io/gpu": "3" }, retired: ["a.io/listed", "a.io/removed"] };
  expect(withDevices({ "a.io/gpu": "8", "a.io/listed": "2", "a.io/opaque": "1" }, devices)).toEqual({
    capacity: { "a.io/gpu": "4", "a.io/listed": "0", "a.io/opaque": "1" },
    allocatable: { "a.io/gpu": "3", "a.io/listed": "0", "a.io/opaque": "1" },
  });
});

test("a new machine has none of the old one's extended resources", () => {
  const { status } = withoutExtendedResources({ status: { capacity: { cpu: "2", "a.io/gpu": "8" } } });
  expect(status?.capacity).toEqual({ cpu: "2", "a.io/gpu": "0" });
});
