import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { createCgroups, type CgroupsOptions } from "@kubelet-ts/cgroups";
import { currentCluster, run } from "@kubelet-ts/dev/cluster";
import { systemDBus, type DBus } from "@kubelet-ts/host";
import type { Pod } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { makeCgroup, removeCgroup } from "../harness/cgroup-tree.ts";

const ROOT = "/contract";
const MIB = 2 ** 20;
const {
  cgroupDriver,
  cgroups: { version },
} = currentCluster();

function limitedTo(cpu: string, memory: string): Pod {
  const resources = { requests: { cpu: "10m", memory: "1Mi" }, limits: { cpu, memory } };
  return makePod("web", { containers: [makeContainer("main", { resources })] });
}

async function expectWholeLife(dbus?: DBus): Promise<void> {
  await makeCgroup(ROOT);
  onTestFinished(() => removeCgroup(ROOT));
  const capacity = (): Record<string, string> => ({ cpu: "2", memory: "1Gi" });
  const options: CgroupsOptions = { cgroupDriver, cgroupRoot: ROOT, capacity, podPidsLimit: 50, dbus };
  const pod = limitedTo("100m", "64Mi");
  await createCgroups(options).ensure(pod);

  const cgroups = createCgroups(options);
  await cgroups.prepare();
  const folder = (controller = ""): string =>
    `/sys/fs/cgroup${version === 1 ? `/${controller}` : ""}${cgroups.parentOf(pod)}`;
  const read = async (file: string): Promise<number> =>
    Number.parseInt(await readFile(`${folder(file.split(".")[0])}/${file}`, "utf8"));
  const files = version === 1 ? ["cpu.cfs_quota_us", "memory.limit_in_bytes"] : ["cpu.max", "memory.max"];
  const limits = (): Promise<number[]> => Promise.all([...files, "pids.max"].map(read));
  expect(await limits()).toEqual([10_000, 64 * MIB, 50]);
  await cgroups.ensure(limitedTo("200m", "32Mi"), "grow");
  expect(await limits()).toEqual([20_000, 64 * MIB, 50]);
  await cgroups.ensure(limitedTo("255m", "32Mi"));
  if (cgroupDriver === "systemd") await run(["systemctl", "daemon-reload"]);
  expect(await limits()).toEqual([cgroupDriver === "systemd" ? 26_000 : 25_500, 32 * MIB, 50]);

  const straggler = spawn("sleep", ["600"]);
  onTestFinished(() => void straggler.kill());
  const exited = once(straggler, "exit");
  await mkdir(`${folder("memory")}/container`);
  await writeFile(`${folder("memory")}/container/cgroup.procs`, String(straggler.pid));
  if (version === 1) await writeFile(`${folder("cpuset")}/cgroup.procs`, String(straggler.pid));

  expect(await cgroups.list()).toEqual([pod.metadata.uid]);
  await cgroups.remove(pod.metadata.uid);
  expect([await exited, await cgroups.list()]).toEqual([[null, "SIGKILL"], []]);
  if (cgroupDriver === "systemd")
    expect(await run(["systemctl", "list-units", "--no-legend", "*-poduid_web.slice"])).toBe("");
}

test("a pod's cgroup is made, resized by a restarted agent and emptied on a real kernel", () => expectWholeLife());

test("the same goes through systemd's own socket where no bus runs", { skip: cgroupDriver !== "systemd" }, () =>
  expectWholeLife({ connect: (signal, socket = "/run/no-bus") => systemDBus.connect(signal, socket) }),
);
