import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ExtractorConfig, IConfigFile } from "@microsoft/api-extractor";
import { Failure } from "../failure.ts";
import { entryPoints, type EntryPoint } from "../packaging/manifests.ts";
import { repositoryRoot } from "../paths.ts";
import { capture, tail } from "../processes.ts";

const committed = join(repositoryRoot, "api-reports");

function reportName({ specifier }: EntryPoint): string {
  return specifier.replace("@kubelet-ts/", "").replaceAll("/", ".");
}

function settingsFor(entry: EntryPoint, folder: string): IConfigFile {
  const compilerOptions = { module: "nodenext", target: "es2023", strict: true, skipLibCheck: true, types: ["node"] };
  return {
    projectFolder: entry.packageFolder,
    mainEntryPointFilePath: entry.typesPath,
    compiler: { overrideTsconfig: { compilerOptions, files: [entry.typesPath] } },
    newlineKind: "lf",
    apiReport: {
      enabled: true,
      reportFileName: `${reportName(entry)}.api.md`,
      reportFolder: folder,
      reportTempFolder: folder,
      // A type that is not exported is still a promise, if an export mentions it.
      includeForgottenExports: true,
    },
  };
}

/** Keeps the declarations, and drops the notes on release tags and missing comments, which this project does not use. */
function declarationsOf(specifier: string, report: string): string {
  const code = report.slice(report.indexOf("```ts")).replaceAll(/^ *\/\/.*\n/gm, "");
  return `# ${specifier}\n\nWritten by \`./dev api-reports\`.\n\n${code.replaceAll(/\n{3,}/g, "\n\n")}`;
}

/** Reads the declarations that the build left in each `dist`. */
async function withFreshReports(use: (folder: string) => Promise<void> | void): Promise<void> {
  const { CompilerState, Extractor, ExtractorConfig } = await import("@microsoft/api-extractor");
  const folder = mkdtempSync(join(tmpdir(), "kubelet-ts-"));
  const configOf = (entry: EntryPoint): ExtractorConfig =>
    ExtractorConfig.prepare({
      configObject: settingsFor(entry, folder),
      configObjectFullPath: undefined,
      packageJsonFullPath: join(entry.packageFolder, "package.json"),
    });
  try {
    const entries = entryPoints();
    const additionalEntryPoints = entries.map(({ typesPath }) => typesPath);
    let compilerState: ReturnType<typeof CompilerState.create> | undefined;
    for (const entry of entries) {
      const config = configOf(entry);
      // One compilation serves all.
      compilerState ??= CompilerState.create(config, { additionalEntryPoints });
      Extractor.invoke(config, { compilerState, localBuild: true, messageCallback: (said) => (said.handled = true) });
      const path = join(folder, reportName(entry));
      writeFileSync(`${path}.md`, declarationsOf(entry.specifier, readFileSync(`${path}.api.md`, "utf8")));
      rmSync(`${path}.api.md`);
    }
    await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function writeApiReports(): Promise<void> {
  return withFreshReports((folder) => {
    rmSync(committed, { recursive: true, force: true });
    cpSync(folder, committed, { recursive: true });
  });
}

export function checkApiReports(): Promise<void> {
  return withFreshReports(async (folder) => {
    const { exitCode, stdout, stderr } = await capture(["diff", "--recursive", "--new-file", "-U1", committed, folder]);
    if (exitCode === 0) return;
    const advice = "A public API has changed. If you meant it, run ./dev api-reports and pnpm changeset.";
    throw new Failure(`${tail(stdout + stderr, 80)}\n${advice}`);
  });
}
