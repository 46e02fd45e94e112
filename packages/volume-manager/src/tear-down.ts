import { posix } from "node:path";
import { codeOf } from "@kubelet-ts/base";
import type { Files, Host } from "@kubelet-ts/host";
import { allEnded } from "./all-ended.ts";
import { SUB_PATHS_FOLDER } from "./sub-path.ts";
import { unmountIfMounted } from "./unmount.ts";
import { PLUGINS } from "./volume-kind.ts";

/** The plugins whose files live and die with the pod. Any other folder may hold somebody's data. */
const DISPOSABLE: readonly string[] = [
  PLUGINS.emptyDir,
  PLUGINS.configMap,
  PLUGINS.secret,
  PLUGINS.downwardApi,
  PLUGINS.projected,
];

/**
 * A bind mount is a peer of its source, so unmounting something inside one would unmount the host's original too.
 * The bind mount stays busy until the owner of the inner mount removes it.
 */
function isInsideBindMount(relativePath: string): boolean {
  const [top, plugin, ...rest] = relativePath.split("/");
  return top === SUB_PATHS_FOLDER ? rest.length > 2 : plugin === PLUGINS.local && rest.length > 1;
}

async function unmountAll({ mounts }: Host, podDir: string): Promise<void> {
  const targets = (await mounts.list())
    .map(({ target }) => target)
    .filter((target) => target.startsWith(`${podDir}/volumes/`) || target.startsWith(`${podDir}/${SUB_PATHS_FOLDER}/`))
    .filter((target) => !isInsideBindMount(posix.relative(podDir, target)));
  const failures: unknown[] = [];
  for (const target of targets.toReversed())
    await unmountIfMounted(mounts, target).catch((error: unknown) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}

/** Gives whether the folder is gone. It tries before it looks inside, and so fails at a mount point without entering. */
async function removeEmptyFolders(files: Files, path: string): Promise<boolean> {
  try {
    await files.remove(path);
    return true;
  } catch (error) {
    if (codeOf(error) !== "ENOTEMPTY") throw error;
  }
  let isEmpty = true;
  for (const { name, kind } of await files.list(path)) {
    if (kind !== "directory" || !(await removeEmptyFolders(files, `${path}/${name}`))) isEmpty = false;
  }
  if (isEmpty) await files.remove(path);
  return isEmpty;
}

/** Works from the disk and the mount table alone. `kept` means that files which are not ours to delete remain. */
export async function tearDownVolumes(host: Host, podDir: string): Promise<"removed" | "kept"> {
  const { files } = host;
  if (!(await files.stat(podDir))) return "removed";
  // The mount table has real paths, and the agent's folder is often a symlink to a larger disk.
  const realDir = await files.realPath(podDir);
  await unmountAll(host, realDir);
  const disposable = [
    SUB_PATHS_FOLDER,
    `plugins/${PLUGINS.emptyDir}`,
    ...DISPOSABLE.map((plugin) => `volumes/${plugin}`),
  ];
  await allEnded(disposable.map((folder) => files.removeTree(`${realDir}/${folder}`)));
  return (await removeEmptyFolders(files, `${realDir}/volumes`)) ? "removed" : "kept";
}
