import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { makePod } from "@kubelet-ts/kube-model/testing";
import { PodResourcesLister } from "@kubelet-ts/plugins/pod-resources";
import { PodResourcesLister as AlphaLister } from "@kubelet-ts/plugins/pod-resources-v1alpha1";
import { createFakeGrpc } from "@kubelet-ts/plugins/testing";
import { expect, onTestFinished, test } from "vitest";
import { podResourcesServices } from "./service.ts";
import { createPodResourcesSocket } from "./socket.ts";

const HOLDINGS = {
  cpus: [2, 3],
  memory: [{ resource: "memory", bytes: 2 ** 40, nodes: [0, 1] }],
  devices: [{ resource: "example.com/gpu", ids: ["a"], nodes: [] }],
  claims: [
    { name: "c", namespace: "default", devices: [{ driver: "d", pool: "p", name: "n", cdiDevices: ["d/k=n"] }] },
  ],
};

test("loads at the first call, and tells every kind of hardware", async () => {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const grpc = createFakeGrpc({ host, clock });
  const requests: unknown[] = [];
  async function load() {
    requests.push("load");
    const managers = { holdings: () => HOLDINGS, allocatable: () => HOLDINGS };
    return podResourcesServices({
      managers,
      pods: () => [makePod("p")],
      onRequest: (request) => requests.push(request),
    });
  }
  onTestFinished(start(createPodResourcesSocket({ load, grpc, host, clock })).stop);
  await clock.advance(0);
  expect([requests, host.now.stat("/var/lib/kubelet/pod-resources")?.mode]).toEqual([[], 0o750]);

  const connection = grpc.dial("/var/lib/kubelet/pod-resources/kubelet.sock");
  const api = connection.client(PodResourcesLister);
  const hardware = {
    cpuIds: [2n, 3n],
    memory: [{ memoryType: "memory", size: 2n ** 40n, topology: { nodes: [{ ID: 0n }, { ID: 1n }] } }],
    devices: [{ resourceName: "example.com/gpu", deviceIds: ["a"] }],
  };
  const claimResources = [{ driverName: "d", poolName: "p", deviceName: "n", cdiDevices: [{ name: "d/k=n" }] }];
  const main = {
    name: "main",
    ...hardware,
    dynamicResources: [{ claimName: "c", claimNamespace: "default", claimResources }],
  };
  expect((await clock.drive(api.list({}))).podResources).toMatchObject([
    { name: "p", namespace: "default", containers: [main] },
  ]);
  expect(await clock.drive(api.getAllocatableResources({}))).toMatchObject(hardware);
  await expect(clock.drive(api.get({ podName: "p", podNamespace: "other" }))).rejects.toThrow(
    "pod p in namespace other not found",
  );
  expect((await clock.drive(connection.client(AlphaLister).list({}))).podResources).toMatchObject([
    { name: "p", namespace: "default", containers: [{ name: "main", devices: hardware.devices }] },
  ]);
  expect(requests).toEqual([
    "load",
    { version: "v1", method: "list", failed: false },
    { version: "v1", method: "get_allocatable", failed: false },
    { version: "v1", method: "get", failed: true },
    { version: "v1alpha1", method: "list", failed: false },
  ]);
});
