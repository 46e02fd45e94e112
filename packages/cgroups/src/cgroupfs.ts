import { posix } from "node:path";
import { codeOf, KubeletError, messageOf } from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";
import { CONTROL_FILES, controllerOf, type Setting } from "./control-files.ts";
import type { CgroupDriver, CgroupLimits, CgroupName } from "./driver.ts";
import { findHierarchies, wordsOf, type Hierarchies } from "./hierarchies.ts";

/** The runtime removes cgroups too, and a file of one that is on its way out gives `ENODEV`. */
async function unlessGone<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENODEV") return undefined;
    throw error;
  }
}

/** The driver that works on `/sys/fs/cgroup` itself, under v1 or v2. */
export function createCgroupfsDriver(host: Host = systemHost): CgroupDriver {
  const { files } = host;
  /** v2 cgroups whose children are known to get every controller. */
  const handingDown = new Set<string>();
  let found: Hierarchies | undefined;

  const hierarchies = async (): Promise<Hierarchies> => (found ??= await findHierarchies(host));

  async function inEachRoot<T>(name: CgroupName, work: (path: string) => Promise<T>): Promise<T[]> {
    const { roots } = await hierarchies();
    return Promise.all(roots.map((root) => work(posix.join(root, ...name))));
  }

  async function write(path: string, [file, text]: Setting): Promise<void> {
    try {
      await files.write(`${path}/${file}`, text);
    } catch (cause) {
      const message = `cannot set ${file} of ${path} to ${text}: ${messageOf(cause)}`;
      throw new KubeletError(codeOf(cause) ?? "CGROUP_REFUSED", message, { cause });
    }
  }

  /** Under v2 a cgroup has only the controllers that each cgroup above it hands down. */
  async function handDown(root: string, name: CgroupName, controllers: readonly string[]): Promise<void> {
    for (const path of name.map((_, depth) => posix.join(root, ...name.slice(0, depth)))) {
      if (handingDown.has(path)) continue;
      const enabled = wordsOf(await files.readText(`${path}/cgroup.subtree_control`));
      const changes = controllers.filter((controller) => !enabled.includes(controller)).map((each) => `+${each}`);
      if (changes.length > 0) await write(path, ["cgroup.subtree_control", changes.join(" ")]);
      handingDown.add(path);
    }
  }

  /** A new v1 cpuset is empty, and takes no process until it has CPUs and memory nodes. */
  async function inherit(path: string, file: string): Promise<void> {
    const [own, parents = ""] = await Promise.all(
      [path, posix.dirname(path)].map((each) => files.readText(`${each}/${file}`)),
    );
    if (own?.trim() === "") await write(path, [file, parents.trim()]);
  }

  async function apply(name: CgroupName, limits: CgroupLimits): Promise<void> {
    const { version, roots, rootOfController } = await hierarchies();
    const settings = CONTROL_FILES[version].encode(limits);

    async function configure(path: string, controller: string): Promise<void> {
      if (version === 1 && controller === "cpuset") {
        await Promise.all([inherit(path, "cpuset.cpus"), inherit(path, "cpuset.mems")]);
      }
      for (const setting of settings) if (controllerOf(setting[0]) === controller) await write(path, setting);
    }

    async function applyIn(root: string): Promise<void> {
      const path = posix.join(root, ...name);
      const controllers = [...rootOfController.keys()].filter((each) => rootOfController.get(each) === root);
      if (version === 2) await handDown(root, name, controllers);
      await files.makeDir(path);
      await Promise.all(controllers.map((controller) => configure(path, controller)));
    }

    await Promise.all(roots.map(applyIn));
  }

  async function read(name: CgroupName): Promise<CgroupLimits | undefined> {
    const { version, rootOfController } = await hierarchies();
    const pathOf = (file: string): string => posix.join(rootOfController.get(controllerOf(file)) ?? "/", ...name, file);
    return unlessGone(CONTROL_FILES[version].decode((file) => files.readText(pathOf(file))));
  }

  async function memoryInUse(name: CgroupName): Promise<bigint> {
    const { version, rootOfController } = await hierarchies();
    const file = version === 1 ? "memory.usage_in_bytes" : "memory.current";
    const path = posix.join(rootOfController.get("memory") ?? "/", ...name, file);
    return BigInt((await unlessGone(files.readText(path))) ?? 0);
  }

  async function childrenOf(path: string): Promise<string[]> {
    const entries = (await unlessGone(files.list(path))) ?? [];
    return entries.filter(({ kind }) => kind === "directory").map(({ name }) => name);
  }

  async function processesOf(path: string): Promise<number[]> {
    const own = wordsOf((await unlessGone(files.readText(`${path}/cgroup.procs`))) ?? "").map(Number);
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
    nameForRuntime: (name) => posix.join("/", ...name),
    async support() {
      const { version, rootOfController } = await hierarchies();
      return { version, controllers: new Set(rootOfController.keys()) };
    },
    apply,
    read,
    memoryInUse,
    children: async (name) => [...new Set((await inEachRoot(name, childrenOf)).flat())],
    processes: async (name) => [...new Set((await inEachRoot(name, processesOf)).flat())],
    destroy: async (name) => (await inEachRoot(name, destroy)).every(Boolean),
  };
}
