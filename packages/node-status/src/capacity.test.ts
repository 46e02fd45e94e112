import { parseQuantity } from "@kubelet-ts/kube-model";
import fc from "fast-check";
import { expect, test } from "vitest";
import { nodeResources } from "./capacity.ts";

const GIB = 2n ** 30n;
const hardware = { cpuCount: 4, memoryBytes: 8n * GIB, storageBytes: 100n * GIB, hugePages: [] };

test("reservations, eviction thresholds and huge pages are kept from pods", () => {
  const hugePages = [{ pageBytes: 2n ** 21n, count: 512n }];
  const resources = nodeResources(
    { ...hardware, hugePages },
    {
      kubeReserved: { cpu: "100m", memory: "1Gi", pid: "1000" },
      systemReserved: { cpu: "0.4", "ephemeral-storage": "1Gi" },
      evictionHard: { "memory.available": "100Mi", "nodefs.available": "9Gi", "imagefs.available": "15%" },
    },
  );
  const shared = { pods: "110", "hugepages-2Mi": "1Gi" };
  expect(resources).toEqual({
    capacity: { ...shared, cpu: "4", memory: "8Gi", "ephemeral-storage": "100Gi" },
    unreserved: { ...shared, cpu: "3500m", memory: "7Gi", "ephemeral-storage": "99Gi" },
    allocatable: { ...shared, cpu: "3500m", memory: "6044Mi", "ephemeral-storage": "90Gi" },
  });
});

test.each([
  ["10%", "96636764000"],
  ["0%", "100Gi"],
  ["100%", "100Gi"],
])("a threshold of %s of the disk leaves %s, with the Go kubelet's rounding", (threshold, left) => {
  const { allocatable } = nodeResources(hardware, { evictionHard: { "nodefs.available": threshold } });
  expect(allocatable["ephemeral-storage"]).toBe(left);
});

test("the lower of maxPods and podsPerCore holds", () => {
  expect(nodeResources(hardware, { maxPods: 110, podsPerCore: 10 }).capacity.pods).toBe("40");
  expect(nodeResources(hardware, { maxPods: 30, podsPerCore: 10 }).capacity.pods).toBe("30");
});

test("keeping back more than the machine has is refused by the settings' names", () => {
  expect(() => nodeResources(hardware, { systemReserved: { cpu: "5" } })).toThrow(
    "systemReserved cpu=5 is more than the machine's cpu capacity of 4",
  );
  expect(() =>
    nodeResources(hardware, { kubeReserved: { memory: "8Gi" }, evictionHard: { "memory.available": "1%" } }),
  ).toThrow(
    "kubeReserved memory=8Gi plus evictionHard memory.available<1% is more than the machine's memory capacity of 8Gi",
  );
});

test("allocatable is never negative, nor more than what is unreserved", () => {
  fc.assert(
    fc.property(fc.nat(4096), fc.nat(50), fc.bigInt(0n, 8n), (reservedMi, percent, count) => {
      const { capacity, unreserved, allocatable } = nodeResources(
        { ...hardware, hugePages: [{ pageBytes: GIB, count }] },
        { kubeReserved: { memory: `${reservedMi}Mi` }, evictionHard: { "memory.available": `${percent}%` } },
      );
      const [all, free, forPods] = [capacity, unreserved, allocatable].map(
        ({ memory }) => parseQuantity(memory!).nanos,
      );
      expect(all! >= free! && free! >= forPods! && forPods! >= 0n).toBe(true);
    }),
  );
});
