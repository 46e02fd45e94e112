import { sleep } from "@kubelet-ts/base";
import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { systemNetwork } from "@kubelet-ts/host";
import { createFakeNetwork } from "@kubelet-ts/host/testing";
import type { Container, PodStatus, Probe } from "@kubelet-ts/kube-model";
import {
  createRecordedEvents,
  makeContainer,
  makeObservedContainer,
  makeObservedSandbox,
  makePod,
} from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { createProber, type ProbeReport } from "./prober.ts";

const command = (name: string, fields: Probe = {}): Probe => ({ exec: { command: [name] }, ...fields });
const wasReady = (containerID = "fake://main-0"): PodStatus => ({
  containerStatuses: [
    { name: "main", containerID, ready: true, started: true, image: "", imageID: "", restartCount: 0 },
  ],
});

/** A command passes while its name is in `passing`. */
function setUp(fields: Partial<Container>, { early = true, ageMs = 0, execMs = 0, hostNetwork = false } = {}) {
  const clock = createVirtualClock();
  const network = createFakeNetwork({ clock });
  const events = createRecordedEvents();
  const passing = new Set<string>();
  const tries: Record<string, number[]> = { live: [], ready: [], start: [] };
  const reports: ProbeReport[] = [];
  const wakes: number[] = [];
  const prober = createProber({
    clock,
    network,
    events,
    nodeIps: () => ["192.0.2.10"],
    earlyProbes: () => early,
    onProbe: (report) => reports.push(report),
    async exec(_, [name], __, signal) {
      tries[name!]?.push(clock.monotonicMs());
      if (execMs > 0) await sleep(clock, execMs, signal);
      if (name === "broken") throw new Error("no runtime");
      return { exitCode: passing.has(name!) ? 0 : 1, output: "no" };
    },
  });
  prober.onResult(() => wakes.push(clock.monotonicMs()));
  const service = start(prober);
  onTestFinished(service.stop);
  const pod = makePod("web", { hostNetwork, containers: [makeContainer("main", fields)] });
  let instance = makeObservedContainer("main", { startedAtMs: clock.nowMs() - ageMs });
  const verdict = (reported?: PodStatus) =>
    prober.track(pod, { sandboxes: [makeObservedSandbox()], containers: [instance] }, reported).get(instance.id);
  const replace = (changes: Parameters<typeof makeObservedContainer>[1]) => {
    instance = makeObservedContainer("main", { startedAtMs: clock.nowMs(), ...changes });
  };
  return { clock, network, events, passing, tries, reports, wakes, prober, service, verdict, replace };
}

test("a container without probes is started and ready at once, and costs no timer", async () => {
  const { verdict, clock } = setUp({});
  expect(verdict()).toEqual({ started: true, ready: true });
  await clock.advance(0);
  expect(clock.pendingTimers()).toBe(0);
});

test("liveness fails after its threshold of failures in a row, and then stops until a new instance runs", async () => {
  const { verdict, clock, passing, tries, events, wakes, replace } = setUp({ livenessProbe: command("live") });
  verdict();
  await clock.advance(25_000);
  passing.add("live");
  await clock.advance(10_000);
  passing.clear();
  await clock.advance(100_000);
  expect(tries.live).toEqual([10_000, 20_000, 30_000, 40_000, 50_000, 60_000]);
  expect([verdict()?.failed, wakes]).toEqual(["liveness", [60_000]]);
  const about = { fieldPath: "spec.containers{main}" };
  expect(events.all[0]).toMatchObject({
    about,
    type: "Warning",
    reason: "Unhealthy",
    message: "Liveness probe failed: no",
  });
  replace({ restartCount: 1 });
  expect(verdict()).toEqual({ started: true, ready: true });
});

test("readiness follows both thresholds, and wakes the pod only on a change", async () => {
  const readinessProbe = command("ready", { periodSeconds: 1, successThreshold: 2, failureThreshold: 2 });
  const { verdict, clock, passing, wakes } = setUp({ readinessProbe }, { early: false });
  passing.add("ready");
  expect(verdict()?.ready).toBe(false);
  await clock.advance(5500);
  expect(verdict()?.ready).toBe(true);
  passing.clear();
  await clock.advance(5000);
  expect([verdict(), wakes]).toEqual([{ started: true, ready: false }, [2000, 7000]]);
});

test("the other probes wait for the startup probe, which ends once it passes", async () => {
  const probes = { startupProbe: command("start"), livenessProbe: command("live"), readinessProbe: command("ready") };
  const { verdict, clock, passing, tries } = setUp(probes);
  passing.add("live").add("ready");
  verdict();
  await clock.advance(14_500);
  expect([verdict(), tries.live, tries.ready]).toEqual([{ started: false, ready: false }, [], []]);
  passing.add("start");
  await clock.advance(10_000);
  expect([tries.start!.at(-1), tries.ready, tries.live]).toEqual([15_000, [15_000], [20_000]]);
  expect(verdict()).toEqual({ started: true, ready: true });
});

test("early tries never count as failures or make events", async () => {
  const { verdict, clock, tries, events, wakes, reports } = setUp({ startupProbe: command("start") });
  verdict();
  await clock.advance(60_000);
  expect(tries.start!.length).toBeGreaterThan(20);
  expect([verdict()?.failed, wakes, events.all.length]).toEqual(["startup", [30_000], 3]);
  expect(reports.map(({ type, result }) => `${type} ${result}`)).toEqual(Array(3).fill("startup failed"));
});

test.each([
  [true, 200, 250],
  [true, 12_000, 13_000],
  [false, 12_000, 61_000],
])("with early tries %s, a port that opens after %i ms is ready by %i ms", async (early, opensMs, readyMs) => {
  const { verdict, clock, network } = setUp(
    { readinessProbe: { tcpSocket: { port: 80 }, periodSeconds: 60 } },
    { early },
  );
  verdict();
  await clock.advance(opensMs);
  network.listen({ host: "10.0.0.2", port: 80 }, () => {});
  await clock.advance(readyMs - opensMs - 1000 * Number(!early));
  expect(verdict()?.ready).toBe(early);
  await clock.advance(1000);
  expect(verdict()?.ready).toBe(true);
});

test("an early try supplies only the first success, and none comes after it", async () => {
  const { verdict, clock, passing, tries, wakes } = setUp({
    readinessProbe: command("ready", { successThreshold: 3 }),
  });
  passing.add("ready");
  verdict();
  await clock.advance(25_000);
  passing.clear();
  await clock.advance(40_000);
  expect(tries.ready).toEqual([0, 10_000, 20_000, 30_000, 40_000, 50_000, 60_000]);
  expect(wakes).toEqual([20_000, 50_000]);
});

test("commands honour the initial delay, never overlap, and come at most once a second", async () => {
  const settings = fc.record({ initialDelaySeconds: fc.nat(5), periodSeconds: fc.integer({ min: 1, max: 7 }) });
  await fc.assert(
    fc.asyncProperty(settings, fc.nat(3000), fc.nat(3000), async (fields, execMs, ageMs) => {
      const { verdict, clock, tries } = setUp({ readinessProbe: command("ready", fields) }, { execMs, ageMs });
      verdict();
      await clock.advance(20_000);
      const times = tries.ready!;
      expect(times[0]).toBeGreaterThanOrEqual(fields.initialDelaySeconds * 1000 - ageMs);
      for (const [index, time] of times.slice(1).entries()) {
        expect(time - times[index]!).toBeGreaterThanOrEqual(Math.max(1000, execMs));
      }
    }),
  );
});

test("an error makes an event and kills nothing", async () => {
  const { verdict, clock, events } = setUp({ livenessProbe: command("broken", { failureThreshold: 1 }) });
  verdict();
  await clock.advance(60_000);
  expect(verdict()?.failed).toBeUndefined();
  expect(events.all[0]?.message).toBe("Liveness probe errored and resulted in unknown state: no runtime");
});

test("an adopted container stays ready until its own probe fails, whatever a stale status says", async () => {
  const probes = { startupProbe: command("start"), readinessProbe: command("ready") };
  const { verdict, clock, tries } = setUp(probes, { ageMs: 3_604_000 });
  expect(verdict(wasReady())).toEqual({ started: true, ready: true });
  await clock.advance(30_000);
  expect([tries.start, tries.ready]).toEqual([[], [6000, 16_000, 26_000]]);
  expect(verdict(wasReady())).toEqual({ started: true, ready: false });
});

test("a status counts if it arrives late, but only for the same instance", async () => {
  const { verdict, clock, tries } = setUp({ startupProbe: command("start") }, { ageMs: 60_000 });
  expect(verdict(wasReady("fake://earlier"))?.started).toBe(false);
  await clock.advance(500);
  expect(verdict(wasReady())).toEqual({ started: true, ready: true });
  await clock.advance(60_000);
  expect(tries.start).toEqual([0]);
});

test("a stopping pod keeps only its readiness probe", async () => {
  const { verdict, clock, passing, tries, prober } = setUp({
    livenessProbe: command("live"),
    readinessProbe: command("ready"),
  });
  passing.add("ready");
  verdict();
  await clock.advance(0);
  prober.stopKillingProbes("uid-web");
  expect(verdict()?.ready).toBe(true);
  passing.clear();
  await clock.advance(60_000);
  expect([verdict(), tries.live]).toEqual([{ started: true, ready: false }, []]);
});

test.each(["exit", "forget", "shutdown"])(
  "after %s, a try in flight is dropped and no timer is left",
  async (ending) => {
    const { verdict, clock, events, prober, service, replace } = setUp(
      { livenessProbe: command("live") },
      { execMs: 900 },
    );
    verdict();
    await clock.advance(10_100);
    if (ending === "forget") prober.forget("uid-web");
    if (ending === "shutdown") await service.stop();
    if (ending === "exit") {
      replace({ state: "exited" });
      expect(verdict()).toBeUndefined();
    }
    await clock.advance(0);
    expect([clock.pendingTimers(), events.all]).toEqual([0, []]);
  },
);

test("a pod on the host network is probed at the node's address", async () => {
  const { verdict, clock, network } = setUp({ readinessProbe: { tcpSocket: { port: 80 } } }, { hostNetwork: true });
  verdict();
  await clock.advance(0);
  expect(network.dialled).toEqual(["192.0.2.10:80"]);
});

test("with no options it probes over the real network", async () => {
  const life = new AbortController();
  onTestFinished(() => life.abort());
  const host = "127.0.0.1";
  const tls = await systemNetwork.selfSignedCertificate({ commonName: "other", dnsNames: [], ips: [] });
  const listen = async (options = {}) =>
    (await systemNetwork.serve({ host, port: 0, ...options }, async () => ({ status: 200 }), life.signal)).port;
  const prober = createProber();
  onTestFinished(start(prober).stop);
  const container = makeContainer("main", {
    readinessProbe: { httpGet: { port: await listen({ tls }), scheme: "HTTPS" } },
  });
  const observed = { sandboxes: [makeObservedSandbox({ ips: [host] })], containers: [makeObservedContainer()] };
  const verdict = () => prober.track(makePod("web", { containers: [container] }), observed).get("main-0");
  expect(verdict()?.ready).toBe(false);
  await new Promise(prober.onResult);
  expect(verdict()?.ready).toBe(true);
  const hook = await prober.httpGet({ port: await listen(), scheme: "HTTPS" }, container, host, life.signal);
  expect(hook).toEqual({ address: expect.stringMatching(/^[\d.]+:\d+$/), status: 200, fellBackToHttp: true });
});
