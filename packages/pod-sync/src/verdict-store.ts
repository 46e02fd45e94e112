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

export function createVerdictStore({
  host: { files },
  layout,
  logger,
}: Pick<Parts, "host" | "layout" | "logger">): VerdictStore {
  const folder = `${layout.stateDir}/verdicts`;
  const pathOf = (uid: PodUid): string => `${folder}/${encodeURIComponent(uid)}.json`;

  async function read(name: string): Promise<[PodUid, Verdict][]> {
    try {
      const saved = JSON.parse(await files.readText(`${folder}/${name}`)) as Record<string, unknown>;
      if (saved["version"] === FORMAT_VERSION) return [[saved["uid"] as PodUid, saved["verdict"] as Verdict]];
      logger.warn("Skipping a saved verdict of an unknown version", { file: `${folder}/${name}` });
    } catch (error) {
      logger.error("Skipping a saved verdict that cannot be read", error, { file: `${folder}/${name}` });
    }
    return [];
  }

  return {
    async save(uid, verdict) {
      try {
        await files.makeDir(folder, { mode: 0o700 });
        await files.writeAtomic(pathOf(uid), JSON.stringify({ version: FORMAT_VERSION, uid, verdict }));
      } catch (error) {
        logger.error("Could not save the decision to end a pod", error, { podUID: uid });
      }
    },
    async load() {
      try {
        const names = (await files.list(folder)).map(({ name }) => name).filter((name) => name.endsWith(".json"));
        return new Map((await Promise.all(names.map(read))).flat());
      } catch (error) {
        if (codeOf(error) !== "ENOENT") logger.error("Could not list the saved verdicts", error, { path: folder });
        return new Map();
      }
    },
    async remove(uid) {
      try {
        await files.remove(pathOf(uid));
      } catch (error) {
        logger.error("Could not remove a saved verdict", error, { podUID: uid });
      }
    },
  };
}
