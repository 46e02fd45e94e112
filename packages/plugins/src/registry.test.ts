import { sleep } from "@kubelet-ts/base";
import { createRecordingLogger, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { expect, test } from "vitest";
import { Registration } from "./gen/pluginregistration/v1/registration_pb.ts";
import { implement } from "./grpc.ts";
import { createPluginRegistry } from "./registry.ts";
import { createFakeGrpc, servePlugin } from "./testing/index.ts";

const FOLDER = "/var/lib/kubelet/plugins_registry";

function setUp() {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const grpc = createFakeGrpc({ host, clock });
  const logger = createRecordingLogger();
  const registry = createPluginRegistry({ folder: FOLDER, grpc, host, clock, logger });
  const story: string[] = [];
  const refusals: string[] = [];
  host.now.makeDir(FOLDER);
  registry.handle("CSIPlugin", async ({ name, endpoint }) => {
    if (refusals.length > 0) throw new Error(refusals.shift());
    story.push(`${name} at ${endpoint.replace(FOLDER, "")}`);
    return async () => {
      await sleep(clock, 10, new AbortController().signal);
      story.push(`${name} gone`);
    };
  });
  const serve = (name: string, file = `${name}.sock`, more = {}) =>
    servePlugin(grpc, { socketPath: `${FOLDER}/${file}`, type: "CSIPlugin", name, versions: ["1.0.0"], ...more });
  return { clock, host, grpc, logger, registry, story, refusals, serve };
}

test("finds sockets that were there and that come, in folders too, and then sets no timer", async () => {
  const { clock, host, registry, story, serve } = setUp();
  const early = await serve("early", "early.sock", { endpoint: "/elsewhere.sock" });
  start(registry);
  await clock.advance(0);
  host.now.makeDir(`${FOLDER}/deep`);
  host.put(`${FOLDER}/notes.txt`, "");
  host.now.symlink("loop", `${FOLDER}/loop`);
  await serve("late", "deep/late.sock");
  await serve("hidden", ".hidden.sock");
  await clock.advance(0);

  expect(story).toEqual(["early at /elsewhere.sock", "late at /deep/late.sock"]);
  expect(early.statuses).toEqual([{ registered: true, error: "" }]);
  expect(clock.pendingTimers()).toBe(0);
});

test("a replaced plugin has left before its successor comes", async () => {
  const { clock, registry, story, serve } = setUp();
  start(registry);
  await serve("old", "a.sock");
  await clock.advance(0);
  const successor = await serve("new", "a.sock");
  await clock.advance(10);
  await successor.close();
  await clock.advance(10);

  expect(story).toEqual(["old at /a.sock", "old gone", "new at /a.sock", "new gone"]);
  expect(registry.sockets()).toEqual([]);
});

test("stopping deregisters nobody", async () => {
  const { clock, registry, story, serve } = setUp();
  await serve("a");
  const running = start(registry);
  await clock.advance(0);
  await clock.drive(running.stop());
  await clock.advance(1000);
  expect(story).toEqual(["a at /a.sock"]);
});

test("a refused plugin is told why, and is tried again", async () => {
  const { clock, registry, refusals, serve } = setUp();
  refusals.push("too old");
  const plugin = await serve("a");
  const stranger = await serve("b", "b.sock", { type: "Toaster" });
  start(registry);
  await clock.advance(100);

  expect(plugin.statuses).toEqual([
    { registered: false, error: 'plugin "a" of type "CSIPlugin": too old' },
    { registered: true, error: "" },
  ]);
  expect(stranger.statuses[0]?.error).toContain('"Toaster": no plugins of that type');
});

test("a socket that hangs or is dead is reported, and holds up no other", async () => {
  const { clock, host, grpc, logger, registry, story, serve } = setUp();
  await grpc.listen(`${FOLDER}/a.sock`, () => new Promise(() => {}));
  host.putSpecial(`${FOLDER}/b.sock`, "socket");
  await serve("c");
  start(registry);
  await clock.advance(0);
  expect(story).toEqual(["c at /c.sock"]);

  await clock.advance(10_000);
  expect(logger.lines.join("\n")).toMatch(/Unavailable.*b\.sock[^]*DeadlineExceeded.*a\.sock/);
  expect(registry.sockets().map(({ isRegistered }) => isRegistered)).toEqual([false, false, true]);
});

test("a plugin that cannot be told of its success is deregistered", async () => {
  const { clock, grpc, registry, story } = setUp();
  const deaf = implement(Registration, { getInfo: () => ({ type: "CSIPlugin", name: "deaf" }) });
  await grpc.listen(`${FOLDER}/a.sock`, async () => [deaf]);
  start(registry);
  await clock.advance(10);
  expect(story).toEqual(["deaf at /a.sock", "deaf gone"]);
});

test("a folder that is removed or unreadable for a while is found again", async () => {
  const { clock, host, registry, story, serve } = setUp();
  start(registry);
  await clock.advance(0);
  host.intercept = () => Promise.reject(new Error("EIO"));
  host.now.removeTree(FOLDER);
  await clock.advance(0);
  host.intercept = undefined;
  await clock.advance(1000);
  await serve("a");
  await clock.advance(0);
  expect(story).toEqual(["a at /a.sock"]);
});
