import { createRecordingLogger, createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { createLayout } from "@kubelet-ts/kube-model";
import { expect, test } from "vitest";
import { cpuChecksum } from "../cpu/checkpoint.ts";
import { memoryChecksum } from "../memory/checkpoint.ts";
import { createCheckpointFile } from "./checkpoint-file.ts";
import { markUnmanaged, UNMANAGED } from "./unmanaged.ts";

const PATH = "/var/lib/kubelet/cpu_manager_state";

function setUp() {
  const host = createFakeHost({ clock: createVirtualClock() });
  const logger = createRecordingLogger();
  const writes: string[] = [];
  host.intercept = (operation, path) => {
    if (operation === "writeAtomic") writes.push(path);
  };
  return { host, logger, writes, file: createCheckpointFile(PATH, host.files, logger), layout: createLayout() };
}

test("the checksums are the Go kubelet's", () => {
  expect([cpuChecksum(UNMANAGED.cpu), memoryChecksum(UNMANAGED.memory)]).toEqual([1353318690, 4236770233]);
});

test("a burst of saves shares one write, and a failed write is made up for", async () => {
  const { host, file, writes } = setUp();
  await Promise.all([1, 2, 3].map((n) => file.save({ n })));
  await file.save({ n: 3 });
  expect([writes.length, host.now.readText(PATH)]).toEqual([1, '{"n":3}']);
  host.intercept = () => Promise.reject(new Error("disk full"));
  await expect(file.save({ n: 4 })).rejects.toThrow("disk full");
  host.intercept = undefined;
  await file.save({ n: 4 });
  expect(await file.load((json) => json)).toEqual({ kind: "loaded", state: { n: 4 } });
});

test.for([
  "",
  '{"policyName":"sta',
  "null",
  '{"policyName":"static","checksum":1}',
  '{"policyName":"none","checksum":1353318690,"entries":{"a":{}}}',
])("%j is set aside with a warning, and replaced", async (text) => {
  const node = setUp();
  node.host.put(PATH, text);
  await markUnmanaged("cpu", node);
  expect(node.host.now.readText(`${PATH}.set-aside`)).toBe(text);
  expect(JSON.parse(node.host.now.readText(PATH))).toEqual(UNMANAGED.cpu);
  expect(node.logger.lines).toEqual([expect.stringContaining("Set aside a checkpoint")]);
});

test("a checkpoint that is right is not written again", async () => {
  const node = setUp();
  await markUnmanaged("memory", node);
  await markUnmanaged("memory", node);
  expect([node.writes.length, node.logger.lines]).toEqual([1, []]);
});

test("a torn checkpoint on a read-only disk is ignored with a warning", async () => {
  const { host, file, logger } = setUp();
  host.put(PATH, '{"policyName":"sta');
  host.intercept = (operation) => (operation === "rename" ? Promise.reject(new Error("read-only")) : undefined);
  expect(await file.load((json) => json)).toEqual({ kind: "set-aside" });
  expect(logger.lines).toEqual([expect.stringContaining("neither used nor moved")]);
});
