import { KubeletError, untilAborted } from "@kubelet-ts/base";
import { pods, runtimeClasses } from "@kubelet-ts/kube-client";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { createSimulatedNode } from "./testing/simulated-node.ts";

const VOLUMES = "/var/lib/kubelet/pods/uid-web/volumes";

/** A pod that has a token and ignores SIGTERM is being deleted, and the agent has crashed. */
async function crashDuringDeletion(terminationGracePeriodSeconds: number) {
  const node = createSimulatedNode(1);
  const main = makeContainer("main", {
    command: ["sh", "-c", "trap '' TERM; serve"],
    volumeMounts: [{ name: "token", mountPath: "/token" }],
  });
  const volumes = [
    { name: "token", projected: { sources: [{ serviceAccountToken: { path: "t", expirationSeconds: 600 } }] } },
  ];
  const pod = node.api.create(pods, makePod("web", { containers: [main], volumes, terminationGracePeriodSeconds }));
  const first = node.boot();
  await node.clock.advance(2000);
  node.api.delete(pods, pod.metadata);
  await first.crash();
  return node;
}

test("an agent that starts within a long grace period goes on renewing the pod's token", async () => {
  const { clock, host, boot } = await crashDuringDeletion(3600);
  const token = () => host.now.readText(`${VOLUMES}/kubernetes.io~projected/token/t`);
  boot();
  await clock.advance(10_000);
  const first = token();
  await clock.advance(500_000);
  expect(token()).not.toBe(first);
});

test("a pod's folder that cannot be read for a while does not end the agent", async () => {
  const { api, clock, host, boot } = await crashDuringDeletion(5);
  let failures = 3;
  host.intercept = (operation, path) => {
    if (operation === "list" && path === VOLUMES && failures-- > 0) throw new KubeletError("EIO", "I/O error");
  };
  const agent = boot();
  await clock.advance(15_000);
  await agent.crash();
  expect([api.list(pods), host.now.list("/var/lib/kubelet/pods")]).toEqual([[], []]);
});

test("a container that was stopped to be restarted does not show as finished while its pod waits to be let in", async () => {
  const { api, cri, clock, boot } = createSimulatedNode(1);
  const main = makeContainer("main", { command: ["sh", "-c", "trap 'exit 0' TERM; serve"] });
  const { metadata } = api.create(pods, makePod("web", { restartPolicy: "OnFailure", containers: [main] }));
  const resources = { requests: { cpu: "3" } };
  const stubborn = makeContainer("main", { command: ["sh", "-c", "trap '' TERM; serve"], resources });
  const hog = api.create(pods, makePod("hog", { containers: [stubborn] }));
  const first = boot();
  await clock.advance(2000);
  cri.intercept("stopPodSandbox", (_, signal) => untilAborted(signal).then(() => signal.throwIfAborted()));
  cri.killSandbox(cri.sandboxes().find(({ status }) => status.metadata?.name === "web")!.status.id);
  await clock.advance(2000);
  await first.crash();

  // It now needs room that a pod on its way out still has.
  const containers = [{ name: "main", resources }];
  api.patch(pods, metadata, { spec: { containers } });
  api.delete(pods, hog.metadata);
  const second = boot();
  await clock.advance(5000);
  await second.crash();
  const { state } = api.get(pods, metadata)!.status!.containerStatuses![0]!;
  expect(state).toEqual({ waiting: { reason: "ContainerCreating" } });
});

const token = { projected: { sources: [{ serviceAccountToken: { path: "t" } }] } };

test.each([
  ["its token", token, {}, 1],
  ["its token under a RuntimeClass", token, { runtimeClassName: "other" }, 0],
  ["a ConfigMap", { configMap: { name: "c" } }, {}, 0],
])("while a pod waits for %s, no container is made", async (_, source, spec, sandboxes) => {
  const { api, cri, clock, boot } = createSimulatedNode(1);
  api.create(runtimeClasses, { metadata: { name: "other" }, handler: "runc" });
  const agent = boot();
  await clock.advance(2000);
  api.inject(({ resource }) =>
    /^(configmaps|serviceaccounts)/.test(resource) ? { kind: "delay", delayMs: 1000 } : undefined,
  );
  const main = makeContainer("main", { volumeMounts: [{ name: "v", mountPath: "/v" }] });
  api.create(pods, makePod("web", { containers: [main], volumes: [{ name: "v", ...source }], ...spec }));
  await clock.advance(500);
  expect([cri.sandboxes().length, cri.containers().length]).toEqual([sandboxes, 0]);
  await agent.crash();
});
