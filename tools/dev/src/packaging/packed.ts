import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot } from "../paths.ts";
import { run, type RunOptions } from "../processes.ts";
import { usePinnedPnpm } from "../toolchain/pnpm.ts";
import { publishedPackages, type Manifest } from "./manifests.ts";

function tarballPath(project: string, { name, version }: Manifest): string {
  return join(project, "tarballs", `${name.slice(1).replace("/", "-")}-${version}.tgz`);
}

/**
 * Makes a project such as a user has: every package, packed as for publishing and installed with npm, and the examples
 * beside them. The packages must be built. `env` is npm's.
 */
export async function installPacked(project: string, env?: RunOptions["env"]): Promise<void> {
  const manifests = publishedPackages().map(({ manifest }) => manifest);
  const filters = manifests.map(({ name }) => `--filter=${name}`);
  await usePinnedPnpm();
  await run(["pnpm", ...filters, "pack", `--pack-destination=${join(project, "tarballs")}`], { cwd: repositoryRoot });

  const tarballs = Object.fromEntries(manifests.map((each) => [each.name, `file:${tarballPath(project, each)}`]));
  // The overrides keep npm from asking the registry for a package that one of ours depends on.
  const manifest = { private: true, type: "module", dependencies: tarballs, overrides: tarballs };
  writeFileSync(join(project, "package.json"), JSON.stringify(manifest));
  await run(["npm", "install", "--no-audit", "--no-fund", "--prefer-offline", "--engine-strict"], {
    cwd: project,
    env,
  });
  cpSync(join(repositoryRoot, "examples/src"), join(project, "examples"), { recursive: true });
}
