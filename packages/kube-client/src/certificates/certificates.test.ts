import { createWatched } from "@kubelet-ts/base";
import { createRecordingLogger, createSeededRandom, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { createFakeApiServer, fakeX509, signFakeRequest } from "../testing/index.ts";
import { createServingCertificate, loadClientIdentity } from "./index.ts";
import { nodeSubject, signingRequests } from "./signing.ts";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const CURRENT = "/pki/kubelet-client-current.pem";
const CA = "-----BEGIN CERTIFICATE-----\nca\n-----END CERTIFICATE-----\n";
const inStore = { "client-certificate": CURRENT, "client-key": CURRENT };
const embedded = ({ cert, key }) => ({ "client-certificate-data": btoa(cert), "client-key-data": btoa(key) });

function setUp() {
  const clock = createVirtualClock();
  const [host, api, logger] = [createFakeHost({ clock }), createFakeApiServer({ clock }), createRecordingLogger()];
  const common = { nodeName: "n", certDir: "/pki", host, x509: fakeX509, clock, random: createSeededRandom(1), logger };
  const askers = [];
  const requests = () => api.list(signingRequests);
  const pending = () => requests().filter(({ status }) => !status);
  const validFor = (lifeMs, backdatedMs = 0) => ({
    notBeforeMs: clock.nowMs() - backdatedMs,
    notAfterMs: clock.nowMs() + lifeMs,
  });
  host.put("/etc/ca.crt", CA);

  async function run(service) {
    onTestFinished(start(service).stop);
    await clock.advance(0);
    return service;
  }

  async function answer(statusOf) {
    await clock.advanceUntil(() => pending().length > 0);
    for (const csr of pending()) api.update(signingRequests, { ...csr, status: statusOf(atob(csr.spec.request)) });
    await clock.advance(0);
  }

  const connect = (settings) => ({
    close() {},
    async send(request, signal) {
      const { cert, token } = await settings.credentials();
      if (request.method === "POST") askers.push(token ?? cert);
      return api.transport().send(request, signal);
    },
  });

  return {
    ...{ clock, host, api, logger, askers, requests, pending, answer },
    sign: (...term) => answer((request) => ({ certificate: btoa(signFakeRequest(request, validFor(...term))) })),
    async pair(lifeMs, subject = nodeSubject("n")) {
      const { request, key } = await fakeX509.createRequest(subject);
      return { cert: signFakeRequest(request, validFor(lifeMs)), key };
    },
    putKubeconfig(path, user) {
      const cluster = { server: "https://api", "certificate-authority": "ca.crt", "proxy-url": "http://proxy" };
      const contexts = [{ name: "x", context: { cluster: "c", user: "u" } }];
      const content = {
        "current-context": "x",
        contexts,
        clusters: [{ name: "c", cluster }],
        users: [{ name: "u", user }],
      };
      host.put(path, JSON.stringify(content));
    },
    client: async (options) =>
      run(
        await loadClientIdentity({
          ...common,
          kubeconfig: "/etc/k/own",
          bootstrapKubeconfig: "/etc/boot",
          rotate: true,
          connect,
          ...options,
        }),
      ),
    server: (options) => run(createServingCertificate({ ...common, client: api.client(), ...options })),
  };
}

async function bootstrapped(lifeMs, options) {
  const world = setUp();
  world.putKubeconfig("/etc/boot", { token: "boot" });
  const identity = await world.client(options);
  await world.sign(lifeMs);
  return { ...world, identity, first: identity.current.get() };
}

describe("the client certificate", () => {
  test.for([true, false])("comes from a token, into the Go kubelet's files (rotate: %s)", async (rotate) => {
    const { host, askers, requests, identity, first } = await bootstrapped(DAY, { rotate });
    expect(askers).toEqual(["boot"]);
    expect(requests()[0].spec).toMatchObject({ signerName: "kubernetes.io/kube-apiserver-client-kubelet" });
    expect(first.isFor(nodeSubject("n"))).toBe(true);
    expect(await host.files.readLink(CURRENT)).toBe("/pki/kubelet-client-2025-01-01-00-00-00.pem");
    expect(await host.files.readText(CURRENT)).toBe(first.cert + first.key);
    expect((await host.files.stat(CURRENT)).mode).toBe(0o600);
    expect(parse(await host.files.readText("/etc/k/own"))).toMatchObject({
      clusters: [
        { cluster: { server: "https://api", "certificate-authority": "/etc/ca.crt", "proxy-url": "http://proxy" } },
      ],
      users: [{ user: inStore }],
    });
    expect(await identity.settings.credentials()).toEqual({
      ca: CA,
      cert: expect.stringContaining(first.cert),
      key: expect.any(String),
    });
  });

  test("is awaited in the background while the API server is away, and the token is never the node's", async () => {
    const { api, clock, client, putKubeconfig, sign } = setUp();
    putKubeconfig("/etc/boot", { token: "boot" });
    api.setDown(true);
    const { settings, current } = await client();
    await clock.advance(HOUR);
    await expect(settings.credentials()).rejects.toThrow("there is no client certificate yet");
    api.setDown(false);
    await sign(DAY);
    expect(current.get()).toBeDefined();
  });

  test("is renewed late in a life that is longer than any timer, with itself and for a new key", async () => {
    const { clock, askers, pending, sign, identity, first } = await bootstrapped(30 * DAY);
    const told = [];
    identity.settings.onNewCredentials(() => told.push("new"));
    await clock.advanceUntil(() => pending().length > 0, 27 * DAY);
    expect(clock.monotonicMs()).toBeGreaterThan(21 * DAY);
    await sign(DAY);
    expect([askers, told]).toEqual([["boot", first.cert], ["new"]]);
    expect((await identity.settings.credentials()).key).not.toBe(first.key);
  });

  test("is renewed soon after the clock jumps", async () => {
    const { clock, pending } = await bootstrapped(100 * DAY);
    clock.jump(95 * DAY);
    await clock.advance(10 * MINUTE);
    expect(pending()).toHaveLength(1);
  });

  test("that is backdated past its time for renewal is kept for half of what is left", async () => {
    const { clock, client, pending, putKubeconfig, sign } = setUp();
    putKubeconfig("/etc/boot", { token: "boot" });
    await client();
    await sign(20_000, 5 * MINUTE);
    await clock.advanceUntil(() => pending().length > 0);
    expect(clock.monotonicMs()).toBe(10_000);
  });

  test("inside a kubeconfig is stored at once, and only serves to get the next", async () => {
    const { host, askers, client, pair, putKubeconfig } = setUp();
    const given = await pair(DAY);
    putKubeconfig("/etc/own", embedded(given));
    await client({ kubeconfig: "/etc/own" });
    expect([await host.files.readText(CURRENT), askers]).toEqual([given.cert + given.key, [given.cert]]);
  });

  test("that the last kubelet stored, or that an operator puts there, is used with no request", async () => {
    const { clock, host, client, pair, putKubeconfig, requests } = setUp();
    const [left, put] = [await pair(DAY), await pair(DAY)];
    host.put(CURRENT, left.cert + left.key);
    putKubeconfig("/etc/own", embedded(await pair(-1)));
    const { settings } = await client({ kubeconfig: "/etc/own" });
    for (const [content, expected] of [
      ["half written", left],
      [put.cert + put.key, put],
    ]) {
      await host.files.write(CURRENT, content);
      await clock.advance(MINUTE);
      expect(await settings.credentials()).toMatchObject(expected);
    }
    expect(requests()).toEqual([]);
  });

  test.for([
    [{ conditions: [{ type: "Denied", reason: "Policy", message: "not you" }] }, "was denied: Policy: not you"],
    [{ conditions: [{ type: "Approved" }, { type: "Failed" }] }, "failed"],
    [{ certificate: btoa("rubbish") }, "holds no PEM certificate"],
  ])("stays in use when a renewal is answered with %j", async ([status, message]) => {
    const { clock, answer, logger, pending, sign, identity, first } = await bootstrapped(HOUR);
    const outcomes = [];
    identity.onRenewal(({ kind }) => outcomes.push(kind));
    await clock.advanceUntil(() => pending().length > 0, HOUR);
    await answer(() => status);
    expect([identity.current.get(), logger.lines.at(-1)]).toEqual([first, expect.stringContaining(message)]);
    await sign(HOUR);
    expect(outcomes).toEqual(["failed", "renewed"]);
  });

  test("is asked for again when nobody signs it", async () => {
    const { clock, client, logger, pending, putKubeconfig } = setUp();
    putKubeconfig("/etc/boot", { token: "boot" });
    await client();
    await clock.advance(16 * MINUTE);
    expect(pending()).toHaveLength(2);
    expect(logger.lines.join()).toContain("was not approved and signed: timed out after 15m");
  });

  test("is asked for again when its request is deleted", async () => {
    const { api, clock, client, logger, pending, putKubeconfig } = setUp();
    putKubeconfig("/etc/boot", { token: "boot" });
    await client();
    api.delete(signingRequests, pending()[0].metadata);
    await clock.advanceUntil(() => pending().length > 0);
    expect(logger.lines.join()).toContain("was deleted");
  });

  test.for([true, false])(
    "that expires falls back to the token, or says why it cannot (rotate: %s)",
    async (rotate) => {
      const { clock, host, askers, logger, putKubeconfig, sign, identity } = await bootstrapped(HOUR, { rotate });
      await host.files.remove("/etc/boot");
      await clock.advance(HOUR + MINUTE);
      expect(logger.lines.at(-1)).toMatch(
        /has expired.*no bootstrap credentials.*\/etc\/boot.*ENOENT.*2025-01-01T01:00:00Z/,
      );
      putKubeconfig("/etc/boot", { token: "second" });
      await clock.advanceUntil(() => askers.includes("second"));
      await sign(DAY);
      expect(identity.current.get().notAfterMs).toBeGreaterThan(clock.nowMs());
    },
  );

  test("that expires with nothing to renew it is named, and a new kubeconfig cures it", async () => {
    const { clock, client, logger, pair, putKubeconfig, requests } = setUp();
    putKubeconfig("/etc/own", embedded(await pair(HOUR)));
    const { settings } = await client({ kubeconfig: "/etc/own", bootstrapKubeconfig: undefined, rotate: false });
    await clock.advance(HOUR);
    expect(logger.lines).toEqual([expect.stringMatching(/has expired.*give \/etc\/own a valid certificate/)]);
    const next = await pair(HOUR);
    putKubeconfig("/etc/own", embedded(next));
    await clock.advance(MINUTE);
    expect([await settings.credentials(), requests()]).toMatchObject([next, []]);
  });

  test.for([
    [true, ["own"]],
    [false, []],
  ])("is asked for with the kubeconfig's token only to rotate (%s)", async ([rotate, expected]) => {
    const { askers, client, putKubeconfig } = setUp();
    putKubeconfig("/etc/own", { token: "own" });
    const { settings } = await client({ kubeconfig: "/etc/own", bootstrapKubeconfig: undefined, rotate });
    expect([askers, (await settings.credentials()).token]).toEqual([expected, "own"]);
  });

  test("with neither kubeconfig, the start fails and names both", async () => {
    await expect(setUp().client()).rejects.toThrow(/\/etc\/k\/own.*; and .*\/etc\/boot/);
  });
});

describe("the serving certificate", () => {
  const at = (...addresses) => ({ status: { addresses: addresses.map((address) => ({ address })) } });

  test("waits for an IP address, and is renewed when the Node gains one but not when it loses one", async () => {
    const { clock, host, requests, server, sign } = setUp();
    const node = createWatched(at("n"));
    const { current } = await server({ node });
    await clock.advance(HOUR);
    expect(requests()).toEqual([]);
    for (const ips of [["10.0.0.1"], ["10.0.0.1", "fd00::1"]]) {
      node.set(at("n", ...ips));
      await sign(DAY);
      expect(current.get().isFor({ ...nodeSubject("n"), dnsNames: ["n"], ips })).toBe(true);
    }
    node.set(at("fd00::1"));
    await clock.advance(HOUR);
    expect(requests().map(({ spec }) => spec.signerName)).toEqual(Array(2).fill("kubernetes.io/kubelet-serving"));
    expect(await host.files.readText("/pki/kubelet-server-current.pem")).toContain(current.get().cert);
  });

  test("gives up a request for addresses that have changed, and takes names alone if allowed", async () => {
    const { clock, pending, server, sign } = setUp();
    const node = createWatched(at("old"));
    const { current } = await server({ node, allowDnsOnly: true });
    node.set(at("new"));
    await clock.advanceUntil(() => pending().length === 2, 0);
    await sign(DAY);
    expect(current.get().isFor({ ...nodeSubject("n"), dnsNames: ["new"] })).toBe(true);
  });

  test("is at first the pair that was given", async () => {
    const { host, pair, pending, server } = setUp();
    const given = await pair(DAY);
    host.put("/etc/tls.pem", given.cert + given.key);
    const firstFiles = { cert: "/etc/tls.pem", key: "/etc/tls.pem" };
    const { current } = await server({ node: createWatched(at("10.0.0.1")), firstFiles });
    expect([current.get(), pending().length]).toMatchObject([given, 1]);
  });
});
