import { posix } from "node:path";
import { codeOf, KubeletError, messageOf } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import { CONTROL_FILES, controllerOf, mayBeMissing, type Setting } from "./control-files.ts";
import type { CgroupDriver, CgroupLimits, CgroupName } from "./driver.ts";
import { wordsOf, type Hierarchies } from "./hierarchies.ts";
import { segmentsOf } from "./names.ts";

/** The runtime removes cgroups too, and a file of one that is on its way out gives `ENODEV`. */
async function unlessGone<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENODEV") return undefined;
    throw error;
  }
}

/** As `Promise.all`, but no write is still under way when a failure is thrown, and so none can overtake a retry. */
async function allSettled(work: readonly Promise<void>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}

/** The driver that works on `/sys/fs/cgroup` itself, under v1 or v2. */
export function createCgroupfsDriver(files: Files, { version, roots, rootOfController }: Hierarchies): CgroupDriver {
  const { encode, decode } = CONTROL_FILES[version];
  const folderOf = (name: CgroupName, controller: string): string =>
    posix.join(rootOfController.get(controller) ?? "/", ...name);
  const fileOf = (name: CgroupName, file: string): string => `${folderOf(name, controllerOf(file))}/${file}`;
  const settingsOf = (limits: CgroupLimits): Setting[] =>
    encode(limits).filter(([file]) => rootOfController.has(controllerOf(file)));
  const inEachRoot = <T>(name: CgroupName, work: (path: string) => Promise<T>): Promise<T[]> =>
    Promise.all(roots.map((root) => work(posix.join(root, ...name))));

  async function write(path: string, [file, text]: Setting): Promise<void> {
    try {
      await files.write(`${path}/${file}`, text);
    } catch (cause) {
      if (mayBeMissing(file) && !(await files.stat(`${path}/${file}`))) return;
      const message = `cannot set ${file} of ${path} to ${text}: ${messageOf(cause)}`;
      throw new KubeletError(codeOf(cause) ?? "CGROUP_REFUSED", message, { cause });
    }
  }

  /** Under v2 a cgroup has only the controllers that each cgroup above it hands down. */
  async function handDown(root: string, name: CgroupName): Promise<void> {
    const above = name.map((_, depth) => posix.join(root, ...name.slice(0, depth)));
    const texts = await files.readKernelFiles(above.map((path) => `${path}/cgroup.subtree_control`));
    for (const [depth, path] of above.entries()) {
      const enabled = wordsOf(texts[depth] ?? "");
      const changes = [...rootOfController.keys()].filter((each) => !enabled.includes(each)).map((each) => `+${each}`);
      if (changes.length > 0) await write(path, ["cgroup.subtree_control", changes.join(" ")]);
    }
  }

  /** A new v1 cpuset is empty, and takes no process until it has CPUs and memory nodes. */
  async function inherit(name: CgroupName, file: string): Promise<string> {
    const own = (await files.readText(fileOf(name, file))).trim();
    if (own !== "" || name.length === 0) return own;
    const parents = await inherit(name.slice(0, -1), file);
    await write(folderOf(name, "cpuset"), [file, parents]);
    return parents;
  }

  async function applyIn(root: string, name: CgroupName, settings: readonly Setting[]): Promise<void> {
    const path = posix.join(root, ...name);
    await files.makeDir(path);
    if (version === 2) await handDown(root, name);
    else if (root === rootOfController.get("cpuset")) {
      await Promise.all([inherit(name, "cpuset.cpus"), inherit(name, "cpuset.mems")]);
    }
    async function configure([controller, itsRoot]: [string, string]): Promise<void> {
      if (itsRoot !== root) return;
      for (const setting of settings) if (controllerOf(setting[0]) === controller) await write(path, setting);
    }
    await allSettled([...rootOfController].map(configure));
  }

  async function childrenOf(path: string): Promise<string[]> {
    const entries = (await unlessGone(files.list(path))) ?? [];
    return entries.filter(({ kind }) => kind === "directory").map(({ name }) => name);
  }

  async function processesOf(path: string): Promise<number[]> {
    const listed = await unlessGone(files.readText(`${path}/cgroup.procs`)).catch((error: unknown): undefined => {
      // A threaded cgroup refuses to list processes. They belong to the one at the top of its threaded subtree.
      if (codeOf(error) !== "ENOTSUP") throw error;
    });
    const own = wordsOf(listed ?? "").map(Number);
    const below = await Promise.all((await childrenOf(path)).map((child) => processesOf(`${path}/${child}`)));
    // A process of another PID namespace shows as 0.
    return [...own, ...below.flat()].filter((pid) => pid > 0);
  }

  async function removeIfEmpty(path: string): Promise<boolean> {
    try {
      await files.remove(path);
      return true;
    } catch (error) {
      if (codeOf(error) === "EBUSY" || codeOf(error) === "ENOTEMPTY") return false;
      throw error;
    }
  }

  async function destroy(path: string): Promise<boolean> {
    if (await removeIfEmpty(path)) return true;
    await Promise.all((await childrenOf(path)).map((child) => destroy(`${path}/${child}`)));
    return removeIfEmpty(path);
  }

  return {
    pathOf: (name) => posix.join("/", ...name),
    nameOf: segmentsOf,
    create: (name, limits) => allSettled(roots.map((root) => applyIn(root, name, settingsOf(limits)))),
    update(name, limits) {
      const settings = settingsOf(limits);
      const concerned = roots.filter((root) =>
        settings.some(([file]) => rootOfController.get(controllerOf(file)) === root),
      );
      return allSettled(concerned.map((root) => applyIn(root, name, settings)));
    },
    identity: async (name) => (await files.stat(folderOf(name, "memory")))?.inode,
    read: (name) => unlessGone(decode((file) => files.readText(fileOf(name, file)))),
    async fingerprint(name, limits) {
      return (await files.readKernelFiles(settingsOf(limits).map(([file]) => fileOf(name, file)))).join();
    },
    async memoryInUse(name) {
      const file = version === 1 ? "memory.usage_in_bytes" : "memory.current";
      return BigInt((await unlessGone(files.readText(fileOf(name, file)))) ?? 0);
    },
    children: async (name) => [...new Set((await inEachRoot(name, childrenOf)).flat())],
    processes: async (name) => [...new Set((await inEachRoot(name, processesOf)).flat())],
    destroy: async (name) => (await inEachRoot(name, destroy)).every(Boolean),
  };
}
