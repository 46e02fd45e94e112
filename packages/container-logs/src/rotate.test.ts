import { createLimiter } from "@kubelet-ts/base";
import { createVirtualClock } from "@kubelet-ts/base/testing";
import type { Files } from "@kubelet-ts/host";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { expect, test } from "vitest";
import { rotate } from "./rotate.ts";
import { inlineGzip } from "./testing/index.ts";

test("a compressed log is on the disk before the plain one goes, so that a power cut loses neither", async () => {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const [logPath, older] = ["/logs/0.log", "/logs/0.log.20240101-000000"];
  for (const path of [logPath, older]) host.put(path, "line\n");
  const calls: string[] = [];
  const files: Files = {
    ...host.files,
    write: (path, data, options) => (
      calls.push(`write durable=${options?.durable}`),
      host.files.write(path, data, options)
    ),
    remove: (path) => (calls.push(`remove ${path}`), host.files.remove(path)),
  };
  const compressions = createLimiter({ slots: 1, maxHoldMs: 1000, clock });
  const { signal } = new AbortController();
  await rotate({ files, clock, gzip: inlineGzip, logPath, maxFiles: 5, compressions, reopen: async () => {}, signal });
  expect(calls.slice(0, 2)).toEqual(["write durable=true", `remove ${older}`]);
  expect(host.now.stat(`${older}.gz`)).toBeDefined();
});
