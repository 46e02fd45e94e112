// Installs of what we ship, for the tests to try. A cluster has no way out, so they are made before it is entered.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Failure } from "../failure.ts";
import { repositoryRoot } from "../paths.ts";
import { capture, run } from "../processes.ts";
import { step } from "../progress.ts";
import { ensureOldestNode } from "../toolchain/oldest-node.ts";
import { build } from "../workspace.ts";
import { writeArchives } from "./archives.ts";
import { installPacked } from "./packed.ts";

/** Each is a project outside the checkout. */
export type Trial = "packed" | "packed-on-node-20" | "git-on-node-20";

const variableOf = (trial: Trial): string => `KUBELET_TS_${trial.toUpperCase().replaceAll("-", "_")}`;

/** The folder of a project that `./dev` has made in this run. */
export function trialFolder(trial: Trial): string {
  const folder = process.env[variableOf(trial)];
  if (!folder) throw new Failure("./dev e2e installs what this test needs only if you name its file, or name nothing");
  return folder;
}

async function prepare(trial: Trial, label: string, install: (folder: string) => Promise<void>): Promise<string> {
  if (!process.env[variableOf(trial)]) {
    const folder = mkdtempSync(join(tmpdir(), "kubelet-ts-"));
    process.once("exit", () => rmSync(folder, { recursive: true }));
    await step(label, () => install(folder));
    process.env[variableOf(trial)] = folder;
  }
  return trialFolder(trial);
}

export async function preparePacked(): Promise<string> {
  if (!process.env[variableOf("packed")]) await build("all");
  return prepare("packed", "Installing the packed packages", installPacked);
}

export async function pathWithNode20(): Promise<string> {
  return `${await ensureOldestNode()}:/usr/sbin:/usr/bin:/sbin:/bin`;
}

async function installFromGit(project: string, env: NodeJS.ProcessEnv): Promise<void> {
  writeFileSync(join(project, "package.json"), "{}");
  const url = `git+${pathToFileURL(repositoryRoot).href}`;
  await run(["npm", "install", "--no-audit", "--no-fund", url], { cwd: project, env });
}

async function prepareOnNode20(): Promise<void> {
  const env = { PATH: await pathWithNode20() };
  const { stdout: pnpm } = await capture(["sh", "-c", "command -v pnpm"], { env });
  if (pnpm) throw new Failure(`these installs must do without pnpm, and would find ${pnpm.trim()}`);
  await prepare("packed-on-node-20", "Installing the packed packages on Node 20", (to) => installPacked(to, env));
  await prepare("git-on-node-20", "Installing the last commit by its git URL on Node 20", (to) =>
    installFromGit(to, env),
  );
}

/** Makes what these files of the end-to-end suite need. */
export async function prepareTrials(files: readonly string[]): Promise<void> {
  if (files.includes("disruptions/examples.e2e.ts")) await preparePacked();
  if (!files.includes("slow/installs.e2e.ts")) return;
  await build("all");
  await writeArchives(["tarball"]);
  await prepareOnNode20();
}

/** A guest sees only the checkout, so it can try only the archives. */
export async function prepareGuestTrials(files: readonly string[]): Promise<void> {
  if (files.includes("slow/install-page.e2e.ts")) await writeArchives(["tarball", "deb"]);
}
