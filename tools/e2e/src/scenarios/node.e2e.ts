import { readFileSync } from "node:fs";
import { cpus, release, totalmem } from "node:os";
import type { V1Lease } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  coordination,
  currentCluster,
  eventually,
  facts,
  nodeCondition,
  nodeEvents,
  readNode,
  test,
  until,
} from "../harness/index.ts";

const architecture = process.arch === "x64" ? "amd64" : process.arch;

test("the Node has the well-known labels, the attach annotation and its addresses", async () => {
  const { metadata, status } = await readNode();
  expect(metadata?.labels).toMatchObject({
    "kubernetes.io/hostname": facts.nodeName,
    "kubernetes.io/os": "linux",
    "kubernetes.io/arch": architecture,
  });
  expect(metadata?.annotations?.["volumes.kubernetes.io/controller-managed-attach-detach"]).toBe("true");
  expect(status?.addresses).toEqual([
    { type: "InternalIP", address: facts.nodeIp },
    { type: "Hostname", address: facts.nodeName },
  ]);
  expect(status?.daemonEndpoints?.kubeletEndpoint).toEqual({ Port: 10250 });
});

test("the Node's capacity is the machine's, and allocatable is that less the eviction threshold", async () => {
  const { capacity, allocatable } = (await readNode()).status ?? {};
  const memoryKiB = totalmem() / 1024;
  expect(capacity).toMatchObject({ cpu: String(cpus().length), memory: `${memoryKiB}Ki`, pods: "110" });
  expect(capacity?.["ephemeral-storage"]).toMatch(/^[1-9]/);
  expect(allocatable).toMatchObject({ cpu: capacity?.["cpu"], memory: `${memoryKiB - 100 * 1024}Ki`, pods: "110" });
});

test("the Node's info names the kernel, the boot, the runtime and the kubelet", async () => {
  expect((await readNode()).status?.nodeInfo).toMatchObject({
    architecture,
    operatingSystem: "linux",
    kernelVersion: release(),
    bootID: readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim(),
    containerRuntimeVersion: expect.stringContaining(currentCluster().programs.containerdVersion),
    kubeletVersion: expect.stringMatching(/^v1\.34\.3/),
  });
});

test("a healthy Node is Ready and under no pressure", async () => {
  const expected = [
    { type: "MemoryPressure", status: "False", reason: "KubeletHasSufficientMemory" },
    { type: "DiskPressure", status: "False", reason: "KubeletHasNoDiskPressure" },
    { type: "PIDPressure", status: "False", reason: "KubeletHasSufficientPID" },
    { type: "Ready", status: "True", reason: "KubeletReady" },
  ];
  expect(await Promise.all(expected.map(({ type }) => nodeCondition(type)))).toMatchObject(expected);
});

test("the Node lists the images that were pulled", async ({ ns }) => {
  await ns.start("p");
  const image = await until(
    "the image in the Node's status",
    async () => (await readNode()).status?.images?.find(({ names }) => names?.includes("docker.io/library/busybox:1")),
    { intervalMs: 1000 },
  );
  expect(image.sizeBytes).toBeGreaterThan(100_000);
});

test("the Node's start is told by events", async () => {
  const told = expect.arrayContaining(["Starting", "NodeHasSufficientMemory", "NodeHasNoDiskPressure"]);
  await eventually(async () => expect((await nodeEvents()).map(({ reason }) => reason)).toEqual(told), {
    intervalMs: 1000,
  });
});

test("the Lease belongs to the Node and is renewed", async () => {
  const read = (): Promise<V1Lease> =>
    coordination.readNamespacedLease({ namespace: "kube-node-lease", name: facts.nodeName });
  const first = await read();
  const later = await until(
    "a renewal",
    async () => {
      const lease = await read();
      return new Date(lease.spec?.renewTime ?? 0) > new Date(first.spec?.renewTime ?? 0) && lease;
    },
    { intervalMs: 1000 },
  );
  expect(later.spec).toMatchObject({ holderIdentity: facts.nodeName, leaseDurationSeconds: 40 });
  expect(later.metadata?.ownerReferences).toMatchObject([{ kind: "Node", uid: (await readNode()).metadata?.uid }]);
});
