import { sleep } from "@kubelet-ts/base";
import { createRecordingLogger, createVirtualClock, start, type Started } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { createFakeApiServer } from "@kubelet-ts/kube-client/testing";
import type { Pod, Wait } from "@kubelet-ts/kube-model";
import { createRecordedEvents, makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { implement } from "@kubelet-ts/plugins";
import { DRAPlugin } from "@kubelet-ts/plugins/dra";
import { createFakeGrpc } from "@kubelet-ts/plugins/testing";
import { expect, test, vi } from "vitest";
import type { FoundContainer } from "../provider.ts";
import { resourceClaims } from "./claim.ts";
import { createDynamicResources, type DynamicResources } from "./dynamic-resources.ts";
import * as manager from "./index.ts";
import { resourceSlices } from "./slices.ts";

const CHECKPOINT = "/var/lib/kubelet/dra_manager_state";
const { signal } = new AbortController();
const claiming = (name: string, request?: string) =>
  makePod(name, {
    resourceClaims: [{ name: "it", resourceClaimName: "gpu" }],
    containers: [makeContainer("main", { resources: { claims: [{ name: "it", request }] } })],
  });
const [p, q] = [claiming("p"), claiming("q", "big")];

function setUp() {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const grpc = createFakeGrpc({ host, clock });
  const api = createFakeApiServer({ clock });
  const events = createRecordedEvents();
  const logger = createRecordingLogger();
  const load = vi.fn(async () => manager);
  const calls: string[] = [];
  let dra: DynamicResources;
  let running: Started | undefined;

  async function boot(containers: FoundContainer[] = []) {
    await running?.stop();
    dra = createDynamicResources({ nodeName: "node", client: api.client(), load, grpc, host, clock, events, logger });
    running = start(dra);
    await dra.recover!(containers, signal);
  }

  /** Each of its calls takes a second. */
  async function driver(name = "a", endpoint = `/run/${name}.sock`, error = "") {
    const devices = [
      { requestNames: ["big/fallback"], cdiDeviceIds: [`${name}=big`] },
      { requestNames: ["bigger"], cdiDeviceIds: [`${name}=bigger`] },
    ];
    const answer =
      (verb: string) =>
      async ({ claims }: { claims: { uid: string }[] }, called: AbortSignal) => {
        calls.push(`${verb} ${endpoint.slice(5, -5)}`);
        await sleep(clock, 1000, called);
        return { claims: Object.fromEntries(claims.map(({ uid }) => [uid, { devices, error }])) };
      };
    const service = implement(DRAPlugin, {
      nodePrepareResources: answer("prepare"),
      nodeUnprepareResources: answer("unprepare"),
    });
    const listen = () => grpc.listen(endpoint, async () => [service]);
    await listen();
    const deregister = await dra.register({ name, endpoint, socketPath: endpoint, versions: ["v1.DRAPlugin"] }, signal);
    return { deregister, listen, kill: () => grpc.kill(endpoint) };
  }

  function claim({ uid = "claim-1", drivers = ["a"], pods = ["uid-p", "uid-q"] } = {}) {
    const status = {
      allocation: drivers.length > 0 ? { devices: { results: drivers.map((name) => ({ driver: name })) } } : undefined,
      reservedFor: pods.map((pod) => ({ uid: pod })),
    };
    api.create(resourceClaims, { metadata: { namespace: "default", name: "gpu", uid }, status });
  }

  /** Asks as a pod's worker would, at each wake-up. */
  async function settle(ask: () => readonly Wait[]) {
    const cancel = dra.onChange!(() => void ask());
    ask();
    await clock.advance(0);
    await clock.advanceUntil(() => !ask()[0] || ask()[0]!.retryAtMs !== undefined).finally(cancel);
    return ask()[0]?.message;
  }
  return {
    logger,
    clock,
    host,
    api,
    events,
    load,
    calls,
    boot,
    driver,
    claim,
    prepare: (pod: Pod) => settle(() => dra.prepare!(pod)),
    unprepare: (pod: Pod) => settle(() => dra.unprepare!(pod.metadata.uid)),
    grant: (pod: Pod) => dra.grant!(pod, pod.spec.containers[0]!, signal),
    adopt: (pod: Pod) => dra.reserve!({ pod, container: pod.spec.containers[0]!, adopted: true }),
    dra: () => dra,
  };
}

test("a node without drivers or claims loads nothing, and ends with no timer", async () => {
  const { clock, host, load, boot, prepare, unprepare } = setUp();
  host.put(CHECKPOINT, '{"Data":"{\\"ClaimInfoStateList\\":null}","Checksum":1}');
  await boot();
  expect([await prepare(makePod()), await unprepare(makePod())]).toEqual([undefined, undefined]);
  await clock.advance(30_000);
  expect([load.mock.calls.length, clock.pendingTimers()]).toEqual([0, 0]);
});

test("pods that share a claim prepare it once, and get the devices of the requests that they name", async () => {
  const { calls, boot, driver, claim, prepare, unprepare, grant, dra } = setUp();
  await boot();
  await Promise.all([driver("a"), driver("b")]);
  claim({ drivers: ["a", "b", "a"] });
  dra().prepare!(q);
  await prepare(p);
  await prepare(q);
  expect((await grant(p))?.cdiDevices).toEqual(["a=big", "a=bigger", "b=big", "b=bigger"]);
  expect((await grant(q))?.cdiDevices).toEqual(["a=big", "b=big"]);
  expect(dra().holdings(q, q.spec.containers[0]!).claims).toMatchObject([{ name: "gpu", devices: { length: 2 } }]);
  expect(dra().inUse()).toEqual([["a", "b"]]);

  dra().unprepare!("uid-q");
  await unprepare(p);
  expect([calls, ...dra().holders()]).toEqual([["prepare a", "prepare b", "unprepare a", "unprepare b"]]);
});

test("a claim that is being unprepared is prepared anew for the next pod, afterwards", async () => {
  const { calls, boot, driver, claim, prepare, dra } = setUp();
  await boot();
  await driver();
  claim();
  await prepare(p);
  dra().unprepare!("uid-p");
  await prepare(q);
  expect([calls, ...dra().holders()]).toEqual([["prepare a", "unprepare a", "prepare a"], "uid-q"]);
});

test.each([
  [undefined, "ResourceClaim gpu not found"],
  [{ drivers: [] }, "is not allocated"],
  [{ pods: ["uid-q"] }, "is not allowed to use ResourceClaim gpu"],
  [{}, "DRA driver a is not registered"],
])("with the claim %j a pod is told that %s, and can go at once", async (fields, message) => {
  const { events, boot, claim, prepare, dra } = setUp();
  await boot();
  if (fields) claim(fields);
  expect(await prepare(p)).toContain(message);
  expect(events.reasons()).toEqual(["FailedPrepareDynamicResources"]);
  expect(dra().unprepare!("uid-p")).toEqual([]);
});

test("a claim from a template must exist, and be the pod's own", async () => {
  const { clock, boot, claim, prepare } = setUp();
  const pod = makePod("p", { resourceClaims: [{ name: "it", resourceClaimTemplateName: "t" }] });
  const withStatus = (resourceClaimName?: string) => ({
    ...pod,
    status: { resourceClaimStatuses: [{ name: "it", resourceClaimName }] },
  });
  await boot();
  claim();
  expect(await prepare(pod)).toContain("not created yet");
  await clock.advance(500);
  expect(await prepare(withStatus("gpu"))).toContain("was not created for this pod");
  await clock.advance(1000);
  expect(await prepare(withStatus())).toBeUndefined();
});

test("a failed call counts as possibly done, also after a restart", async () => {
  const { calls, boot, driver, claim, prepare, unprepare, dra } = setUp();
  await boot();
  await driver("a", undefined, "on fire");
  claim();
  expect(await prepare(p)).toContain("of DRA driver a failed for ResourceClaim gpu: on fire");
  await boot();
  expect([...dra().holders()]).toEqual(["uid-p"]);
  expect(await unprepare(p)).toContain("is not registered");
  await driver();
  expect([await unprepare(p), calls]).toEqual([undefined, ["prepare a", "unprepare a"]]);
});

test("a new claim waits for an older one of its name", async () => {
  const { clock, api, boot, driver, claim, prepare, unprepare } = setUp();
  await boot();
  await driver();
  claim();
  await prepare(p);
  api.delete(resourceClaims, { namespace: "default", name: "gpu" });
  claim({ uid: "claim-2" });
  expect(await prepare(q)).toContain("an older ResourceClaim named gpu (claim-1)");
  await unprepare(p);
  await clock.advance(1000);
  expect(await prepare(q)).toBeUndefined();
});

test.each(["whole", "torn"])(
  "with a %s checkpoint, a running pod needs neither its driver nor the API server",
  async (kind) => {
    const { host, api, boot, driver, claim, prepare, grant, adopt, dra } = setUp();
    await boot();
    await driver();
    claim();
    await prepare(p);
    const before = await grant(p);
    if (kind === "torn") host.put(CHECKPOINT, '{"Da');
    api.setDown(true);
    await boot([
      {
        id: "id",
        podUid: "uid-p",
        name: "main",
        alive: true,
        annotations: kind === "torn" ? before!.annotations! : {},
      },
    ]);
    adopt(p);
    expect([dra().prepare!(p), await grant(p)]).toEqual([[], before]);
    expect(host.now.readText(CHECKPOINT)).toContain("uid-p");
  },
);

test("of two sockets of one driver the newer is used, unless it is dead", async () => {
  const { clock, calls, boot, driver, claim, prepare, unprepare } = setUp();
  await boot();
  await driver("a", "/run/old.sock");
  const newer = await driver("a", "/run/new.sock");
  claim();
  await prepare(p);
  newer.kill();
  await clock.advance(0);
  await unprepare(p);
  expect(calls).toEqual(["prepare new", "unprepare old"]);
});

test("a driver of no known version is refused", async () => {
  const { boot, dra } = setUp();
  await boot();
  const plugin = { name: "a", endpoint: "/a", socketPath: "/a", versions: ["v1alpha4.Node"] };
  await expect(dra().register(plugin, signal)).rejects.toThrow("speaks v1.DRAPlugin and v1beta1.DRAPlugin");
});

test("a driver's slices on this node go once it has been away for 30 seconds", async () => {
  const { clock, api, boot, driver, logger } = setUp();
  const left = () =>
    api
      .list(resourceSlices)
      .map(({ metadata }) => metadata?.name ?? "")
      .toSorted();
  for (const name of ["absent", "back", "dead", "gone"]) {
    api.create(resourceSlices, { metadata: { name }, spec: { driver: name, nodeName: "node" } });
  }
  api.create(resourceSlices, { metadata: { name: "other" }, spec: { driver: "absent", nodeName: "other" } });
  await boot();
  const [back, dead, gone] = [await driver("back"), await driver("dead"), await driver("gone")];
  await clock.advance(10_000);
  back.kill();
  dead.kill();
  await gone.deregister();
  await clock.advance(5000);
  await back.listen();
  await clock.advance(24_999);
  expect(left()).toEqual(["back", "dead", "gone", "other"]);

  api.setDown(true);
  await clock.advance(5000);
  api.setDown(false);
  await clock.advance(60_000);
  expect(left()).toEqual(["back", "other"]);
  expect(logger.lines.filter((line) => line.includes("Cannot look for"))).toHaveLength(1);
});
