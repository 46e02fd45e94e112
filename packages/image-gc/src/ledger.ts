import { codeOf, type Logger } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import type { ImageUse } from "./plan.ts";

/** When each image was used. Losing it only makes every image look just used, so a failure is logged and no more. */
export interface Ledger {
  load(): Promise<Map<string, ImageUse>>;
  save(uses: ReadonlyMap<string, ImageUse>): Promise<void>;
}

const FORMAT_VERSION = 1;

export function createLedger(stateDir: string, files: Files, logger: Logger): Ledger {
  const path = `${stateDir}/image-use.json`;
  return {
    async load() {
      try {
        const saved = JSON.parse(await files.readText(path)) as { version: number; images: Record<string, ImageUse> };
        if (saved.version === FORMAT_VERSION) return new Map(Object.entries(saved.images));
        logger.warn("Ignoring image use of an unknown version", { path });
      } catch (error) {
        if (codeOf(error) !== "ENOENT") logger.error("Ignoring image use that cannot be read", error, { path });
      }
      return new Map();
    },
    async save(uses) {
      try {
        await files.makeDir(stateDir, { mode: 0o700 });
        await files.writeAtomic(path, JSON.stringify({ version: FORMAT_VERSION, images: Object.fromEntries(uses) }));
      } catch (error) {
        logger.error("Could not save when images were used", error, { path });
      }
    },
  };
}
