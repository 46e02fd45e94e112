import { slowness } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import { expectSameCgroups, settingOf, sized } from "../harness/cgroup-comparison.ts";
import { reserveHugePages, turnOnSwap } from "../harness/guest.ts";
import { capture, needsBothKubelets, prepareKubelet, readNode, test } from "../harness/index.ts";
import { MIB } from "../harness/inspect.ts";

// One comparison holds it all, since each takes many minutes without hardware acceleration.
test(
  "swap, Memory QoS, huge pages, reservations and a resize leave the same cgroups",
  { ...needsBothKubelets(), timeout: 400_000 * slowness },
  async ({ ns, node }) => {
    await turnOnSwap(256);
    reserveHugePages(4);
    const tree = await expectSameCgroups(ns, node, {
      config: {
        memorySwap: { swapBehavior: "LimitedSwap" },
        kubeReserved: { cpu: "200m", memory: "200Mi", pid: "500" },
        systemReserved: { cpu: "100m", memory: "100Mi" },
        enforceNodeAllocatable: ["pods", "kube-reserved", "system-reserved-compressible"],
        kubeReservedCgroup: "/ofkube",
        systemReservedCgroup: "/ofsystem",
        qosReserved: { memory: "50%" },
        podPidsLimit: 100,
        featureGates: { MemoryQoS: true, QOSReserved: true },
      },
      otherCgroups: ["/ofkube", "/ofsystem"],
      pods: {
        resized: sized({ limits: { cpu: "800m", memory: "64Mi" } }),
        huge: sized({ requests: { cpu: "250m", memory: "32Mi" }, limits: { memory: "64Mi", "hugepages-2Mi": "4Mi" } }),
        unlimited: sized({ requests: { memory: "128Mi" } }),
      },
      resizes: { resized: { requests: { cpu: "900m", memory: "96Mi" }, limits: { cpu: "900m", memory: "96Mi" } } },
    });
    expect(settingOf(tree, "<resized>", "memory.max")).toBe(`${96 * MIB}`);
    expect(settingOf(tree, "<resized>", "memory.min")).toBe(`${96 * MIB}`);
    expect(settingOf(tree, "<huge>", "hugetlb.2MB.max")).toBe(`${4 * MIB}`);
    expect(settingOf(tree, "burstable", "memory.min")).toBe(`${160 * MIB}`);
    expect(Number(settingOf(tree, "<unlimited>.*<main>", "memory.swap.max"))).toBeGreaterThan(MIB);
    expect(Number(settingOf(tree, "<huge>.*<main>", "memory.high"))).toBeCloseTo(60.8 * MIB, -4);
    expect((await readNode()).status?.nodeInfo?.swap?.capacity).toBeGreaterThan(255 * MIB);

    await node.kubelet.stop();
    const { exitCode, stderr } = await capture(["timeout", "600", ...prepareKubelet({ config: { failSwapOn: true } })]);
    expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining("/swapfile") });
  },
);
