import { sleep } from "@kubelet-ts/base";
import { createRecordingLogger, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { CriError } from "@kubelet-ts/cri-client";
import { createFakeRuntime } from "@kubelet-ts/cri-client/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import type { Container, Pod, PodSpec, Secret } from "@kubelet-ts/kube-model";
import { createRecordedEvents, makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { createImagePuller, type CredentialProvider, type ImagePullerOptions } from "./index.ts";

const PRIVATE = "r.test/private:1";
const LOGIN = { username: "user", password: "correct horse" };
const WRONG = { username: "user", password: "wrong horse" };
const forever = () => new AbortController().signal;

function podOf(name: string, container: Partial<Container> = {}, spec: Partial<PodSpec> = {}) {
  return makePod(name, { containers: [makeContainer("main", container)], ...spec });
}

function setUp(options: Partial<ImagePullerOptions> = {}) {
  const clock = createVirtualClock();
  const [fake, host] = [createFakeRuntime({ clock }), createFakeHost({ clock })];
  const [events, logger] = [createRecordedEvents(), createRecordingLogger()];
  const secrets = new Map<string, Secret>();
  for (const name of ["a", "b", "c"]) fake.publishImage(`${name}:1`, { pullMs: 1000 });
  fake.publishImage(PRIVATE, { login: LOGIN, pullMs: 1000 });
  const puller = createImagePuller({
    images: fake.client().images,
    async secret(_, name) {
      const object = secrets.get(name);
      return object ? { kind: "found", object } : { kind: "missing" };
    },
    host,
    events,
    clock,
    logger,
    ...options,
  });
  const running = start(puller);
  onTestFinished(() => running.stop());

  const ask = (pod: Pod, signal = forever()) => puller.ensure(pod, pod.spec.containers[0]!, {}, signal);
  return {
    clock,
    fake,
    host,
    events,
    logger,
    puller,
    ask,
    ensure: (pod: Pod) => clock.drive(ask(pod), 120_000),
    readyAtMs: (pod: Pod) => ask(pod).then(({ kind }) => (kind === "ready" ? clock.monotonicMs() : kind)),
    pulled: () => fake.requests("pullImage").map(({ image }) => image?.image),
    passwords: () => fake.requests("pullImage").map(({ auth }) => auth?.password),
    messages: () => events.all.map(({ type, reason, message }) => `${type} ${reason} ${message}`),
    putSecret(name: string, content: unknown, format = "dockerconfigjson") {
      const text = typeof content === "string" ? content : JSON.stringify(content);
      secrets.set(name, {
        type: `kubernetes.io/${format}`,
        data: { [`.${format}`]: Buffer.from(text).toString("base64") },
      });
    },
  };
}

describe("policies", () => {
  test.each([
    ["", { uid: 0n, username: "" }],
    ["1000:1000", { uid: 1000n, username: "" }],
    ["nginx", { username: "nginx" }],
  ])("an image that is present costs one call, which also gives its user %j", async (user, expected) => {
    const { fake, ensure, messages } = setUp();
    fake.loadImage("busybox:1", { user });
    expect(await ensure(podOf("p"))).toEqual({
      kind: "ready",
      imageRef: expect.stringMatching(/^sha256:/),
      ...expected,
    });
    expect(fake.calls).toHaveLength(1);
    expect(messages()).toEqual(['Normal Pulled Container image "busybox:1" already present on machine']);
  });

  test("a missing image is pulled once", async () => {
    const { ensure, messages, events } = setUp();
    for (const name of ["p", "q"]) await ensure(podOf(name, { image: "a:1" }));
    expect(messages()).toEqual([
      'Normal Pulling Pulling image "a:1"',
      'Normal Pulled Successfully pulled image "a:1" in 1s (1s including waiting). Image size: 1000000 bytes.',
      'Normal Pulled Container image "a:1" already present on machine',
    ]);
    expect(events.all[0]?.about.fieldPath).toBe("spec.containers{main}");
  });

  test("Always pulls each time, and a bare name means latest", async () => {
    const { ensure, pulled } = setUp();
    for (const name of ["p", "q"]) await ensure(podOf(name, { image: "busybox", imagePullPolicy: "Always" }));
    expect(pulled()).toEqual(["busybox:latest", "busybox:latest"]);
  });

  test("Never pulls nothing, and looks again later", async () => {
    const { ensure, puller, pulled, events } = setUp();
    const pod = podOf("p", { imagePullPolicy: "Never" });
    puller.prefetch(pod, forever());
    expect(await ensure(pod)).toMatchObject({ wait: { reason: "ErrImageNeverPull", retryAtMs: 10_000 } });
    expect([pulled(), events.reasons()]).toEqual([[], ["ErrImageNeverPull", "Failed"]]);
  });
});

describe("failures", () => {
  test("an invalid name never reaches the runtime", async () => {
    const { ensure, fake, messages } = setUp();
    expect(await ensure(podOf("p", { image: "a:b:c" }))).toMatchObject({ wait: { reason: "InvalidImageName" } });
    expect(fake.calls).toEqual([]);
    expect(messages()).toEqual([
      `Warning InspectFailed Failed to apply default image tag "a:b:c": couldn't parse image name "a:b:c": invalid reference format`,
      "Warning Failed Error: InvalidImageName",
    ]);
  });

  test("a runtime that cannot be asked gives ImageInspectError", async () => {
    const { ensure, fake } = setUp();
    fake.set({ availability: "down" });
    expect(await ensure(podOf("p"))).toMatchObject({ wait: { reason: "ImageInspectError" } });
  });

  test("a runtime's own reason is passed on", async () => {
    const { ensure, fake } = setUp();
    fake.failNext("pullImage", new CriError("UNKNOWN", "RegistryUnavailable: refused"));
    const message = "image pull failed for busybox:1 because the registry is unavailable: refused";
    expect(await ensure(podOf("p"))).toMatchObject({ wait: { reason: "RegistryUnavailable", message } });
  });

  test("following retryAtMs alternates the two reasons, with delays that double up to five minutes", async () => {
    const { clock, ensure } = setUp();
    const pulledAtSeconds = [];
    for (let turn = 0; turn < 16; turn += 1) {
      const result = await ensure(podOf("p", { image: "absent:1" }));
      if (result.kind === "ready") expect.unreachable();
      expect(result.wait.reason).toBe(turn % 2 ? "ImagePullBackOff" : "ErrImagePull");
      if (turn % 2) expect(result.wait.message).toMatch(/^Back-off pulling image "absent:1": ErrImagePull: rpc error/);
      else pulledAtSeconds.push(clock.monotonicMs() / 1000);
      await clock.advance(result.wait.retryAtMs! - clock.monotonicMs());
    }
    expect(pulledAtSeconds).toEqual([0, 10, 30, 70, 150, 310, 610, 910]);
  });

  test("a back-off holds no other pod, and ends once the image is there", async () => {
    const { ensure, fake } = setUp();
    await ensure(podOf("p", { image: "late:1" }));
    fake.publishImage("late:1");
    for (const name of ["q", "p"]) expect((await ensure(podOf(name, { image: "late:1" }))).kind).toBe("ready");
  });
});

describe("limits", () => {
  test.each([
    [1, [1000, 2000, 3000]],
    [2, [1000, 1000, 2000]],
    [Infinity, [1000, 1000, 1000]],
  ])("at most %d pulls run at once", async (maxParallelPulls, expected) => {
    const { clock, readyAtMs } = setUp({ limits: () => ({ maxParallelPulls }) });
    const times = ["a", "b", "c"].map((name) => readyAtMs(podOf(name, { image: `${name}:1` })));
    expect(await clock.drive(Promise.all(times))).toEqual(expected);
  });

  test("a pull beyond the rate fails", async () => {
    const { ensure } = setUp({ limits: () => ({ pullsPerSecond: 1, pullBurst: 1 }) });
    await ensure(podOf("p"));
    expect(await ensure(podOf("q", { image: "a:1" }))).toMatchObject({ wait: { message: "pull QPS exceeded" } });
  });

  test("new limits let a waiting pull start at once, and one through that the old rate would fail", async () => {
    let limits = { maxParallelPulls: 1, pullsPerSecond: 0.01, pullBurst: 1 };
    const { clock, puller, readyAtMs } = setUp({ limits: () => limits });
    const times = ["a", "b"].map((name) => readyAtMs(podOf(name, { image: `${name}:1` })));
    await clock.advance(300);
    limits = { maxParallelPulls: 2, pullsPerSecond: 5, pullBurst: 10 };
    puller.reconsider();
    expect(await clock.drive(Promise.all(times))).toEqual([1000, 1300]);
  });

  test("equal pulls are shared, and outlive the pod that began them", async () => {
    const { clock, ask, readyAtMs, pulled } = setUp();
    const deletion = new AbortController();
    const first = ask(podOf("p", { image: "a:1" }), deletion.signal);
    const second = readyAtMs(podOf("q", { image: "a:1" }));
    await clock.advance(500);
    deletion.abort(new Error("deleted"));
    await expect(first).rejects.toThrow("deleted");
    expect([await clock.drive(second), pulled()]).toEqual([1000, ["a:1"]]);
  });

  test("a pull that nobody wants any more frees its slot, and is no failure", async () => {
    const { clock, ask, readyAtMs, events } = setUp();
    const deletion = new AbortController();
    const first = ask(podOf("p", { image: "a:1" }), deletion.signal);
    const second = readyAtMs(podOf("q", { image: "b:1" }));
    await clock.advance(100);
    deletion.abort(new Error("deleted"));
    await expect(first).rejects.toThrow("deleted");
    expect(await clock.drive(second)).toBe(1100);
    expect(events.reasons()).not.toContain("Failed");
  });
});

describe("early pulls", () => {
  test("an image that a container mounts leaves that container its early pull", async () => {
    const { clock, puller, ensure, pulled } = setUp();
    const pod = podOf("p", { image: "a:1", imagePullPolicy: "Always" });
    puller.prefetch(pod, forever());
    await clock.advance(500);
    await clock.drive(puller.ensure(pod, { name: "main", image: "busybox:1" }, {}, forever()));
    await clock.advance(2000);
    const before = pulled().length;
    expect(await ensure(pod)).toMatchObject({ kind: "ready" });
    expect(pulled()).toHaveLength(before);
  });

  const always = { image: "a:1", imagePullPolicy: "Always" };
  const initContainers = [makeContainer("init", { imagePullPolicy: "Never" })];

  test.each([
    ["IfNotPresent", 500],
    ["IfNotPresent", 5000],
    ["Always", 500],
    ["Always", 5000],
  ])("%s with its turn at %i ms pulls once, and records that only at its turn", async (imagePullPolicy, turnMs) => {
    const { clock, puller, readyAtMs, pulled, events } = setUp();
    const pod = podOf("p", { image: "a:1", imagePullPolicy });
    puller.prefetch(pod, forever());
    puller.prefetch(pod, forever());
    await clock.advance(turnMs);
    expect(events.all).toEqual([]);
    expect(await clock.drive(readyAtMs(pod))).toBe(Math.max(1000, turnMs));
    expect([pulled(), events.reasons()]).toEqual([["a:1"], ["Pulling", "Pulled"]]);
  });

  test.each([
    ["an init container, with the early pull still running", { initContainers }, 500],
    ["an init container", { initContainers }, 5000],
    ["a long wait", {}, 120_000],
  ])("Always is resolved again after %s", async (_, spec, turnMs) => {
    const { clock, fake, puller, ensure } = setUp();
    const pod = podOf("p", always, spec);
    puller.prefetch(pod, forever());
    await clock.advance(turnMs);
    fake.publishImage("a:1", { content: "pushed meanwhile", user: "7" });
    expect(await ensure(pod)).toMatchObject({ uid: 7n });
  });

  test("an early pull has the labels by which a runtime tells whose it is", async () => {
    const { clock, fake, puller } = setUp();
    const pod = podOf("p", always);
    puller.prefetch(pod, forever());
    await clock.advance(2000);
    expect(fake.requests("pullImage")[0]?.sandboxConfig?.labels).toEqual({
      "io.kubernetes.pod.name": "p",
      "io.kubernetes.pod.namespace": pod.metadata.namespace,
      "io.kubernetes.pod.uid": pod.metadata.uid,
    });
  });

  test("a restart of an Always container pulls again", async () => {
    const { clock, puller, ensure, pulled } = setUp();
    const pod = podOf("p", always);
    puller.prefetch(pod, forever());
    await clock.advance(2000);
    await ensure(pod);
    await ensure(pod);
    expect(pulled()).toHaveLength(2);
  });

  test("one gives way to a pull that a container waits for, and then goes on", async () => {
    const { clock, puller, readyAtMs, pulled } = setUp();
    for (const name of ["a", "b"]) puller.prefetch(podOf(name, { image: `${name}:1` }), forever());
    await clock.advance(100);
    expect(await clock.drive(readyAtMs(podOf("c", { image: "c:1" })))).toBe(1100);
    await clock.advance(2000);
    expect(pulled()).toEqual(["a:1", "c:1", "b:1", "a:1"]);
  });

  test("one that a container has joined gives way no more", async () => {
    const { clock, puller, readyAtMs } = setUp();
    puller.prefetch(podOf("a", { image: "a:1" }), forever());
    await clock.advance(100);
    const times = ["a", "b"].map((name) => readyAtMs(podOf(name, { image: `${name}:1` })));
    expect(await clock.drive(Promise.all(times))).toEqual([1000, 2000]);
  });

  test("one that fails records nothing, starts no back-off and uses up no rate", async () => {
    const { clock, fake, puller, ensure, events } = setUp({ limits: () => ({ pullsPerSecond: 1, pullBurst: 1 }) });
    const pod = podOf("p", { image: "late:1" });
    puller.prefetch(pod, forever());
    await clock.advance(0);
    fake.publishImage("late:1");
    await ensure(pod);
    expect(events.reasons()).toEqual(["Pulling", "Pulled"]);
  });

  test("forgetting a pod ends its pulls", async () => {
    const { clock, puller } = setUp();
    puller.prefetch(podOf("p", { image: "a:1" }), forever());
    await clock.advance(100);
    puller.forget("uid-p");
    await clock.advance(0);
    expect(clock.pendingTimers()).toBe(0);
  });
});

describe("credentials", () => {
  const withSecrets = (name: string, ...secrets: string[]) =>
    podOf(name, { image: PRIVATE }, { imagePullSecrets: secrets.map((secret) => ({ name: secret })) });

  test("a pod's secrets are tried in order, and then the node's Docker config", async () => {
    const { host, ensure, putSecret, passwords } = setUp({ dockerConfig: { rootDir: "/kubelet", homeDir: "/root" } });
    putSecret("new", { auths: { "r.test": { ...LOGIN, password: "1" }, "other.test": WRONG } });
    putSecret("old", { "r.test": { ...LOGIN, password: "2" } }, "dockercfg");
    host.put("/kubelet/config.json", "broken");
    host.put("/root/.docker/config.json", `\uFEFF${JSON.stringify({ auths: { "https://r.test": LOGIN } })}\r\n`);
    expect((await ensure(withSecrets("p", "new", "old"))).kind).toBe("ready");
    expect(passwords()).toEqual(["1", "2", LOGIN.password]);
  });

  test("a pod without the password does not share the pull of one that has it", async () => {
    const { clock, readyAtMs, putSecret } = setUp({ limits: () => ({ maxParallelPulls: Infinity }) });
    putSecret("login", { auths: { "r.test": LOGIN } });
    const times = [readyAtMs(withSecrets("p", "login")), readyAtMs(withSecrets("q"))];
    expect(await clock.drive(Promise.all(times))).toEqual([1000, "failed"]);
  });

  test.each([true, false])("missing secrets are named and stop nothing (image present: %s)", async (isPresent) => {
    const { clock, fake, ensure, messages } = setUp();
    if (isPresent) fake.loadImage("busybox:1");
    expect((await ensure(podOf("p", {}, { imagePullSecrets: [{ name: "x" }, {}, { name: "y" }] }))).kind).toBe("ready");
    await clock.advance(0);
    expect(messages()).toContain(
      "Warning FailedToRetrieveImagePullSecret Unable to retrieve some image pull secrets (x, y); attempting to pull the image may not succeed.",
    );
  });

  test("no password shows, from a broken secret or from a runtime that echoes it", async () => {
    const { fake, ensure, putSecret, messages } = setUp();
    putSecret("broken", `{"password": ${LOGIN.password}}`);
    putSecret("login", { auths: { "r.test": LOGIN } });
    fake.failNext("pullImage", new CriError("UNKNOWN", `refused ${LOGIN.password}`));
    expect(await ensure(withSecrets("p", "broken"))).toMatchObject({
      wait: { message: expect.stringContaining('"broken"') },
    });
    expect(await ensure(withSecrets("q", "login"))).toMatchObject({ wait: { message: "refused [redacted]" } });
    expect(messages().join()).not.toContain("horse");
  });
});

describe("credential providers", () => {
  const apiVersion = "credentialprovider.kubelet.k8s.io/v1";
  const answer = (fields: object = {}) => ({
    stdout: JSON.stringify({
      kind: "CredentialProviderResponse",
      apiVersion,
      cacheKeyType: "Registry",
      auth: { "r.test": LOGIN },
      ...fields,
    }),
  });
  const pulling = (name: string, image = PRIVATE, spec = {}) => podOf(name, { image, imagePullPolicy: "Always" }, spec);

  function withPlugin(reply: object, settings: Partial<CredentialProvider> = {}) {
    const provider = {
      name: "cloud",
      program: "/cloud",
      apiVersion,
      matchImages: ["*.test"],
      defaultCacheDuration: "10m",
    };
    const world = setUp({
      credentialProviders: [{ ...provider, args: ["get"], env: [{ name: "A", value: "b" }], ...settings }],
      serviceAccounts: {
        get: async (_, name) => ({
          metadata: { uid: name, annotations: name === "plain" ? {} : { role: name, other: "x" } },
        }),
        token: async ({ pod, audiences }) => ({ token: `${pod.metadata.name} for ${audiences.join()}` }),
      },
    });
    const runs: unknown[] = [];
    world.host.commands.set("/cloud", async (args, { stdin, env }, signal) => {
      runs.push({ args, env, request: JSON.parse(String(stdin)) });
      await sleep(world.clock, "hangs" in reply ? Infinity : 100, signal);
      return reply;
    });
    return { ...world, runs };
  }

  test("a plugin runs only for images that it matches, and once for all who ask together", async () => {
    const { clock, ask, runs } = withPlugin(answer({ cacheDuration: "0s" }));
    const results = await clock.drive(
      Promise.all([pulling("p"), pulling("q"), podOf("public")].map((pod) => ask(pod))),
    );
    expect(results.map(({ kind }) => kind)).toEqual(["ready", "ready", "ready"]);
    const request = { kind: "CredentialProviderRequest", apiVersion, image: "r.test/private" };
    expect(runs).toEqual([{ args: ["get"], env: { A: "b" }, request }]);
  });

  test.each([
    [{ cacheKeyType: "Global" }, 1],
    [{ cacheKeyType: "Registry" }, 2],
    [{ cacheKeyType: "Image" }, 3],
    [{ cacheDuration: "0s" }, 4],
  ])("an answer with %j is kept for its scope and no longer than it says", async (fields, expected) => {
    const { clock, ensure, runs } = withPlugin(answer(fields));
    for (const image of [PRIVATE, PRIVATE, "r.test/other:1", "s.test/app:1"]) await ensure(pulling("p", image));
    expect(runs).toHaveLength(expected);
    await clock.advance(600_000);
    await ensure(pulling("p"));
    expect(runs).toHaveLength(expected + 1);
  });

  test.each([
    [{ ...answer(), exitCode: 1, stderr: LOGIN.password }, "exited with code 1"],
    [{ stdout: LOGIN.password }, "is not a CredentialProviderResponse"],
    [answer({ apiVersion: "v0" }), "is not a CredentialProviderResponse"],
    [answer({ cacheKeyType: "Pod" }), "cacheKeyType"],
    [{ hangs: true }, "timed out after 1m0s"],
  ])("failure %# is logged without the plugin's output, and the pull is tried anyway", async (reply, complaint) => {
    const { ensure, logger, passwords } = withPlugin(reply);
    await ensure(pulling("p"));
    expect(passwords()).toEqual([undefined]);
    expect(logger.lines).toEqual([expect.stringContaining(complaint)]);
    expect(logger.lines.join()).not.toContain("horse");
  });

  const tokenAttributes = {
    serviceAccountTokenAudience: "cloud",
    requireServiceAccount: true,
    requiredServiceAccountAnnotationKeys: ["role"],
  };

  test.each([
    ["ServiceAccount", 2],
    ["Token", 3],
  ] as const)("an answer for a %s is not given to another", async (cacheType, expected) => {
    const { ensure, runs, passwords } = withPlugin(answer(), { tokenAttributes: { ...tokenAttributes, cacheType } });
    const accounts = { p: "one", q: "one", r: "two", unannotated: "plain", accountless: undefined };
    for (const [name, serviceAccountName] of Object.entries(accounts))
      await ensure(pulling(name, PRIVATE, { serviceAccountName }));
    expect(runs).toHaveLength(expected);
    expect(runs[0]).toHaveProperty("request.serviceAccountToken", "p for cloud");
    expect(runs[0]).toHaveProperty("request.serviceAccountAnnotations", { role: "one" });
    expect(passwords().slice(2)).toEqual([LOGIN.password, undefined, undefined]);
  });

  test("one pod's token is never cached as a whole account's password", async () => {
    const reply = answer({ auth: { "r.test": { username: "u", password: "p for cloud" } } });
    const { ensure, passwords } = withPlugin(reply, {
      tokenAttributes: { ...tokenAttributes, cacheType: "ServiceAccount" },
    });
    await ensure(pulling("p", PRIVATE, { serviceAccountName: "one" }));
    expect(passwords()).toEqual([undefined]);
  });
});

describe("a long pull", () => {
  test("is reported ever more rarely while it lasts", async () => {
    const { ask, clock, fake, messages } = setUp();
    fake.publishImage("huge:1", { pullMs: 130_000 });
    await clock.drive(ask(podOf("first", { image: "huge:1" })), 200_000);
    await clock.advance(3_600_000);
    expect(messages().filter((message) => message.includes("StillPulling"))).toEqual([
      'Normal StillPulling Still pulling image "huge:1" after 30s',
      'Normal StillPulling Still pulling image "huge:1" after 1m0s',
      'Normal StillPulling Still pulling image "huge:1" after 2m0s',
    ]);
  });

  test("tells the observer whether it is queued, and how it ended", async () => {
    const waits: { isQueued(): boolean; outcome?: string }[] = [];
    const { ask, clock, fake, messages } = setUp({
      onPullWait({ isQueued }) {
        const wait: (typeof waits)[number] = { isQueued };
        waits.push(wait);
        return (outcome) => (wait.outcome = outcome ?? "given up");
      },
    });
    fake.publishImage("huge:1", { pullMs: 50_000 });
    const leaving = new AbortController();
    const all = Promise.allSettled([
      ask(podOf("first", { image: "huge:1" })),
      ask(podOf("second", { image: "absent:1" })),
      ask(podOf("third", { image: "b:1" }), leaving.signal),
    ]);
    await clock.advance(31_000);
    expect(waits.map(({ isQueued }) => isQueued())).toEqual([false, true, true]);
    expect(messages()).toContain(
      'Normal StillPulling Still waiting for other pulls to end before pulling image "b:1" after 30s',
    );
    leaving.abort();
    await clock.drive(all, 120_000);
    expect(waits.map(({ outcome }) => outcome)).toEqual(["pulled", "failed", "given up"]);
  });
});
