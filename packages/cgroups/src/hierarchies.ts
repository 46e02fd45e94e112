import { posix } from "node:path";
import { KubeletError } from "@kubelet-ts/base";
import type { Host } from "@kubelet-ts/host";

const MOUNT_POINT = "/sys/fs/cgroup";
const CONTROLLERS = ["cpu", "cpuset", "io", "memory", "hugetlb", "pids"];

/** Where the cgroup trees are mounted: v2 has one, and v1 about one for each controller. */
export interface Hierarchies {
  readonly version: 1 | 2;
  /** Also those without a controller of ours, since the runtime makes a pod's cgroup in each. */
  readonly roots: readonly string[];
  readonly rootOfController: ReadonlyMap<string, string>;
}

export function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

export async function findHierarchies({ files, mounts }: Host): Promise<Hierarchies> {
  const table = await mounts.list();
  const top = table.findLastIndex(({ target }) => target === MOUNT_POINT);
  if (table[top]?.type === "cgroup2") {
    const offered = wordsOf(await files.readText(`${MOUNT_POINT}/cgroup.controllers`));
    const usable = CONTROLLERS.filter((controller) => offered.includes(controller));
    return { version: 2, roots: [MOUNT_POINT], rootOfController: new Map(usable.map((name) => [name, MOUNT_POINT])) };
  }

  // In a container the table also lists the host's hierarchies, which the top mount covers.
  const visible = table
    .slice(top + 1)
    .filter(({ target, type }) => posix.dirname(target) === MOUNT_POINT && type.startsWith("cgroup"));
  if (visible.length === 0) throw new KubeletError("NO_CGROUPS", `no cgroup filesystem is mounted at ${MOUNT_POINT}`);
  const controllers = visible.flatMap(({ target, options }) =>
    options.filter((option) => CONTROLLERS.includes(option)).map((name) => [name, target] as const),
  );
  return {
    version: 1,
    roots: [...new Set(visible.map(({ target }) => target))],
    rootOfController: new Map(controllers),
  };
}
