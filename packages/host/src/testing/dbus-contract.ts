import assert from "node:assert/strict";
import type { ContractCase } from "@kubelet-ts/base/testing";
import type { BusTarget, DBus } from "../dbus.ts";

/**
 * What the bus of a subject serves. The property `Largest` is 2^64 - 1. `Shout(s)` sends the signal `Heard` with its
 * argument, and `Echo(a(sv))` gives the value of the first variant.
 */
export const CONTRACT_TARGET: BusTarget = { service: "org.example.Echo", path: "/echo", interface: "org.example.Echo" };

interface DBusSubject {
  readonly dbus: DBus;
  readonly signal: AbortSignal;
  /** Ends the connections from the other side. */
  hangUp(): void;
}

const target = CONTRACT_TARGET;

export const dbusContract: readonly ContractCase<DBusSubject>[] = [
  {
    name: "64 bits survive a call and a property",
    async run({ dbus, signal }) {
      const bus = await dbus.connect(signal);
      const value = 2n ** 64n - 1n;
      const args = [[["MemoryMax", { signature: "t", value }]]];
      assert.deepEqual(await bus.call({ ...target, member: "Echo", signature: "a(sv)", args }), [value]);
      assert.equal(await bus.property(target, "Largest"), value);
    },
  },
  {
    name: "a listener hears its signal",
    async run({ dbus, signal }) {
      const bus = await dbus.connect(signal);
      const heard: unknown[] = [];
      await bus.onSignal(target, "Heard", (values) => heard.push(values));
      await bus.onSignal(target, "Other", () => heard.push("other"));
      await bus.call({ ...target, member: "Shout", signature: "s", args: ["hello"] });
      assert.deepEqual(heard, [["hello"]]);
    },
  },
  {
    name: "a refusal has its D-Bus name, and a missing socket its errno",
    async run({ dbus, signal }) {
      const bus = await dbus.connect(signal);
      await assert.rejects(bus.call({ ...target, member: "No" }), { code: "org.freedesktop.DBus.Error.UnknownMethod" });
      await assert.rejects(dbus.connect(signal, "/no/such/socket"), { code: "ENOENT" });
    },
  },
  {
    name: "the end of a connection is told, and fails later calls",
    async run({ dbus, signal, hangUp }) {
      const life = new AbortController();
      const [ours, theirs] = [await dbus.connect(life.signal), await dbus.connect(signal)];
      life.abort();
      await ours.closed;
      hangUp();
      await theirs.closed;
      for (const bus of [ours, theirs]) await assert.rejects(bus.property(target, "Largest"), { code: "ECONNRESET" });
    },
  },
];
