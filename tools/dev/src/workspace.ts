import { repositoryRoot } from "./paths.ts";
import { run } from "./processes.ts";
import { step } from "./progress.ts";
import { usePinnedPnpm } from "./toolchain/pnpm.ts";

export const buildScopes = ["all", "kubelet", "none"] as const;
export type BuildScope = (typeof buildScopes)[number];

async function pnpm(label: string, ...args: string[]): Promise<void> {
  await usePinnedPnpm();
  await step(label, () => run(["pnpm", ...args], { cwd: repositoryRoot, env: { TURBO_TELEMETRY_DISABLED: "1" } }));
}

export function installDependencies(): Promise<void> {
  return pnpm("Installing the workspace's dependencies", "install", "--frozen-lockfile");
}

/** Only `all` installs dependencies: the narrower scopes are for quick rounds in a checkout that is set up. */
export async function build(scope: BuildScope): Promise<void> {
  if (scope === "kubelet") await pnpm("Building the kubelet", "--filter", "kubelet", "build");
  if (scope !== "all") return;
  await installDependencies();
  await pnpm("Building", "build");
}
