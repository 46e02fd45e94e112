import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { memoryFiles } from "./memory.ts";

const GIB = 2n ** 30n;
const settings = { swapBytes: 2n * GIB, memoryQos: { throttlingFactor: 0.9, nodeBytes: 7n * GIB, pageSize: 4096 } };

function filesOf(request?: string, limit?: string, { priority = 0, cgroupVersion = 2 as 1 | 2 } = {}) {
  const [requests, limits] = [request, limit].map((memory): Record<string, string> => (memory ? { memory } : {}));
  const main = makeContainer("main", { resources: { requests, limits } });
  const kernel = { cgroupVersion, limitsSwap: true, selinux: false, thermalThrottlePaths: [] };
  return memoryFiles(makePod("p", { containers: [main], priority }), main, { kernel, settings }, 8n * GIB);
}

test.each([
  ["1Gi", "2Gi", "268435456", "1073741824", "2040107008"],
  ["1Gi", undefined, "268435456", "1073741824", "6871945216"],
  ["1Gi", "1Gi", "0", "1073741824", "max"],
  ["9Gi", undefined, "0", "9663676416", "max"],
  [undefined, undefined, "0", "0", "max"],
])("a request of %s with a limit of %s gets %s of swap", (request, limit, swap, min, high) => {
  expect(filesOf(request, limit)).toEqual({ "memory.swap.max": swap, "memory.min": min, "memory.high": high });
});

test("a critical pod never swaps", () => {
  expect(filesOf("1Gi", "2Gi", { priority: 2e9 })["memory.swap.max"]).toBe("0");
});

test("cgroup v1 has none of these files", () => {
  expect(filesOf("1Gi", "2Gi", { cgroupVersion: 1 })).toEqual({});
});
