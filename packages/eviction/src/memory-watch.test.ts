import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { createEviction, parseThresholds } from "./index.ts";

const GIB = 2 ** 30;

/** One pod, in a cgroup of all pods that must keep one GiB of its limit free. */
async function setUp(cgroupVersion: 1 | 2, limitGib: number, refusesMarks = false) {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock, cgroupVersion });
  const pod = makePod("p");
  const state = { workingSetBytes: 0, looks: 0, evicted: false };
  // On v2, a plain folder in place of the fake's cgroup filesystem, so that any file can be put there.
  if (cgroupVersion === 2) host.now.mounts.unmount("/sys/fs/cgroup");
  else host.now.makeDir("/sys/fs/cgroup/memory/kubepods");
  const events = "/sys/fs/cgroup/kubepods/memory.events.local";
  if (cgroupVersion === 2) host.put(events, "max 0\n");
  if (refusesMarks) host.kernel.watchMemoryUsage = () => Promise.reject(new Error("EOPNOTSUPP"));
  const thresholds = parseThresholds({ evictionHard: { "allocatableMemory.available": "1Gi" } });
  const eviction = createEviction({
    nodeName: "node",
    policy: () => ({ thresholds, transitionPeriodMs: 0, maxPodGraceSeconds: 0, storageLimits: false }),
    podsCgroup: () => "/kubepods",
    pods: {
      evictable: () => (state.evicted ? [] : [pod]),
      evict: async () => void (state.evicted = true),
      released: async () => {},
    },
    stats: {
      async sampleMemory() {
        state.looks++;
        const pods = { capacityBytes: limitGib * GIB, availableBytes: limitGib * GIB - state.workingSetBytes };
        return { atMs: clock.nowMs(), pods };
      },
      sampleNode: async () => ({}),
      samplePods: async () => [{ pod, workingSetBytes: state.workingSetBytes }],
    },
    host,
    clock,
  });
  onTestFinished(start(eviction).stop);
  await clock.advance(61_234);
  return {
    use(workingSetGib: number, cacheGib = 0) {
      state.workingSetBytes = workingSetGib * GIB;
      const usageGib = workingSetGib + cacheGib;
      if (cgroupVersion === 1) host.put("/sys/fs/cgroup/memory/kubepods/memory.usage_in_bytes", `${usageGib * GIB}\n`);
      else if (usageGib >= limitGib) host.put(events, "max 1\n");
    },
    async looksInAMinute() {
      const before = state.looks;
      await clock.advance(60_000);
      return state.looks - before;
    },
    async isEvictedWithin(ms: number) {
      await clock.advance(ms);
      return state.evicted;
    },
  };
}

test("on v1, a node with little headroom is hardly polled, and yet a crossing is acted on at once", async () => {
  const node = await setUp(1, 2);
  node.use(0.75);
  expect(await node.looksInAMinute()).toBe(6);
  node.use(1.25);
  expect(await node.isEvictedWithin(0)).toBe(true);
});

test("page cache past the mark evicts nobody, and polls catch the working set that grows beneath it", async () => {
  const node = await setUp(1, 2);
  node.use(0.5, 1.5);
  expect(await node.isEvictedWithin(60_000)).toBe(false);
  node.use(1.25, 0.75);
  expect(await node.isEvictedWithin(250)).toBe(true);
});

test("once the cache has gone, the kernel takes over again", async () => {
  const node = await setUp(1, 2);
  node.use(0.5, 1.5);
  expect(await node.looksInAMinute()).toBeGreaterThan(200);
  node.use(0.5);
  expect(await node.looksInAMinute()).toBeLessThan(10);
  node.use(1.25);
  expect(await node.isEvictedWithin(250)).toBe(true);
});

test("a kernel that takes no marks is polled", async () => {
  const node = await setUp(1, 2, true);
  node.use(1.25);
  expect(await node.isEvictedWithin(500)).toBe(true);
});

test("on v2, a roomy node is hardly polled, and a leap to the limit is acted on at once", async () => {
  const node = await setUp(2, 64);
  expect(await node.looksInAMinute()).toBe(6);
  node.use(64);
  expect(await node.isEvictedWithin(0)).toBe(true);
});
