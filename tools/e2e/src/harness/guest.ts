// Changes to the machine itself, for the scenarios in `guest/`. Each is undone when the scenario ends.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { currentCluster, run } from "@kubelet-ts/dev/cluster";
import { onTestFinished } from "vitest";

/** Marks a scenario that needs the kubelet to be a unit, which it is not with `--cgroup-driver cgroupfs`. */
export function needsSystemd(): { skip: boolean } {
  return { skip: currentCluster().cgroupDriver !== "systemd" };
}

/** A kubelet learns of it at its next start. */
export async function turnOnSwap(sizeMiB: number): Promise<void> {
  const path = "/swapfile";
  await run(["fallocate", `--length=${sizeMiB}MiB`, path]);
  await run(["mkswap", path]);
  await run(["swapon", path]);
  onTestFinished(async () => {
    await run(["swapoff", path]);
    rmSync(path);
  });
}

/** Sets aside pages of 2 MiB on each of the two NUMA nodes. A kubelet learns of them at its next start. */
export function reserveHugePages(perNumaNode: number): void {
  const set = (count: number): void => {
    for (const node of [0, 1]) {
      writeFileSync(`/sys/devices/system/node/node${node}/hugepages/hugepages-2048kB/nr_hugepages`, String(count));
    }
  };
  set(perNumaNode);
  onTestFinished(() => set(0));
}

/** Gives systemd units or drop-ins, by their path below its folder. */
export async function addUnitFiles(files: Readonly<Record<string, string>>): Promise<void> {
  const pathOf = (name: string): string => `/run/systemd/system/${name}`;
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(pathOf(name)), { recursive: true });
    writeFileSync(pathOf(name), text);
  }
  await run(["systemctl", "daemon-reload"]);
  onTestFinished(async () => {
    for (const name of Object.keys(files)) rmSync(pathOf(name));
    await run(["systemctl", "daemon-reload"]);
  });
}
