import { findProgram, run } from "../processes.ts";

export function findConda(): string | undefined {
  return findProgram("micromamba") ?? findProgram("mamba") ?? findProgram("conda");
}

export async function installFromCondaForge(conda: string, packages: readonly string[], prefix: string): Promise<void> {
  const channel = ["--override-channels", "--channel", "conda-forge"];
  await run([conda, "create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages]);
}
