import { test } from "vitest";
import type { BusVariant } from "../dbus.ts";
import { CONTRACT_TARGET, dbusContract } from "./dbus-contract.ts";
import { createFakeDBus } from "./fake-dbus.ts";

for (const rule of dbusContract) {
  test(rule.name, () => {
    const dbus = createFakeDBus();
    dbus.serve(CONTRACT_TARGET, {
      properties: { Largest: 2n ** 64n - 1n },
      methods: {
        Echo: ([[[, variant]]]: [[[string, BusVariant]]]) => [variant.value],
        Shout(args: [string]) {
          dbus.emit(CONTRACT_TARGET, "Heard", args);
          return [];
        },
      },
    });
    return rule.run({ dbus, signal: new AbortController().signal, hangUp: dbus.hangUp });
  });
}
