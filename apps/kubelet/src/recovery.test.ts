import { KubeletError } from "@kubelet-ts/base";
import { pods } from "@kubelet-ts/kube-client";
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
