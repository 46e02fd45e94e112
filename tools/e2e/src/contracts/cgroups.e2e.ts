import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { createCgroups } from "@kubelet-ts/cgroups";
import { currentCluster, run } from "@kubelet-ts/dev/cluster";
import type { Pod } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { cgroupFolder } from "../harness/host.ts";

const ROOT = "cgroups-contract";
const MIB = 2 ** 20;

function limitedTo(cpu: string, memory: string): Pod {
  const resources = { requests: { cpu: "10m", memory: "1Mi" }, limits: { cpu, memory } };
  return makePod("web", { containers: [makeContainer("main", { resources })] });
}

test("a pod's cgroup is made, resized by a restarted agent and emptied on a real kernel", async () => {
  const { version } = currentCluster().cgroups;
  await mkdir(cgroupFolder("memory", `/${ROOT}`));
  onTestFinished(async () => {
    await run(["find", "/sys/fs/cgroup", "-depth", "-type", "d", "-path", `*/${ROOT}*`, "-delete"]);
  });
  const options = { cgroupRoot: `/${ROOT}`, capacity: () => ({ cpu: "2", memory: "1Gi" }), podPidsLimit: 50 };
  const pod = limitedTo("100m", "64Mi");
  await createCgroups(options).ensure(pod);

  const cgroups = createCgroups(options);
  await cgroups.prepare();
  const parent = cgroups.parentOf(pod);
  const read = async (file: string): Promise<number> =>
    Number.parseInt(await readFile(`${cgroupFolder(file.split(".")[0] ?? "", parent)}/${file}`, "utf8"));
  const files = version === 1 ? ["cpu.cfs_quota_us", "memory.limit_in_bytes"] : ["cpu.max", "memory.max"];
  const limits = (): Promise<number[]> => Promise.all(files.map(read));
  expect(await limits()).toEqual([10_000, 64 * MIB]);
  await cgroups.ensure(limitedTo("200m", "32Mi"), "grow");
  expect(await limits()).toEqual([20_000, 64 * MIB]);
  await cgroups.ensure(limitedTo("200m", "32Mi"));
  expect(await limits()).toEqual([20_000, 32 * MIB]);

  const straggler = spawn("sleep", ["60"]);
  onTestFinished(() => void straggler.kill());
  const exited = once(straggler, "exit");
  const container = cgroupFolder("memory", `${parent}/container`);
  await mkdir(container);
  await writeFile(`${container}/cgroup.procs`, String(straggler.pid));
  if (version === 1) await writeFile(`/sys/fs/cgroup/cpuset${parent}/cgroup.procs`, String(straggler.pid));

  expect(await cgroups.list()).toEqual([pod.metadata.uid]);
  await cgroups.remove(pod.metadata.uid);
  expect([await exited, await cgroups.list()]).toEqual([[null, "SIGKILL"], []]);
});
