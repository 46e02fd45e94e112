import { existsSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { cgroupFolder, container, currentCluster, idle, statusOf, test, uidOf, until } from "../harness/index.ts";

const amounts = { cpu: "50m", memory: "64Mi" };

const classes = [
  { qosClass: "Guaranteed", parent: "/kubepods", resources: { limits: amounts } },
  { qosClass: "Burstable", parent: "/kubepods/burstable", resources: { requests: amounts } },
  { qosClass: "BestEffort", parent: "/kubepods/besteffort", resources: {} },
];

for (const { qosClass, parent, resources } of classes) {
  test(`a ${qosClass} pod has a cgroup in ${parent} for as long as it lives`, async ({ ns }) => {
    const pod = await ns.start("p", { containers: [container(idle, { resources })] });
    const path = `${parent}/pod${uidOf(pod)}`;
    const id = statusOf(pod)?.containerID?.replace("containerd://", "");
    expect(pod.status?.qosClass).toBe(qosClass);
    expect(readFileSync(`${cgroupFolder("memory", `${path}/${id}`)}/cgroup.procs`, "utf8")).toMatch(/^\d+\n/);

    await ns.delete("p");
    await until("the pod's cgroup to go", () => !existsSync(cgroupFolder("memory", path)));
  });
}

test("a pod's cgroup is limited to the sum of its containers' limits", async ({ ns }) => {
  const containers = ["a", "b"].map((name) => container(idle, { name, resources: { limits: amounts } }));
  const path = `/kubepods/pod${uidOf(await ns.start("p", { containers }))}`;
  const read = (controller: string, file: string): number =>
    Number.parseInt(readFileSync(`${cgroupFolder(controller, path)}/${file}`, "utf8"));
  const isV1 = currentCluster().cgroups.version === 1;
  expect(read("memory", isV1 ? "memory.limit_in_bytes" : "memory.max")).toBe(128 * 1024 * 1024);
  expect(read("cpu", isV1 ? "cpu.cfs_quota_us" : "cpu.max")).toBe(10_000);
});
