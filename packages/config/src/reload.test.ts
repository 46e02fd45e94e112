import { createWakeup } from "@kubelet-ts/base";
import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { createRecordedEvents } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { createLiveConfig, defaultConfig, loadConfig, type LiveConfigOptions } from "./index.ts";
import { planReload } from "./reload-plan.ts";

const HEADER = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n";

async function setUp(first = "", flags: string[] = [], vet?: LiveConfigOptions["vet"]) {
  const clock = createVirtualClock();
  const [host, events, hangUps] = [createFakeHost({ clock }), createRecordedEvents(), createWakeup(clock)];
  const load = () => loadConfig(["--config=/c.yaml", ...flags], { version: "0.1.0", host });
  host.put("/c.yaml", HEADER + first);
  const loaded = await load();
  if (loaded.kind !== "run") throw new Error(JSON.stringify(loaded));
  const next = (signal: AbortSignal) => hangUps.wait(signal).then(load);
  const live = createLiveConfig({ initial: loaded.config, next, vet, events });
  onTestFinished(start(live).stop);

  /** Gives the events that it led to. */
  async function reload(body: string, header = HEADER) {
    const earlier = events.all.length;
    host.put("/c.yaml", header + body);
    hangUps.wake();
    await clock.advance(0);
    return events.all.slice(earlier).map(({ type, reason, message }) => `${type} ${reason} ${message}`);
  }
  return { live, reload, initial: loaded.config };
}

test("what is safe comes into force, and the rest is named until a restart or until it is taken back", async () => {
  const { live, reload } = await setUp();
  const body = "maxPods: 5\nregistryBurst: 3\nlogging: {verbosity: 4, format: json}";
  const deferred = "Warning ConfigNeedsRestart These changes take effect at the next start: maxPods, logging.format";
  expect(await reload(body)).toEqual([
    "Normal ConfigReloaded Reloaded the configuration; now in force: registryBurst, logging.verbosity",
    deferred,
  ]);
  expect(live.get()).toMatchObject({ maxPods: 110, registryBurst: 3, logging: { verbosity: 4, format: "text" } });
  expect(await reload(body)).toEqual([expect.stringContaining("nothing in force has changed"), deferred]);
  expect(await reload("")).toEqual([expect.stringContaining("now in force: registryBurst, logging.verbosity")]);
  expect(live.get()).toMatchObject({ registryBurst: 10, logging: { verbosity: 0 } });
});

test.each([
  ["a wrong value", "registryBurst: 3\nimageGCHighThresholdPercent: 300", HEADER, "/c.yaml, line 4: imageGCHigh"],
  ["a conflict", "imageGCLowThresholdPercent: 90", HEADER, "must be below"],
  ["broken YAML", "registryBurst: [", HEADER, "/c.yaml, line"],
  ["a file that is still being written", "", "", "apiVersion is missing"],
])("%s is refused as a whole, and the next good file is taken", async (_, body, header, cause) => {
  const { live, reload, initial } = await setUp("registryBurst: 7");
  const [event, ...others] = await reload(body, header);
  expect([event?.startsWith("Warning ConfigRefused"), event, others]).toEqual([
    true,
    expect.stringContaining(cause),
    [],
  ]);
  expect(live.get()).toBe(initial);
  await reload("registryBurst: 3");
  expect(live.get().registryBurst).toBe(3);
});

test("settings that the machine cannot bear are refused before anyone sees them", async () => {
  const { live, reload, initial } = await setUp("", [], () => Promise.reject(new Error("it is too much")));
  expect(await reload("registryBurst: 3")).toEqual([expect.stringMatching(/ConfigRefused .* it is too much$/)]);
  expect(live.get()).toBe(initial);
});

test("a flag still overrides the file", async () => {
  const { live, reload } = await setUp("", ["--registry-burst=20"]);
  await reload("registryBurst: 3");
  expect(live.get().registryBurst).toBe(20);
});

test("under the memory manager, the hard threshold for memory waits for a restart and those for disk do not", async () => {
  const policy = "memoryManagerPolicy: Static\nreservedMemory: [{numaNode: 0, limits: {memory: 100Mi}}]\n";
  const { live, reload, initial } = await setUp(policy);
  expect((await reload(`${policy}evictionHard: {memory.available: 1Gi}`))[1]).toMatch(/next start: evictionHard$/);
  expect(live.get()).toEqual(initial);
  await reload(`${policy}evictionHard: {memory.available: 100Mi, nodefs.available: 1%}`);
  expect(live.get().evictionHard["nodefs.available"]).toBe("1%");
});

test("every change is either in force or named, and never both", () => {
  const keys = ["maxPods", "port", "registryBurst", "containerLogMaxFiles", "containerLogMaxWorkers"] as const;
  const property = fc.property(fc.subarray([...keys]), (changed) => {
    const wanted = { ...defaultConfig(), ...Object.fromEntries(changed.map((key) => [key, 77])) };
    const { config, applied, deferred } = planReload(defaultConfig(), wanted);
    expect([...applied, ...deferred].toSorted()).toEqual(changed.toSorted());
    expect(config).toEqual({ ...defaultConfig(), ...Object.fromEntries(applied.map((key) => [key, 77])) });
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});
