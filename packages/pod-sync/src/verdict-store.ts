import { codeOf } from "@kubelet-ts/base";
import type { PodUid, Verdict } from "@kubelet-ts/kube-model";
import type { Parts } from "./parts.ts";

/**
 * Keeps each decision to end a pod. Without it, an agent that crashed half-way through an eviction would find a pod with
 * dead containers, and restart them. A broken disk is a reason to evict, so every failure is only logged.
 */
export interface VerdictStore {
  save(uid: PodUid, verdict: Verdict): Promise<void>;
  load(): Promise<Map<PodUid, Verdict>>;
  remove(uid: PodUid): Promise<void>;
}

const FORMAT_VERSION = 1;
/** A full disk is when pods are evicted. This is in memory, so it has room, and outlasts the agent though not a boot. */
const SPARE_FOLDER = "/run/kubelet-ts/verdicts";

export function createVerdictStore({
  host: { files },
  layout,
  logger,
}: Pick<Parts, "host" | "layout" | "logger">): VerdictStore {
  const folders = [`${layout.stateDir}/verdicts`, SPARE_FOLDER];
  const pathOf = (folder: string, uid: PodUid): string => `${folder}/${encodeURIComponent(uid)}.json`;

  async function read(file: string): Promise<[PodUid, Verdict][]> {
    try {
      const saved = JSON.parse(await files.readText(file)) as Record<string, unknown>;
      if (saved["version"] === FORMAT_VERSION) return [[saved["uid"] as PodUid, saved["verdict"] as Verdict]];
      logger.warn("Skipping a saved verdict of an unknown version", { file });
    } catch (error) {
      logger.error("Skipping a saved verdict that cannot be read", error, { file });
    }
    return [];
  }

  async function filesIn(folder: string): Promise<string[]> {
    try {
      return (await files.list(folder)).map(({ name }) => `${folder}/${name}`).filter((path) => path.endsWith(".json"));
    } catch (error) {
      if (codeOf(error) !== "ENOENT") logger.error("Could not list the saved verdicts", error, { path: folder });
      return [];
    }
  }

  return {
    async save(uid, verdict) {
      for (const folder of folders) {
        try {
          await files.makeDir(folder, { mode: 0o700 });
          return await files.writeAtomic(
            pathOf(folder, uid),
            JSON.stringify({ version: FORMAT_VERSION, uid, verdict }),
          );
        } catch (error) {
          logger.error("Could not save the decision to end a pod", error, { podUID: uid, path: folder });
        }
      }
    },
    async load() {
      const saved = (await Promise.all(folders.map(filesIn))).flat();
      return new Map((await Promise.all(saved.map(read))).flat());
    },
    async remove(uid) {
      for (const folder of folders) {
        await files
          .remove(pathOf(folder, uid))
          .catch((error: unknown) => logger.error("Could not remove a saved verdict", error, { podUID: uid }));
      }
    },
  };
}
