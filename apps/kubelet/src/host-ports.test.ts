import { pods } from "@kubelet-ts/kube-client";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { createSimulatedNode, MANIFESTS } from "./testing/simulated-node.ts";

const ports = [{ containerPort: 80, hostPort: 8080 }];
const server = (name: string, image = "busybox:1") =>
  makePod(name, {
    containers: [makeContainer("main", { image, ports, command: ["sh", "-c", "trap '' TERM; serve"] })],
  });

/** The pod `old` has the port, and the agent has crashed. */
async function afterCrash(image?: string, restartPolicy?: "Never") {
  const node = createSimulatedNode(1);
  const pod = server("old", image);
  const old = node.api.create(pods, { ...pod, spec: { ...pod.spec, ...(restartPolicy && { restartPolicy }) } });
  const first = node.boot();
  await node.clock.advance(2000);
  await first.crash();
  const holders = () => node.cri.sandboxes().flatMap(({ status }) => (status.network?.ip ? status.metadata!.name : []));
  const together: string[] = [];
  node.cri.intercept("runPodSandbox", () => void together.push(...holders()));
  return { ...node, old, holders, together };
}

test("a pod that was deleted while the agent was away keeps its host port until it has stopped", async () => {
  const { api, clock, boot, old, holders, together } = await afterCrash();
  api.delete(pods, old.metadata, { gracePeriodSeconds: 0 });
  api.create(pods, server("new"));
  boot();
  await clock.advance(35_000);
  expect([holders(), together]).toEqual([["new"], []]);
});

test.each([
  ["runs", "busybox:1"],
  ["has only a sandbox", "missing:1"],
])("a static pod does not take the host port of a pod that %s while the API server is away", async (_, image) => {
  const { api, host, clock, boot, holders } = await afterCrash(image);
  api.setDown(true);
  const manifest = (name: string, port: number) => {
    const containers = [{ name, image: "busybox:1", ports: [{ containerPort: 80, hostPort: port }] }];
    host.put(
      `${MANIFESTS}/${name}.json`,
      JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name }, spec: { containers } }),
    );
  };
  manifest("rival", 8080);
  manifest("other", 9090);
  boot();
  await clock.advance(5000);
  expect(holders()).toEqual(["old", "other-node"]);
});

test("a pod whose sandbox died while the agent was away comes before a newcomer", async () => {
  const { api, cri, clock, boot, holders, together } = await afterCrash();
  cri.killSandbox(cri.sandboxes()[0]!.status.id);
  const newcomer = api.create(pods, server("new"));
  boot();
  await clock.advance(35_000);
  expect([holders(), together, api.get(pods, newcomer.metadata)?.status?.reason]).toEqual([["old"], [], "NodePorts"]);
});

test("a pod that ended while the agent was away keeps its host port until its sandbox has been stopped", async () => {
  const { api, cri, clock, boot, holders, together } = await afterCrash(undefined, "Never");
  cri.killSandbox(cri.sandboxes()[0]!.status.id);
  cri.intercept("stopPodSandbox", () => new Promise<void>((resolve) => clock.after(1000, resolve)));
  api.create(pods, server("new"));
  boot();
  await clock.advance(35_000);
  expect([holders(), together]).toEqual([["new"], []]);
});
