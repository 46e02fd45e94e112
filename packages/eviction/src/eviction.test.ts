import { sleep } from "@kubelet-ts/base";
import { createRecordingLogger, createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import type { Pod, PodSpec, Verdict } from "@kubelet-ts/kube-model";
import { createRecordedEvents, makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { createEviction, parseThresholds, type ThresholdSettings } from "./index.ts";

const MIB = 2 ** 20;
const asking = (memory: string): Partial<PodSpec> => ({
  containers: [makeContainer("main", { resources: { requests: { memory } } })],
});

/** A node with 1,000 MiB each of memory and disk, all of it used by pods and images. */
function setUp(settings: ThresholdSettings, releaseMs = 2000) {
  const clock = createVirtualClock();
  const events = createRecordedEvents();
  const logger = createRecordingLogger();
  const node = { imagesMib: 0, sampleAgeMs: 0, runtimeIsDown: false, imagesApart: false, podSampleAgeMs: 0 };
  const tenants = new Map<
    string,
    { pod: Pod; memoryMib: number; diskMib: number; processes: number; evicted?: boolean }
  >();
  const evictions: { name: string; atMs: number; verdict: Verdict }[] = [];
  const causes: string[] = [];
  const total = (what: "memoryMib" | "diskMib" | "processes") =>
    [...tenants.values()].reduce((sum, tenant) => sum + tenant[what], 0);
  const left = (usedMib: number) => ({ capacityBytes: 1000 * MIB, availableBytes: (1000 - usedMib) * MIB });
  const atMs = () => clock.nowMs() - node.sampleAgeMs;
  const eviction = createEviction({
    nodeName: "node",
    policy: () => ({
      thresholds: parseThresholds(settings),
      transitionPeriodMs: 60_000,
      maxPodGraceSeconds: 20,
      storageLimits: true,
    }),
    stats: {
      sampleMemory: async () => ({ atMs: atMs(), node: left(total("memoryMib")) }),
      async sampleNode() {
        const nodeFs = { atMs: atMs(), ...left(total("diskMib") + (node.imagesApart ? 0 : node.imagesMib)) };
        const imageFs = node.imagesApart ? { ...nodeFs, capacityBytes: 2000 * MIB } : nodeFs;
        return { nodeFs, imageFs, pids: { capacity: 1000, used: total("processes") } };
      },
      samplePods: async () =>
        [...tenants.values()].map(({ pod, memoryMib, diskMib, processes }) => {
          const used = { atMs: atMs() - node.podSampleAgeMs, usedBytes: diskMib * MIB };
          const storage = { containers: new Map(), volumes: [{ ...used, name: "scratch" }], ephemeral: used };
          return { pod, workingSetBytes: memoryMib * MIB, processes, storage };
        }),
    },
    pods: {
      evictable: () => [...tenants.values()].filter(({ evicted }) => !evicted).map(({ pod }) => pod),
      async evict(uid, verdict) {
        tenants.get(uid)!.evicted = true;
        evictions.push({ name: uid.replace("uid-", ""), atMs: clock.monotonicMs(), verdict });
      },
      released: (uid, signal) => sleep(clock, releaseMs, signal).then(() => void tenants.delete(uid)),
    },
    onEviction: ({ cause }) => void causes.push(cause),
    async reclaimDisk({ images }) {
      if (node.runtimeIsDown) throw new Error("no answer");
      if (images) node.imagesMib = 0;
    },
    events,
    logger,
    host: createFakeHost({ clock }),
    clock,
  });
  const life = new AbortController();
  const fault = eviction.run(life.signal).catch((error: Error) => error.message);
  onTestFinished(() => life.abort());
  const add = (
    name: string,
    use: { memoryMib?: number; diskMib?: number; processes?: number },
    spec: Partial<PodSpec> = {},
  ) => tenants.set(`uid-${name}`, { pod: makePod(name, spec), memoryMib: 0, diskMib: 0, processes: 1, ...use });
  return {
    clock,
    fault,
    logger,
    events,
    node,
    eviction,
    evictions,
    causes,
    add,
    victims: () => evictions.map(({ name }) => name),
  };
}

const HARD_MEMORY = { evictionHard: { "memory.available": "100Mi" } };

test("a memory shortage costs one pod within a second, and it is the one over its request", async () => {
  const { clock, add, evictions, causes, events } = setUp(HARD_MEMORY);
  add("big-but-honest", { memoryMib: 600 }, asking("700Mi"));
  await clock.advance(3333);
  add("greedy", { memoryMib: 350 }, asking("10Mi"));
  await clock.advance(1000);
  expect(evictions).toMatchObject([
    { name: "greedy", verdict: { graceSeconds: 1, condition: { type: "DisruptionTarget" } } },
  ]);
  expect(evictions[0]!.verdict.message).toMatch(
    /^The node was low on resource: memory. Threshold quantity: 100Mi, available: 50Mi/,
  );
  await clock.advance(120_000);
  expect(events.reasons()).toEqual(["EvictionThresholdMet", "Evicted"]);
  expect(causes).toEqual(["memory.available"]);
});

test("priority comes before size, critical pods are spared, and a stuck victim is given 30 seconds", async () => {
  const { clock, add, evictions } = setUp(HARD_MEMORY, Infinity);
  add("critical", { memoryMib: 800 }, { priority: 2_000_000_000 });
  add("important", { memoryMib: 150 }, { priority: 10 });
  add("small", { memoryMib: 1 });
  await clock.advance(300_000);
  expect(evictions.map(({ name }) => name)).toEqual(["small", "important"]);
  expect(Math.floor((evictions[1]!.atMs - evictions[0]!.atMs) / 1000)).toBe(30);
});

test("a soft threshold sets the condition at once, and evicts only if it is met for its whole grace period", async () => {
  const soft = { evictionSoft: { "memory.available": "20%" }, evictionSoftGracePeriod: { "memory.available": "30s" } };
  const { clock, add, eviction, evictions } = setUp(soft);
  for (const memoryMib of [900, 100, 900]) {
    add("spiky", { memoryMib });
    await clock.advance(20_000);
    expect([eviction.pressure.get(), evictions]).toEqual([["MemoryPressure"], []]);
  }
  await clock.advance(12_000);
  expect(evictions).toMatchObject([{ verdict: { graceSeconds: 20 } }]);
  await clock.advance(65_000);
  expect(eviction.pressure.get()).toEqual([]);
});

test("evictions go on until the minimum reclaim is reached", async () => {
  const { clock, add, victims } = setUp({ ...HARD_MEMORY, evictionMinimumReclaim: { "memory.available": "400Mi" } });
  for (const [name, memoryMib] of Object.entries({ a: 330, b: 320, c: 310 })) add(name, { memoryMib });
  await clock.advance(60_000);
  expect(victims()).toEqual(["a", "b"]);
});

test("unused images pay for a full disk before any pod does", async () => {
  const { clock, node, add, victims } = setUp({ evictionHard: { "nodefs.available": "10%" } });
  add("modest", { diskMib: 100 });
  node.imagesMib = 850;
  await clock.advance(20_000);
  expect([node.imagesMib, victims()]).toEqual([0, []]);
  add("hoarder", { diskMib: 850 });
  await clock.advance(60_000);
  expect(victims()).toEqual(["hoarder"]);
});

test("a pod pays for a full disk if images cannot be removed", async () => {
  const { clock, node, add, victims } = setUp({ evictionHard: { "nodefs.available": "10%" } });
  Object.assign(node, { imagesMib: 500, runtimeIsDown: true });
  add("hoarder", { diskMib: 450 });
  await clock.advance(20_000);
  expect(victims()).toEqual(["hoarder"]);
});

test("images on a disk of their own do not pay for the node's", async () => {
  const { clock, node, add, victims } = setUp({ evictionHard: { "nodefs.available": "10%" } });
  Object.assign(node, { imagesMib: 500, imagesApart: true });
  add("hoarder", { diskMib: 950 });
  await clock.advance(20_000);
  expect([node.imagesMib, victims()]).toEqual([500, ["hoarder"]]);
});

test.each(["50%", "2Gi"])("a containerfs threshold of %s gets one warning, and has no effect", async (amount) => {
  const { clock, add, eviction, logger, victims } = setUp({ evictionHard: { "containerfs.available": amount } });
  add("large", { diskMib: 900 });
  await clock.advance(60_000);
  expect([eviction.pressure.get(), victims()]).toEqual([[], []]);
  expect(logger.lines).toEqual([expect.stringContaining("containerfs.available")]);
});

test("the pod with the most processes pays for process ids", async () => {
  const { clock, add, eviction, victims } = setUp({ evictionHard: { "pid.available": "100" } });
  add("large", { memoryMib: 900, processes: 50 });
  add("forker", { processes: 900 });
  await clock.advance(20_000);
  expect([eviction.pressure.get(), victims()]).toEqual([["PIDPressure"], ["forker"]]);
});

test.each([
  [{ evictionHard: { "imagefs.available": "1Gi" } }, "evictionHard: imagefs.available is 1Gi", "1000Mi"],
  [{ evictionHard: { "pid.available": "1001" } }, "evictionHard: pid.available is 1001", "1k"],
  [
    { evictionSoft: { "memory.available": "2Gi" }, evictionSoftGracePeriod: { "memory.available": "1s" } },
    "evictionSoft: memory.available is 2Gi",
    "1000Mi",
  ],
  [
    { ...HARD_MEMORY, evictionMinimumReclaim: { "memory.available": "901Mi" } },
    "evictionHard: memory.available is 100Mi plus evictionMinimumReclaim 901Mi",
    "1000Mi",
  ],
])("%j exceeds the machine, and stops the service before it evicts", async (settings, claim, capacity) => {
  const { clock, add, fault, victims } = setUp(settings);
  add("modest", { memoryMib: 1, diskMib: 1 });
  expect(await clock.drive(fault, 1)).toBe(`${claim}, which is more than the machine's ${capacity}`);
  expect(victims()).toEqual([]);
});

test("a pod's stale storage figures make it no victim", async () => {
  const { clock, node, add, victims } = setUp({ evictionHard: { "nodefs.available": "10%" } });
  node.podSampleAgeMs = 60_000;
  add("once-large", { diskMib: 999 }, { volumes: [{ name: "scratch", emptyDir: { sizeLimit: "5Mi" } }] });
  await clock.advance(60_000);
  expect(victims()).toEqual([]);
});

test("stale figures evict nobody", async () => {
  const { clock, node, add, victims } = setUp({
    evictionHard: { "memory.available": "100Mi", "nodefs.available": "10%" },
  });
  node.sampleAgeMs = 60_000;
  add("greedy", { memoryMib: 999, diskMib: 999 });
  await clock.advance(60_000);
  expect(victims()).toEqual([]);
});

test.each([
  [
    { volumes: [{ name: "scratch", emptyDir: { sizeLimit: "5Mi" } }] },
    'Usage of EmptyDir volume "scratch" exceeds the limit "5Mi". ',
  ],
  [
    { containers: [makeContainer("main", { resources: { limits: { "ephemeral-storage": "5Mi" } } })] },
    "Pod ephemeral local storage usage exceeds the total limit of containers 5Mi. ",
  ],
])("a pod over its own storage limit is evicted, as no disruption", async (spec, message) => {
  const { clock, add, evictions } = setUp({});
  add("within", { diskMib: 5 }, spec);
  add("over", { diskMib: 6 }, spec);
  await clock.advance(60_000);
  expect(evictions.map(({ name, verdict }) => [name, verdict])).toEqual([
    ["over", { reason: "Evicted", message, graceSeconds: 1 }],
  ]);
});

test("under memory pressure only a pod with no request and no toleration is refused", async () => {
  const { clock, add, eviction } = setUp(HARD_MEMORY);
  add("critical", { memoryMib: 950 }, { priority: 2_000_000_000 });
  await clock.advance(1000);
  const verdicts = [{}, asking("1Mi"), { tolerations: [{ operator: "Exists" }] }].map((spec) =>
    eviction.admit(makePod("p", spec), []),
  );
  expect(verdicts).toEqual([
    { reason: "Evicted", message: "The node had condition: [MemoryPressure]. " },
    undefined,
    undefined,
  ]);
});

test("the headroom is told for each threshold whose signal can be read, in the signal's units", async () => {
  const { eviction, add } = setUp({
    evictionHard: { "memory.available": "100Mi", "pid.available": "10%", "nodefs.inodesFree": "5%" },
    evictionSoft: { "memory.available": "30%" },
    evictionSoftGracePeriod: { "memory.available": "1m" },
  });
  add("p", { memoryMib: 250, processes: 7 });
  const memory = { signal: "memory.available", resource: "memory", capacity: 1000 * MIB, available: 750 * MIB };
  expect(await eviction.headroom(new AbortController().signal)).toEqual([
    { ...memory, threshold: 100 * MIB },
    { ...memory, threshold: 300 * MIB, graceMs: 60_000 },
    { signal: "pid.available", resource: "pids", capacity: 1000, available: 993, threshold: 100 },
  ]);
});
