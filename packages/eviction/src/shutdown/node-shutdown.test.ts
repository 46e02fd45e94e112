import { sleep, untilAborted } from "@kubelet-ts/base";
import { createRecordingLogger, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeDBus, createFakeHost } from "@kubelet-ts/host/testing";
import { createRecordedEvents, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { createNodeShutdown, criticalLast, type ShutdownTimes } from "./index.ts";
import { LOGIND, SYSTEMD } from "./logind.ts";

const OVERRIDE = "/etc/systemd/logind.conf.d/99-kubelet.conf";
const STATE = "/var/lib/kubelet/graceful_node_shutdown_state";

/** Ordinary pods get 20 s and critical ones 10 s. `web` takes `webMs` to end, and `dns`, which is critical, 2 s. */
function setUp(webMs = 3000) {
  const clock = createVirtualClock();
  const [host, dbus] = [createFakeHost({ clock }), createFakeDBus()];
  const [events, logger] = [createRecordedEvents(), createRecordingLogger()];
  const logind = { InhibitDelayMaxUSec: 5_000_000n, PreparingForShutdown: false };
  const machine = { locks: 0, reloads: true };
  const story: string[] = [];
  const times: ShutdownTimes[] = [];
  let warnedAtMs = 0;
  const tell = (what: string) => void story.push(`${(clock.monotonicMs() - warnedAtMs) / 1000} ${what}`);

  host.now.makeDir("/var/lib/kubelet");
  dbus.serve(LOGIND, { properties: logind });
  const reload = () => (logind.InhibitDelayMaxUSec = BigInt(host.now.readText(OVERRIDE).split("=")[1]!) * 1_000_000n);
  dbus.serve(SYSTEMD, { methods: { KillUnit: () => [machine.reloads && clock.after(250, reload)] } });
  host.commands.set("setpriv", async (_args, _options, signal) => {
    machine.locks++;
    await untilAborted(signal);
    machine.locks--;
    tell("unlocked");
    return {};
  });

  const shutdown = createNodeShutdown({
    ...{ nodeName: "node", host, dbus, clock, events, logger },
    periods: criticalLast(30_000, 10_000),
    onTimes: (each) => void times.push(each),
    pods: {
      unreleased: () => [makePod("dns", { priority: 2e9 }, { uid: "dns" }), makePod("web", {}, { uid: "web" })],
      evict: async (uid, { graceSeconds }) => tell(`${uid} gets ${graceSeconds}`),
      released: (uid, signal) => sleep(clock, uid === "web" ? webMs : 2000, signal),
    },
  });
  return {
    ...{ clock, host, dbus, events, logger, logind, machine, story, times, shutdown },
    async start() {
      onTestFinished(start(shutdown).stop);
      await clock.advance(10_000);
    },
    async announce(begun: boolean, thenMs = 60_000) {
      if (begun) warnedAtMs = clock.monotonicMs();
      logind.PreparingForShutdown = begun;
      dbus.emit(LOGIND, "PrepareForShutdown", [begun]);
      await clock.advance(thenMs);
    },
  };
}

test("the machine waits for ordinary pods, then for critical ones, and no longer than they need", async () => {
  const node = setUp();
  await node.start();
  expect([node.machine.locks, node.shutdown.admit()]).toEqual([1, undefined]);
  await node.announce(true);
  expect(node.story).toEqual(["0 web gets 20", "3 dns gets 10", "5 unlocked"]);
  expect([node.machine.locks, node.shutdown.admit()?.reason]).toEqual([0, "NodeShutdown"]);
});

test("a pod that never ends uses up its own period, and none of the next", async () => {
  const node = setUp(Infinity);
  await node.start();
  await node.announce(true);
  expect(node.story).toEqual(["0 web gets 20", "20 dns gets 10", "22 unlocked"]);
});

test("a shutdown that is called off spares the later pods, and the next one is held back again", async () => {
  const node = setUp();
  await node.start();
  await node.announce(true, 1000);
  await node.announce(false);
  expect(node.story.splice(0)).toEqual(["0 web gets 20", "1 unlocked"]);
  expect([node.machine.locks, node.shutdown.admit()]).toEqual([1, undefined]);
  await node.announce(true);
  expect(node.story.at(-1)).toBe("5 unlocked");
  expect(node.events.all.map(({ message }) => message.split(" ").at(-1))).toEqual(["event", "cancellation", "event"]);
});

test("logind's limit is raised to the whole period, and never lowered", async () => {
  const [low, high] = [setUp(), setUp()];
  high.logind.InhibitDelayMaxUSec = 90_000_000n;
  await Promise.all([low.start(), high.start()]);
  expect([low, high].map(({ logind }) => logind.InhibitDelayMaxUSec)).toEqual([30_000_000n, 90_000_000n]);
  expect([high.host.now.stat(OVERRIDE), low.logger.lines]).toEqual([undefined, []]);
});

test("a limit that cannot be raised is named, and pods still get what time there is", async () => {
  const node = setUp();
  node.machine.reloads = false;
  await node.start();
  expect(node.logger.lines).toEqual([expect.stringContaining("InhibitDelayMaxSec is 5, not 30")]);
  await node.announce(true);
  expect(node.story[0]).toBe("0 web gets 20");
});

test("a shutdown that began while the bus was away is found when it is back", async () => {
  const node = setUp();
  await node.start();
  node.dbus.listening = false;
  node.dbus.hangUp();
  await node.announce(true, 10_000);
  expect(node.logger.lines).toEqual([expect.stringContaining("Cannot hear of a shutdown")]);
  node.dbus.listening = true;
  await node.clock.advance(20_000);
  expect([node.story.length, node.machine.locks, node.dbus.openConnections()]).toEqual([3, 0, 1]);
});

test("a lock that is refused is asked for again, and the reason is logged once", async () => {
  const node = setUp();
  const grant = node.host.commands.get("setpriv")!;
  node.host.commands.set("setpriv", () => ({ exitCode: 1, stderr: "Failed to inhibit: Access denied\n" }));
  await node.start();
  expect(node.logger.lines).toEqual([expect.stringContaining("Access denied")]);
  node.host.commands.set("setpriv", grant);
  await node.clock.advance(60_000);
  expect(node.machine.locks).toBe(1);
});

test("the times of a shutdown are read back after the boot", async () => {
  const [before, after] = [setUp(), setUp()];
  await before.start();
  const startMs = before.clock.nowMs();
  await before.announce(true);
  expect(before.times).toEqual([{}, { startMs }, { startMs, endMs: startMs + 5000 }]);
  after.host.put(STATE, before.host.now.readText(STATE));
  await after.start();
  expect(after.times).toEqual([{ startMs, endMs: startMs + 5000 }]);
});

test.each([
  ['{"startTime":"1970-01-01T01:00:02.5+01:00","endTime":"0001-01-01T00:00:00Z"}', { startMs: 2500 }],
  ['{"startTi', {}],
  ["null", {}],
])("the saved state %s gives %o", async (text, times) => {
  const node = setUp();
  node.host.put(STATE, text);
  await node.start();
  expect([node.times, node.machine.locks]).toEqual([[times], 1]);
});

test("a disk that cannot be written to does not keep pods from ending", async () => {
  const node = setUp();
  await node.start();
  node.host.intercept = () => Promise.reject(new Error("no space left on device"));
  await node.announce(true);
  expect(node.story.at(-1)).toBe("5 unlocked");
});
