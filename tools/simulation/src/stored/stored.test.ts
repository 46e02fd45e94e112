import { readdirSync, readFileSync } from "node:fs";
import { nodes, pods } from "@kubelet-ts/kube-client";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { leftovers, lostData } from "../checks/leftovers.ts";
import { DEVICE_RESOURCE } from "../world/device-plugin.ts";
import { MANIFESTS, NODE_NAME } from "../world/profile.ts";
import { createCalmNode } from "./calm-node.ts";
import { restoreSnapshot, type Snapshot } from "./snapshot.ts";

const FIXTURES = new URL("fixtures/", import.meta.url);

describe.for(readdirSync(FIXTURES))("what %s stored", (file) => {
  const snapshot = JSON.parse(readFileSync(new URL(file, FIXTURES), "utf8")) as Snapshot;

  async function open() {
    const { world, complaints, boot } = createCalmNode();
    await restoreSnapshot(world, snapshot);
    const restoring = world.cri.calls.length;
    const agent = boot();
    onTestFinished(() => void agent.kill());
    await world.clock.advance(30_000);
    const statusOf = (name: string) => world.api.get(pods, { namespace: "default", name })?.status;
    return { ...world, world, complaints, statusOf, calls: world.cri.calls.slice(restoring) };
  }

  test("opens with no complaint but the broken manifest's, and nothing is started or stopped", async () => {
    const { complaints, calls, statusOf, api } = await open();
    expect(complaints.filter((line) => !line.includes("static.json"))).toEqual([]);
    expect(
      calls.map(({ method }) => method).filter((method) => /^(runPod|create|start|stopContainer)/.test(method)),
    ).toEqual([]);
    const running = ["volumes", "hardware", "users", `static-${NODE_NAME}`];
    expect(running.filter((name) => !statusOf(name)?.containerStatuses?.[0]?.ready)).toEqual([]);
    expect(statusOf("evicted")).toMatchObject({ phase: "Failed", reason: "Evicted" });
    expect(api.get(nodes, { name: NODE_NAME })?.status?.volumesInUse).toHaveLength(1);
  });

  test("keeps its CPU, device, port and user ids from a new pod", async () => {
    const { api, clock, cri, statusOf } = await open();
    const limits = { cpu: "2", memory: "64Mi", [DEVICE_RESOURCE]: "2" };
    const main = makeContainer("main", { resources: { limits, requests: limits } });
    const ports = [{ containerPort: 80, hostPort: 8001, protocol: "TCP" }];
    api.create(pods, makePod("rest", { hostUsers: false, containers: [main] }));
    api.create(pods, makePod("port", { containers: [makeContainer("main", { ports })] }));
    await clock.advance(5000);

    const holders = cri.containers().filter(({ config }) => config.devices.length > 0);
    const devices = holders.flatMap(({ config }) => config.devices.map(({ hostPath }) => hostPath));
    expect([devices.length, new Set(devices).size]).toEqual([3, 3]);
    expect(holders.map(({ status }) => status.resources?.linux?.cpusetCpus)).toEqual(["1", "2-3"]);
    const firstIds = cri
      .sandboxes()
      .flatMap(({ config }) => config.linux?.securityContext?.namespaceOptions?.usernsOptions?.uids ?? []);
    expect(new Set(firstIds.map(({ hostId }) => hostId)).size).toBe(2);
    expect(statusOf("port")?.reason).toBe("NodePorts");
  });

  test("is cleared away whole when its pods are deleted", async () => {
    const { world, api, clock, host } = await open();
    host.now.remove(`${MANIFESTS}/static.json`);
    for (const { metadata } of api.list(pods)) api.delete(pods, metadata);
    await clock.advance(120_000);
    expect([...leftovers(world), lostData(world)]).toEqual([undefined]);
  });
});
