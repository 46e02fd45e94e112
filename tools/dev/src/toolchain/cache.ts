import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cachePath } from "../paths.ts";
import { step } from "../progress.ts";

/**
 * Returns a cache folder, which `install` creates the first time. It is marked last, so an interrupted install starts
 * over. A rename would be neater, but conda's programs embed their own path.
 */
export async function cached(
  name: string,
  source: string,
  install: (folder: string) => Promise<unknown>,
): Promise<string> {
  const folder = cachePath(name);
  const marker = join(folder, ".complete");
  if (existsSync(marker)) return folder;
  await step(`Installing ${name} from ${source}`, async () => {
    await rm(folder, { recursive: true, force: true });
    await mkdir(dirname(folder), { recursive: true });
    await install(folder);
    await writeFile(marker, "");
  });
  return folder;
}
