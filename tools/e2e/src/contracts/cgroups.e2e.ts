import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { createCgroupfsDriver, createCgroups } from "@kubelet-ts/cgroups";
import type { Pod } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";

const ROOT = "cgroups-contract";
const MIB = 2n ** 20n;

function limitedTo(cpu: string, memory: string): Pod {
  const resources = { requests: { cpu: "10m", memory: "1Mi" }, limits: { cpu, memory } };
  return makePod("web", { containers: [makeContainer("main", { resources })] });
}

test("a pod's cgroup is made, resized by a restarted agent and emptied on a real kernel", async () => {
  const driver = createCgroupfsDriver();
  await driver.apply([ROOT], { cpuShares: 1024n });
  onTestFinished(async () => {
    await driver.destroy([ROOT]);
  });
  const options = { cgroupRoot: `/${ROOT}`, capacity: () => ({ cpu: "2", memory: "1Gi" }), podPidsLimit: 50 };
  const pod = limitedTo("100m", "64Mi");
  await createCgroups(options).ensure(pod);

  const cgroups = createCgroups(options);
  const parent = cgroups.parentOf(pod);
  const limits = async (): Promise<unknown[]> => {
    const found = await driver.read(parent.split("/"));
    return [found?.cpuQuota?.quotaMicros, found?.memoryBytes];
  };
  expect(await limits()).toEqual([10_000n, 64n * MIB]);
  await cgroups.ensure(limitedTo("200m", "32Mi"), "grow");
  expect(await limits()).toEqual([20_000n, 64n * MIB]);
  await cgroups.ensure(limitedTo("200m", "32Mi"));
  expect(await limits()).toEqual([20_000n, 32n * MIB]);

  const straggler = spawn("sleep", ["60"]);
  onTestFinished(() => void straggler.kill());
  const exited = once(straggler, "exit");
  const { version } = await driver.support();
  const container = `/sys/fs/cgroup${version === 1 ? "/memory" : ""}${parent}/container`;
  await mkdir(container);
  await writeFile(`${container}/cgroup.procs`, String(straggler.pid));
  if (version === 1) await writeFile(`/sys/fs/cgroup/cpuset${parent}/cgroup.procs`, String(straggler.pid));

  expect(await cgroups.list()).toEqual([pod.metadata.uid]);
  await cgroups.remove(pod.metadata.uid);
  expect([await exited, await cgroups.list()]).toEqual([[null, "SIGKILL"], []]);
});
