import { existsSync } from "node:fs";
import type { CoreV1Event, V1Container, V1PodSpec } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  container,
  differs,
  facts,
  idle,
  isFinished,
  isRunning,
  nodeEvents,
  nodeFolder,
  runtimeIds,
  statusOf,
  test,
  until,
  waitingMessages,
} from "../harness/index.ts";

/** Specs that an API server would have refused, or that need one. */
function badSpecs(outside: string): Partial<V1PodSpec>[] {
  const escape = `../../../../../../../..${outside}/escaped`;
  const mounting = (name: string, subPath?: string): V1Container[] => [
    container(idle, { volumeMounts: [{ name, mountPath: "/v", subPath }] }),
  ];
  const items = [{ path: escape, fieldRef: { fieldPath: "metadata.name" } }];
  return [
    { volumes: [{ name: "v", secret: { secretName: "s", optional: true } }] },
    { containers: [container(idle, { envFrom: [{ configMapRef: { name: "c", optional: true } }] })] },
    { serviceAccountName: "default" },
    { containers: [container(idle, { name: escape })] },
    { volumes: [{ name: escape, emptyDir: {} }], containers: mounting(escape) },
    { volumes: [{ name: "v", emptyDir: {} }], containers: mounting("v", escape) },
    { volumes: [{ name: "v", downwardAPI: { items } }], containers: mounting("v") },
  ];
}

test("a container that the kernel cannot start fails alone", async ({ ns }) => {
  const containers = [
    container("true", { name: "nul", env: [{ name: "K", value: "a\0b" }] }),
    container("true", { name: "folder", workingDir: "/etc/passwd" }),
    container("true"),
  ];
  await ns.create("p", { restartPolicy: "Never", containers });
  const pod = await ns.wait("p", isFinished);
  const reasons = containers.map(({ name }) => statusOf(pod, name)?.state?.terminated?.reason);
  expect(reasons).toEqual(["StartError", "StartError", "Completed"]);
});

test("a static pod that refers to an API object, or whose paths lead outside, never runs", async ({ ns }) => {
  const outside = nodeFolder();
  const specs = badSpecs(outside);
  specs.forEach((spec, index) => ns.writeManifest(`bad${index}.json`, ns.manifest(`bad${index}`, spec)));
  ns.writeManifest("good.json", ns.manifest("good"));
  await ns.wait(`good-${facts.nodeName}`);
  for (const index of specs.keys()) expect(await runtimeIds(ns, `bad${index}-${facts.nodeName}`)).toEqual([]);
  expect(existsSync(`${outside}/escaped`)).toBe(false);
});

test(
  "a refused static pod is an event that names the field",
  differs("a-broken-manifest-is-reported"),
  async ({ ns }) => {
    const path = ns.writeManifest("bad.json", ns.manifest("bad", { imagePullSecrets: [{ name: "s" }] }));
    const look = async (): Promise<CoreV1Event | undefined> =>
      (await nodeEvents()).find(({ message }) => message?.includes(path));
    expect(await until(`an event about ${path}`, look, { intervalMs: 1000 })).toMatchObject({
      reason: "InvalidManifest",
      message: expect.stringMatching(/spec\.imagePullSecrets .*API object/),
    });
  },
);

test(
  "a field that is not honoured gets an event that names it, and the pod runs",
  differs("a-field-that-is-not-honoured-is-reported"),
  async ({ ns }) => {
    const main = container(idle, {
      lifecycle: { stopSignal: "SIGUSR1" },
      restartPolicy: "Never",
      restartPolicyRules: [{ action: "Restart", exitCodes: { operator: "In", values: [42] } }],
    });
    await ns.start("p", {
      os: { name: "linux" },
      hostnameOverride: "other",
      initContainers: [container("true", { name: "init", ports: [{ containerPort: 80, hostPort: 18_090 }] })],
      containers: [main],
    });
    const { type, message } = await ns.event("p", "FieldIgnored");
    expect(type).toBe("Warning");
    expect(message?.match(/spec\.\S+/g)?.toSorted()).toEqual([
      "spec.containers[0].lifecycle.stopSignal",
      "spec.containers[0].restartPolicy",
      "spec.containers[0].restartPolicyRules",
      "spec.hostnameOverride",
      "spec.initContainers[0].ports[0].hostPort",
    ]);
  },
);

test(
  "a container that needs a variable from a file or an unknown volume is held back, and told why",
  differs("a-field-that-is-not-honoured-is-reported"),
  async ({ ns }) => {
    const env = [{ name: "K", valueFrom: { fileKeyRef: { volumeName: "v", path: "env", key: "K" } } }];
    await ns.create("file", {
      volumes: [{ name: "v", emptyDir: {} }],
      containers: [container(idle, { name: "reader", env }), container()],
    });
    await ns.create("volume", {
      volumes: [{ name: "v", image: { reference: facts.image } }],
      containers: [container(idle, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    });

    expect((await waitingMessages(ns, "file", "CreateContainerConfigError", ["reader"])).reader).toContain(
      "fileKeyRef",
    );
    await ns.wait("file", isRunning);
    await ns.event("volume", "FailedMount", /volumes of type image are not supported/);
  },
);
