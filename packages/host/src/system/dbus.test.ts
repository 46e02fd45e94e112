import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { Message, sessionBus, Variant } from "@jellybrick/dbus-next";
import { describe, onTestFinished, test, vi } from "vitest";
import { CONTRACT_TARGET, dbusContract } from "../testing/dbus-contract.ts";
import { systemDBus } from "./dbus.ts";

async function serveContract(busAddress: string) {
  const bus = sessionBus({ busAddress });
  bus.addMethodHandler((call) => {
    const reply = (signature = "", ...values: unknown[]) => {
      bus.send(Message.newMethodReturn(call, signature, values));
      return true;
    };
    if (call.member === "Get") return reply("v", new Variant("t", 2n ** 64n - 1n));
    if (call.member === "Echo") return reply("v", (call.body as [[[string, Variant]]])[0][0][1]);
    if (call.member !== "Shout") return false;
    bus.send(Message.newSignal(CONTRACT_TARGET.path, CONTRACT_TARGET.interface, "Heard", "s", call.body));
    return reply();
  });
  await bus.requestName(CONTRACT_TARGET.service);
  onTestFinished(() => bus.disconnect());
}

describe.skipIf(spawnSync("dbus-daemon", ["--version"]).error)("a bus of its own", () => {
  for (const rule of dbusContract) {
    test(rule.name, async () => {
      const folder = mkdtempSync(`${tmpdir()}/dbus-`);
      const address = `unix:path=${folder}/bus`;
      const daemon = spawn("dbus-daemon", ["--session", "--print-address", `--address=${address}`]);
      const life = new AbortController();
      onTestFinished(() => {
        life.abort();
        daemon.kill();
        vi.unstubAllEnvs();
        rmSync(folder, { recursive: true, force: true });
      });
      await once(daemon.stdout, "data");
      await serveContract(address);
      vi.stubEnv("DBUS_SYSTEM_BUS_ADDRESS", address);
      await rule.run({ dbus: systemDBus, signal: life.signal, hangUp: () => void daemon.kill() });
    });
  }
});
