import { expect } from "vitest";
import { expectSameCgroups, settingOf, sized } from "../harness/cgroup-comparison.ts";
import { container, currentCluster, idle, needsBothKubelets, test } from "../harness/index.ts";
import { MIB } from "../harness/inspect.ts";

const MEMORY_LIMIT = currentCluster().cgroups.version === 1 ? "memory.limit_in_bytes" : "memory.max";
const small = { requests: { cpu: "50m", memory: "32Mi" }, limits: { cpu: "400m", memory: "64Mi" } };
const large = { requests: { cpu: "120m", memory: "48Mi" }, limits: { cpu: "800m", memory: "96Mi" } };
const guaranteed = sized({ limits: { cpu: "300m", memory: "100Mi" } });

test("pods of every shape, resized or not, leave the same cgroups", needsBothKubelets(), async ({ ns, node }) => {
  const tree = await expectSameCgroups(ns, node, {
    pods: {
      guaranteed,
      grown: sized(small),
      shrunk: sized(large),
      mixed: {
        initContainers: [
          container("true", { name: "init", resources: large }),
          container(idle, { name: "side", restartPolicy: "Always", resources: small }),
        ],
        containers: [container(idle, { resources: { requests: { cpu: "10m" } } })],
      },
      whole: { resources: large },
    },
    resizes: { grown: large, shrunk: small },
  });
  // Two empty trees would agree too.
  expect(settingOf(tree, "<grown>", MEMORY_LIMIT)).toBe(`${96 * MIB}`);
  expect(settingOf(tree, "<shrunk>", MEMORY_LIMIT)).toBe(`${64 * MIB}`);
});

test("reservations and the settings for limits leave the same cgroups", needsBothKubelets(), async ({ ns, node }) => {
  const tree = await expectSameCgroups(ns, node, {
    config: {
      kubeReserved: { cpu: "200m", memory: "200Mi", pid: "500" },
      systemReserved: { cpu: "100m", memory: "100Mi" },
      enforceNodeAllocatable: ["pods", "kube-reserved", "system-reserved-compressible"],
      kubeReservedCgroup: "/ofkube",
      systemReservedCgroup: "/ofsystem",
      qosReserved: { memory: "50%" },
      podPidsLimit: 100,
      cpuCFSQuotaPeriod: "50ms",
      featureGates: { QOSReserved: true, CustomCPUCFSQuotaPeriod: true },
    },
    otherCgroups: ["/ofkube", "/ofsystem"],
    pods: { guaranteed, burstable: sized(small) },
  });
  const limitOf = (level: string): number => Number(settingOf(tree, level, MEMORY_LIMIT));
  expect(limitOf("ofkube")).toBe(200 * MIB);
  expect(limitOf("kubepods") - limitOf("burstable")).toBe(50 * MIB);
  expect(limitOf("kubepods") - limitOf("besteffort")).toBe(66 * MIB);
});

test("reservations that are not enforced leave the same cgroups", needsBothKubelets(), async ({ ns, node }) => {
  const config = {
    kubeReserved: { cpu: "500m", memory: "500Mi" },
    enforceNodeAllocatable: ["none"],
    cpuCFSQuota: false,
  };
  const tree = await expectSameCgroups(ns, node, { config, pods: { guaranteed } });
  expect(settingOf(tree, "<guaranteed>", MEMORY_LIMIT)).toBe(`${100 * MIB}`);
});
