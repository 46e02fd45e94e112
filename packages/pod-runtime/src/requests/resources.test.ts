import type { Container } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { DEFAULT_SETTINGS } from "../options.ts";
import { containerResources, oomScoreOf } from "./resources.ts";

const GIB = 2n ** 30n;
const using = (resources: Container["resources"], name = "main") => makeContainer(name, { resources });

function resourcesOn(cgroupVersion: 1 | 2) {
  const main = using({ requests: { cpu: "10m" }, limits: { cpu: "100m", memory: "1Gi", "hugepages-2Mi": "4Mi" } });
  return containerResources(makePod("p", { containers: [main] }), main, {
    settings: DEFAULT_SETTINGS,
    kernel: { cgroupVersion, limitsSwap: true, selinux: false, thermalThrottlePaths: [] },
    capacity: { memory: "8Gi", "hugepages-2Mi": "1Gi", "hugepages-1Gi": "0" },
  });
}

test("limits become the runtime's numbers, and no swap is given on either cgroup version", () => {
  expect(resourcesOn(1)).toMatchObject({
    cpuShares: 10n,
    cpuQuota: 10_000n,
    cpuPeriod: 100_000n,
    memoryLimitInBytes: GIB,
    memorySwapLimitInBytes: GIB,
    hugepageLimits: [
      { pageSize: "2MB", limit: 4n * 2n ** 20n },
      { pageSize: "1GB", limit: 0n },
    ],
  });
  expect(resourcesOn(2).unified).toEqual({ "memory.oom.group": "1", "memory.swap.max": "0" });
});

test.each([
  [{}, 1000n],
  [{ requests: { cpu: "1" } }, 999n],
  [{ requests: { memory: "2Gi" } }, 750n],
  [{ requests: { memory: "8Gi" } }, 3n],
  [{ requests: { cpu: "1", memory: "1Gi" }, limits: { cpu: "1", memory: "1Gi" } }, -997n],
])("%j has the OOM score %d", (resources, expected) => {
  expect(oomScoreOf(makePod("p", { containers: [using(resources)] }), using(resources), 8n * GIB)).toBe(expected);
});

test("a sidecar is not killed before the containers that it serves", () => {
  const sidecar = makeContainer("sidecar", { restartPolicy: "Always" });
  const pod = makePod("p", { initContainers: [sidecar], containers: [using({ requests: { memory: "4Gi" } })] });
  expect(oomScoreOf(pod, sidecar, 8n * GIB)).toBe(500n);
});
