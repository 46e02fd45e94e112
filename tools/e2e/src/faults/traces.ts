import { existsSync, readdirSync, readFileSync } from "node:fs";
import { cgroupFolder, core, run, until, type TestNamespace } from "../harness/index.ts";

export const ROOT_DIR = "/var/lib/kubelet";
/** Has a file for each address that is given out, which starts with its sandbox's id. */
export const ADDRESSES = "/var/lib/cni/networks/dev";

const entriesOf = (folder: string): string[] =>
  existsSync(folder) ? readdirSync(folder).map((name) => `${folder}/${name}`) : [];

const containerd = async (kind: string): Promise<string[]> =>
  (await run(["ctr", "--namespace=k8s.io", kind, "list", "--quiet"]))
    .split("\n")
    .filter(Boolean)
    .map((id) => `containerd's ${kind}: ${id}`);

/** All that any pod has on the node. It asks the kernel, the disk and containerd, and not the kubelet. */
async function traces(rootDir: string): Promise<string[]> {
  const mounts = readFileSync("/proc/self/mountinfo", "utf8").split("\n");
  const cgroups = ["", "/burstable", "/besteffort"].flatMap((qos) =>
    entriesOf(cgroupFolder("memory", `/kubepods${qos}`)),
  );
  return [
    ...(await containerd("containers")),
    ...(await containerd("tasks")),
    ...mounts.map((line) => `mount ${line.split(" ")[4]}`).filter((mount) => mount.includes(`${rootDir}/pods/`)),
    ...cgroups.filter((path) => /pod[\da-f]{8}/.test(path)),
    ...[`${rootDir}/pods`, `${rootDir}/kubelet-ts/verdicts`, "/var/log/pods", "/var/log/containers"].flatMap(entriesOf),
    ...entriesOf(ADDRESSES).filter((path) => /\/[\d.]+$/.test(path)),
  ];
}

/** Deletes the scenario's pods, and waits until no container, mount, cgroup, folder, log or address of any is left. */
export async function expectCleanEnd(
  { name: namespace }: Pick<TestNamespace, "name">,
  rootDir = ROOT_DIR,
): Promise<void> {
  await core.deleteCollectionNamespacedPod({ namespace });
  async function isClean(): Promise<boolean> {
    const { items } = await core.listNamespacedPod({ namespace });
    const left = [...items.map((pod) => `pod ${pod.metadata?.name}`), ...(await traces(rootDir))];
    if (left.length > 0) throw new Error(left.join(", "));
    return true;
  }
  // The Go kubelet needs two of its rounds of collection, which are a minute apart.
  await until("the pods to leave no trace", isClean, { timeoutMs: 200_000, intervalMs: 1000 });
}
