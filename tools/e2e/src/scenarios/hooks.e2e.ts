import { createCriClient } from "@kubelet-ts/cri-client";
import type { ContainerStatus } from "@kubelet-ts/cri-client/api";
import type { V1Container } from "@kubernetes/client-node";
import { expect } from "vitest";
import { container, differs, facts, idle, isFinished, isReady, statusOf, test, until } from "../harness/index.ts";
import { containerIdOf, createJournal, note, shell } from "../harness/inspect.ts";
import { serveHttp } from "../harness/probe-target.ts";

test("exec hooks run after the start and before SIGTERM, and postStart holds back the next container", async ({
  ns,
}) => {
  const journal = createJournal();
  const lifecycle = {
    postStart: shell("sleep 2; echo written >/v/file"),
    preStop: shell(`sleep 1; ${note("preStop")}`),
  };
  const volumeMounts = [{ name: "v", mountPath: "/file", subPath: "file" }];
  await ns.start("p", {
    terminationGracePeriodSeconds: 200,
    volumes: journal.volumes,
    containers: [journal.service("main", { lifecycle }), container(idle, { name: "next", volumeMounts })],
  });
  expect(await ns.kubectl("exec", "p", "--container=next", "--", "cat", "/file")).toContain("written");
  await ns.delete("p");
  await ns.gone("p");
  expect(journal.lines()).toEqual(["start main", "preStop", "stopping main", "stopped main"]);
});

test("HTTP hooks send their headers, take any status, and fall back from HTTPS without Authorization", async ({
  ns,
  onTestFinished,
}) => {
  const target = await serveHttp((_, reply) => reply.writeHead(500).end());
  onTestFinished(target.close);
  const httpHeaders = [
    { name: "X-Hook", value: "yes" },
    { name: "Authorization", value: "Bearer secret" },
  ];
  const lifecycle = {
    postStart: { httpGet: { host: target.host, port: "hooks", path: "/started", scheme: "HTTPS", httpHeaders } },
    preStop: { httpGet: { host: target.host, port: target.port, path: "/stopping", httpHeaders } },
  };
  const ports = [{ name: "hooks", containerPort: target.port }];
  await ns.start("p", { terminationGracePeriodSeconds: 200, containers: [container(idle, { lifecycle, ports })] });
  await ns.delete("p");
  await ns.gone("p");

  const [started, stopping] = target.seen();
  expect(target.seen().map(({ path }) => path)).toEqual(["/started", "/stopping"]);
  expect(stopping?.headers).toMatchObject({
    "x-hook": "yes",
    authorization: "Bearer secret",
    "user-agent": "kube-lifecycle/1.34",
  });
  expect([started?.headers["x-hook"], started?.headers.authorization]).toEqual(["yes", undefined]);
});

test(
  "an HTTPS hook that falls back to HTTP is a warning on the pod",
  differs("a-hook-that-falls-back-to-http-is-reported"),
  async ({ ns, onTestFinished }) => {
    const target = await serveHttp();
    onTestFinished(target.close);
    const postStart = { httpGet: { host: target.host, port: target.port, scheme: "HTTPS" } };
    await ns.create("p", { containers: [container(idle, { lifecycle: { postStart } })] });
    expect(await ns.event("p", "LifecycleHTTPFallback")).toMatchObject({
      type: "Warning",
      message: `request to HTTPS lifecycle hook ${target.host}:${target.port} got HTTP response, retry with HTTP succeeded`,
    });
  },
);

test("a sleep hook delays SIGTERM", async ({ ns }) => {
  const journal = createJournal();
  const lifecycle = { postStart: { sleep: { seconds: 0 } }, preStop: { sleep: { seconds: 4 } } };
  await ns.start("p", {
    terminationGracePeriodSeconds: 200,
    volumes: journal.volumes,
    containers: [journal.service("main", { lifecycle })],
  });
  const startMs = Date.now();
  await ns.delete("p");
  await journal.has("stopping main");
  expect(Date.now() - startMs).toBeGreaterThan(4000);
});

test("a failed postStart hook stops its container, and the pod is never Ready", async ({ ns }) => {
  const lifecycle = { postStart: shell("exit 1") };
  await ns.create("p", {
    restartPolicy: "Never",
    containers: [container("", { command: ["sleep", "9999"], lifecycle })],
    terminationGracePeriodSeconds: 1,
  });
  const pod = await ns.wait("p", isFinished);
  expect([pod.status?.phase, statusOf(pod)?.state?.terminated?.exitCode]).toEqual(["Failed", 137]);
  expect(await ns.event("p", "FailedPostStartHook")).toMatchObject({
    type: "Warning",
    message: "PostStartHook failed",
  });
  await ns.event("p", "Killing", /^FailedPostStartHook$/);
  expect(ns.history("p").filter(isReady)).toEqual([]);
});

test("a preStop hook that fails or hangs does not keep a pod from stopping", async ({ ns }) => {
  const hooked = (name: string, script: string): V1Container =>
    container(idle, { name, lifecycle: { preStop: shell(script) } });
  await ns.start("p", {
    terminationGracePeriodSeconds: 10,
    containers: [hooked("fails", "exit 1"), hooked("hangs", "sleep 9999")],
  });
  await ns.delete("p");
  await ns.gone("p");
  expect(await ns.event("p", "FailedPreStopHook")).toMatchObject({
    type: "Warning",
    message: "PreStopHook failed",
    involvedObject: { fieldPath: "spec.containers{fails}" },
  });
});

test("deleting a pod interrupts a hung postStart hook", differs("deletion-interrupts-a-wait"), async ({ ns }) => {
  const journal = createJournal();
  const lifecycle = { postStart: shell(`${note("hanging")}; sleep 9999`) };
  await ns.create("p", {
    terminationGracePeriodSeconds: 9999,
    volumes: journal.volumes,
    containers: [journal.service("main", { lifecycle })],
  });
  await Promise.all([journal.has("hanging"), journal.has("start main")]);
  await ns.delete("p");
  await ns.gone("p");
  expect(journal.lines()).toContain("stopped main");
  expect(ns.history("p").filter(isReady)).toEqual([]);
});

test(
  "containers are created side by side and started in order",
  differs("containers-are-created-side-by-side"),
  async ({ ns, signal, onTestFinished }) => {
    const names = ["a", "b", "c"];
    const pod = await ns.start("p", { containers: names.map((name) => container(idle, { name })) });
    const cri = createCriClient({ endpoint: facts.runtimeEndpoint });
    onTestFinished(() => cri.close());
    const inspect = (name: string): Promise<ContainerStatus> =>
      until(
        `the status of ${name}`,
        async () => (await cri.runtime.containerStatus({ containerId: containerIdOf(pod, name) }, { signal })).status,
      );
    const [a, b, c] = await Promise.all([inspect("a"), inspect("b"), inspect("c")]);
    expect(a.startedAt).toBeLessThan(b.startedAt);
    expect(b.startedAt).toBeLessThan(c.startedAt);
    expect(c.createdAt).toBeLessThan(b.startedAt);
  },
);
