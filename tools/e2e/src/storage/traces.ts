import { readFileSync } from "node:fs";
import { readNode, run, until, type TestNamespace } from "../harness/index.ts";
import { loopsOf } from "./loop-devices.ts";
import type { CsiDriver } from "./driver.ts";

export const CSI_FOLDER = "/var/lib/kubelet/plugins/kubernetes.io/csi";

export async function volumesInUse(text: string): Promise<string[]> {
  return (await readNode()).status?.volumesInUse?.filter((name) => name.includes(text)) ?? [];
}

export function mountsWith(text: string): string[] {
  const targets = readFileSync("/proc/self/mountinfo", "utf8")
    .split("\n")
    .map((line) => line.split(" ")[4] ?? "");
  return targets.filter((target) => target.includes(text));
}

async function filesLike(pattern: string): Promise<string[]> {
  const folders = ["/var/lib/kubelet/pods", "/var/lib/kubelet/plugins"];
  return (await run(["find", ...folders, "-ignore_readdir_race", "-path", pattern, "-print", "-prune"]))
    .split("\n")
    .filter(Boolean);
}

/** Waits until the node has nothing of a scenario's PersistentVolumes, whose names start with its namespace's, or of a driver's. */
export async function untilNoTrace(ns: TestNamespace | undefined, driver?: CsiDriver): Promise<void> {
  async function isClean(): Promise<boolean> {
    const traces = await Promise.all([
      ...(ns ? [filesLike(`*/${ns.name}-*`), loopsOf(`/volumeDevices/${ns.name}-`)] : []),
      ...(driver
        ? [[...driver.mounted.keys()], filesLike(`${CSI_FOLDER}/${driver.name}/*`), volumesInUse(driver.name)]
        : []),
    ]);
    if (traces.flat().length > 0) throw new Error(traces.flat().join(", "));
    return true;
  }
  await until("the volumes to leave no trace", isClean, { intervalMs: 500 });
}

export async function remove(ns: TestNamespace, ...pods: string[]): Promise<void> {
  await Promise.all(pods.map((name) => ns.delete(name).then(() => ns.gone(name))));
}
