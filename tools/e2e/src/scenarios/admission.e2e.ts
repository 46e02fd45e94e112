import type { V1ObjectMeta, V1PodSpec } from "@kubernetes/client-node";
import { expect } from "vitest";
import { container, facts, idle, isFinished, kubectl, runtimeIds, test, type TestNamespace } from "../harness/index.ts";

async function expectRejection(
  ns: TestNamespace,
  reason: string,
  message: string | RegExp,
  spec: Partial<V1PodSpec>,
  metadata?: V1ObjectMeta,
): Promise<void> {
  const name = (await ns.create("", spec, { generateName: "rejected-", ...metadata })).metadata?.name ?? "";
  const { status } = await ns.wait(name, isFinished);
  const event = await ns.event(name, status?.reason ?? "");
  expect(event).toMatchObject({
    type: "Warning",
    reason,
    message: typeof message === "string" ? message : expect.stringMatching(message),
  });
  expect(status).toMatchObject({ phase: "Failed", message: `Pod was rejected: ${event.message}` });
  expect(await runtimeIds(ns, name)).toEqual([]);
}

const limitedTo = (limits: Record<string, string>): Partial<V1PodSpec> => ({
  containers: [container(idle, { resources: { limits } })],
});

const requiring = (key: string, operator: string, values?: string[]): Partial<V1PodSpec> => ({
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: [{ matchExpressions: [{ key, operator, values }] }],
      },
    },
  },
});

test("a pod that asks for more CPU, memory, storage or huge pages than the node has is rejected", async ({ ns }) => {
  for (const [resource, amount, requested] of [
    ["cpu", "9000", 9_000_000],
    ["memory", "1Pi", 2 ** 50],
    ["ephemeral-storage", "1Pi", 2 ** 50],
    ["hugepages-2Mi", "1Pi", 2 ** 50],
  ] as const) {
    const message = new RegExp(
      `^Node didn't have enough resource: ${resource}, requested: ${requested}, used: \\d+, capacity: \\d+$`,
    );
    await expectRejection(ns, `OutOf${resource}`, message, limitedTo({ memory: "16Mi", [resource]: amount }));
  }
  const podLevel = { resources: { requests: { cpu: "9000" } } };
  await expectRejection(ns, "OutOfcpu", /requested: 9000000,/, podLevel);
});

test("an extended resource that the node does not list is no obstacle", async ({ ns }) => {
  expect((await ns.start("p", limitedTo({ "example.com/licence": "1" }))).status?.phase).toBe("Running");
});

test("a host port that is taken rejects a pod, unless its protocol differs", async ({ ns }) => {
  const onPort = (protocol: string): Partial<V1PodSpec> => ({
    hostNetwork: true,
    containers: [container(idle, { ports: [{ containerPort: 18_431, protocol }] })],
  });
  await Promise.all([ns.start("tcp", onPort("TCP")), ns.start("udp", onPort("UDP"))]);
  const message = "Predicate NodePorts failed: node(s) didn't have free ports for the requested pod ports";
  await expectRejection(ns, "NodePorts", message, onPort("TCP"));
});

test("nodeSelector and node affinity are checked against the Node's newest labels", async ({ ns, onTestFinished }) => {
  const message = "Predicate NodeAffinity failed: node(s) didn't match Pod's node affinity/selector";
  await expectRejection(ns, "NodeAffinity", message, { nodeSelector: { [ns.name]: "7" } });
  await expectRejection(ns, "NodeAffinity", message, requiring("kubernetes.io/hostname", "NotIn", [facts.nodeName]));

  onTestFinished(async () => {
    await kubectl("label", "node", facts.nodeName, `${ns.name}-`);
  });
  await kubectl("label", "node", facts.nodeName, `${ns.name}=7`);
  await ns.start("p", { nodeSelector: { [ns.name]: "7" }, ...requiring(ns.name, "Gt", ["6"]) });
});

test("a pod for another operating system is rejected", async ({ ns }) => {
  await expectRejection(ns, "PodOSNotSupported", "Failed to admit pod as the OS field doesn't match node OS", {
    os: { name: "windows" },
  });
  const message = "Failed to admit pod as the `kubernetes.io/os` label doesn't match node label";
  await expectRejection(
    ns,
    "PodOSSelectorNodeLabelDoesNotMatch",
    message,
    {},
    { labels: { "kubernetes.io/os": "windows" } },
  );
});

test("a sysctl that is not allowed rejects a pod", async ({ ns }) => {
  const securityContext = { sysctls: [{ name: "net.core.somaxconn", value: "1024" }] };
  await expectRejection(ns, "SysctlForbidden", 'forbidden sysctl: "net.core.somaxconn" not allowlisted', {
    securityContext,
  });
});

test("a static pod that refers to an API object is refused, and its neighbour runs", async ({ ns }) => {
  ns.writeManifest(
    "refers.json",
    ns.manifest("refers", { volumes: [{ name: "v", configMap: { name: "kube-root-ca.crt" } }] }),
  );
  ns.writeManifest("plain.json", ns.manifest("plain"));
  await ns.wait(`plain-${facts.nodeName}`);
  expect(ns.history(`refers-${facts.nodeName}`)).toEqual([]);
  expect(await runtimeIds(ns, `refers-${facts.nodeName}`)).toEqual([]);
});
