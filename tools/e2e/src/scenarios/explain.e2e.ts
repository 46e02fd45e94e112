import { statSync } from "node:fs";
import type { V1Container, V1Pod, V1PodSpec, V1Volume } from "@kubernetes/client-node";
import { expect } from "vitest";
import { explain, untilExplained } from "../harness/explain.ts";
import {
  capture,
  container,
  differs,
  facts,
  hasRestarted,
  idle,
  isFinished,
  serve,
  test,
  waitsFor,
} from "../harness/index.ts";

const ours = differs("the-node-explains-itself");

const withMain = (fields: Partial<V1Container>, script = idle): Partial<V1PodSpec> => ({
  containers: [container(script, fields)],
});
const withVolume = (source: Omit<V1Volume, "name">): Partial<V1PodSpec> => ({
  ...withMain({ volumeMounts: [{ name: "v", mountPath: "/v" }] }),
  volumes: [{ name: "v", ...source }],
});

interface Breakage {
  readonly spec: Partial<V1PodSpec>;
  /** How the API shows that the trouble has come: a state of the pod, or the reason of an event. */
  readonly sign: ((pod: V1Pod) => boolean) | string;
  readonly reason: RegExp;
  readonly summary: RegExp;
  /** The error and the fix. */
  readonly details: RegExp;
}

const BREAKAGES: Record<string, Breakage> = {
  "a missing Secret": {
    spec: withVolume({ secret: { secretName: "db-login" } }),
    sign: "FailedMount",
    reason: /^FailedMount$/,
    summary: /the Secret e2e-\w+\/db-login, which does not exist/,
    details: /secret "db-login" not found.*Create the Secret/,
  },
  "a missing key of a ConfigMap": {
    spec: withMain({
      env: [{ name: "A", valueFrom: { configMapKeyRef: { name: "kube-root-ca.crt", key: "colour" } } }],
    }),
    sign: waitsFor("CreateContainerConfigError"),
    reason: /^CreateContainerConfigError$/,
    summary: /the key "colour" in the ConfigMap e2e-\w+\/kube-root-ca.crt/,
    details: /Add that key/,
  },
  "a missing host path": {
    spec: withVolume({ hostPath: { path: "/no/such/folder", type: "Directory" } }),
    sign: "FailedMount",
    reason: /^FailedMount$/,
    summary: /the directory \/no\/such\/folder on this node/,
    details: /DirectoryOrCreate/,
  },
  "a bad image": {
    spec: withMain({ image: "busybox:no-such-tag" }),
    sign: waitsFor("ImagePullBackOff"),
    reason: /^(ImagePullBackOff|ErrImagePull)$/,
    summary: /The registry has no image busybox:no-such-tag/,
    details: /not found.*Correct the image's name or tag/,
  },
  "a private image without a login": {
    spec: withMain({ image: facts.privateRegistry.image, imagePullPolicy: "Always" }),
    sign: waitsFor("ImagePullBackOff"),
    reason: /^(ImagePullBackOff|ErrImagePull)$/,
    summary: /The registry refuses/,
    details: /imagePullSecrets/,
  },
  "a command that is not there": {
    spec: withMain({ command: ["no-such-program"] }),
    sign: "Failed",
    reason: /^(RunContainerError|CrashLoopBackOff)$/,
    summary: /Its command cannot be run/,
    details: /"no-such-program": executable file not found/,
  },
  "a crash": {
    spec: withMain({}, "exit 3"),
    sign: waitsFor("CrashLoopBackOff"),
    reason: /^CrashLoopBackOff$/,
    summary: /It exited with code 3 .*restarts? so far/,
    details: /kubectl logs -n e2e-\w+ p -c main/,
  },
  "too little memory": {
    spec: {
      ...withMain({
        command: ["dd", "if=/dev/zero", "of=/dev/null", "bs=200M"],
        resources: { limits: { memory: "32Mi" } },
      }),
      restartPolicy: "Never",
    },
    sign: isFinished,
    reason: /^(OOMKilled|Error)$/,
    summary: /killed for lack of memory; its limit is 32Mi/,
    details: /Raise resources.limits.memory/,
  },
  "a failing readiness probe": {
    spec: withMain(
      { readinessProbe: { httpGet: { path: "/nowhere", port: 80 }, periodSeconds: 2, timeoutSeconds: 10 } },
      serve,
    ),
    sign: "Unhealthy",
    reason: /^ReadinessProbeFailed$/,
    summary: /Its readiness probe has failed/,
    details: /statuscode: 404|connection refused/,
  },
  "a failing liveness probe": {
    spec: withMain({ livenessProbe: { tcpSocket: { port: 81 }, periodSeconds: 1, failureThreshold: 2 } }),
    sign: hasRestarted(),
    reason: /^(CrashLoopBackOff|Restarted|Killed)$/,
    summary: /It was stopped because its liveness probe failed/,
    details: /:81: connect: connection refused/,
  },
  "root where none may be": {
    spec: withMain({ securityContext: { runAsNonRoot: true } }),
    sign: waitsFor("CreateContainerConfigError"),
    reason: /^CreateContainerConfigError$/,
    summary: /It must not run as root/,
    details: /runAsUser/,
  },
  "a request that the node cannot meet": {
    spec: withMain({ resources: { requests: { cpu: "9999" } } }),
    sign: isFinished,
    reason: /^OutOfcpu$/,
    summary: /The node refused it/,
    details: /requested: 9999000.*Lower its requests/,
  },
};

for (const [cause, { spec, sign, reason, summary, details }] of Object.entries(BREAKAGES)) {
  test(`explain names ${cause}`, ours, async ({ ns }) => {
    await ns.create("p", spec);
    await (typeof sign === "string" ? ns.event("p", sign) : ns.wait("p", sign));
    const finding = await untilExplained(ns, "p", reason);
    expect(finding.summary).toMatch(summary);
    expect(`${finding.error} ${finding.fix}`).toMatch(details);
    expect(finding.sinceMs).toBeGreaterThan(Date.now() - 600_000);
    expect(finding.sinceMs).toBeLessThan(Date.now());
  });
}

test("explain shows where a start went, and which init container holds a pod up", ours, async ({ ns }) => {
  const init = container("until [ -e /tmp/go ]; do sleep 0.2; done", { name: "migrate" });
  await ns.create("p", { ...withMain({ readinessProbe: { tcpSocket: { port: 80 } } }, serve), initContainers: [init] });
  await ns.event("p", "Started");
  expect(await untilExplained(ns, "p", /^InitContainerRunning$/)).toMatchObject({
    container: "migrate",
    failing: false,
  });

  // The exec may end with its container.
  await ns.kubectl("exec", "p", "-c", "migrate", "--", "touch", "/tmp/go").catch(() => {});
  await ns.wait("p");
  const text = await explain(`${ns.name}/p`);
  expect(text).toMatch(/^e2e-\w+\/p is ready\./);
  const steps = [...text.matchAll(/^ {2}(\w.*?) +\+\d/gm)]
    .map(([, label]) => label)
    .filter((label) => !label?.startsWith("pull"));
  // The token's volume is set up beside the sandbox, so either may come first.
  expect(steps.slice(1, 3)).toContain("volumes");
  expect(steps.filter((label) => label !== "volumes")).toEqual([
    "admission",
    "sandbox",
    "create migrate",
    "start migrate",
    "run migrate",
    "create main",
    "start main",
    "readiness probe main",
  ]);
});

test("only root can reach the socket of explain", ours, async () => {
  expect(statSync("/run/kubelet-ts")).toMatchObject({ uid: 0, mode: 0o40_700 });
  const ask = [
    "curl",
    "--silent",
    "--fail",
    "--unix-socket",
    "/run/kubelet-ts/explain.sock",
    "http://kubelet/",
  ] as const;
  expect((await capture([...ask])).exitCode).toBe(0);
  expect((await capture(["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", ...ask])).exitCode).toBe(7);
});
