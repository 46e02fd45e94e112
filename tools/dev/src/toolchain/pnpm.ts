import { readFileSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot } from "../paths.ts";
import { prependToPath, run } from "../processes.ts";
import { cached } from "./cache.ts";

/** Puts the pnpm that package.json pins on PATH. It comes through npm, which knows this machine's registry. */
export async function usePinnedPnpm(): Promise<void> {
  const manifest = readFileSync(join(repositoryRoot, "package.json"), "utf8");
  const { packageManager } = JSON.parse(manifest) as { packageManager: string };
  const folder = await cached(packageManager.replace("@", "-"), "npm", (prefix) =>
    run(["npm", "install", "--global", "--prefix", prefix, "--no-audit", "--no-fund", packageManager]),
  );
  prependToPath(join(folder, "bin"));
}
