import { gzipSync } from "node:zlib";
import { createVirtualClock } from "@kubelet-ts/base/testing";
import { decodeText, readAll } from "@kubelet-ts/host";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { expect, test } from "vitest";
import { createContainerLogs } from "./index.ts";

const PATH = "/var/log/pods/p/main/0.log";
const record = (content: string) => `2025-01-01T00:00:00Z stdout F ${content}\n`;

test.each([
  ["empty", Buffer.alloc(0)],
  ["cut short", gzipSync(record("lost")).subarray(0, 12)],
  ["full of zeros", Buffer.alloc(100)],
])("a compressed file that is %s hides none of the log's other files", async (_, damaged) => {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  host.put(`${PATH}.20240101-000000.gz`, gzipSync(record("before")));
  host.put(`${PATH}.20240101-000001.gz`, damaged);
  host.put(PATH, record("after"));
  const logs = createContainerLogs({ runtime: { reopenContainerLog: async () => {} }, host, clock });

  for (const query of [{}, { tailLines: 2 }]) {
    const chunks = logs.read({ id: "c", logPath: PATH }, query, new AbortController().signal);
    expect(decodeText(await readAll(chunks, Infinity))).toBe("before\nafter\n");
  }
});
