import { createRecordingLogger, createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { expect, test } from "vitest";
import { makeStandardFolders } from "./index.ts";

const layout = { rootDir: "/root", podLogsDir: "/log/pods", containerLogLinksDir: "/log/containers" };

test("a new node gets the folders that drivers and shippers mount", async () => {
  const host = createFakeHost({ clock: createVirtualClock() });
  await makeStandardFolders({ layout, host });
  const modeOf = async (path: string) => ((await host.files.stat(path))?.mode ?? 0) & 0o777;
  const paths = ["/root/pods", "/root/plugins", "/root/checkpoints", "/log/pods", "/log/containers"];
  expect(await Promise.all(paths.map(modeOf))).toEqual([0o750, 0o750, 0o700, 0o750, 0o755]);
});

test("a folder that cannot be made is named, and the others are made", async () => {
  const [host, logger] = [createFakeHost({ clock: createVirtualClock() }), createRecordingLogger()];
  host.put("/root/plugins", "a file");
  await makeStandardFolders({ layout, host, logger });
  expect(logger.lines).toEqual([expect.stringContaining('path="/root/plugins"')]);
  expect(await host.files.stat("/log/containers")).toBeDefined();
});
