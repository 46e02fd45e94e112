import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Failure } from "../failure.ts";
import { appFolder, entryPoints, publishedPackages, readManifest, type Manifest } from "../packaging/manifests.ts";
import { repositoryRoot } from "../paths.ts";
import { capture, type Argv } from "../processes.ts";
import { specifiersIn } from "./import-direction.ts";

const required = ["LICENSE", "README.md", "package.json"];
const allowed = /^(LICENSE|README\.md|CHANGELOG\.md|package\.json|bin\/[^/]+|dist\/.*(\.js|\.d\.ts|\.txt))$/;

function undeclaredImports(manifest: Manifest, path: string, text: string): string[] {
  const declared = [manifest.name, ...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })];
  return specifiersIn(text)
    .filter((specifier) => !specifier.startsWith(".") && !isBuiltin(specifier))
    .filter((specifier) => !declared.some((name) => `${specifier}/`.startsWith(`${name}/`)))
    .map((specifier) => `${path} imports ${specifier}, which is not a dependency`);
}

/** What would keep one package from being used alone. `files` holds the text of each, by its path in the package. */
export function findPackedProblems(files: ReadonlyMap<string, string>): string[] {
  const manifestText = files.get("package.json") ?? "{}";
  const manifest = JSON.parse(manifestText) as Manifest;
  const leftovers = manifestText.match(/@kubelet-ts\/source|"(workspace|link|catalog):|"scripts"|"devDependencies"/g);
  const isLibrary = manifest.exports !== undefined;
  return [
    ...required.filter((path) => !files.has(path)).map((path) => `${path} is missing`),
    ...[...files.keys()]
      .filter((path) => !allowed.test(path) || /\.test\.|\/fixtures\//.test(path))
      .map((path) => `${path} should not be packed`),
    ...[...new Set(leftovers)].map((word) => `package.json still has ${word}`),
    ...(["description", "license"] as const).filter((key) => !manifest[key]).map((key) => `package.json has no ${key}`),
    ...(isLibrary && manifest.sideEffects !== false ? ['package.json lacks "sideEffects": false'] : []),
    ...[...files]
      .filter(([path]) => isLibrary && /\.[jt]s$/.test(path))
      .flatMap(([path, text]) => undeclaredImports(manifest, path, text)),
  ].map((problem) => `${manifest.name}: ${problem}`);
}

function readFiles(folder: string): Map<string, string> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name).slice(folder.length + 1))
    .filter((path) => !path.startsWith("node_modules/"));
  return new Map(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

async function contentProblems(project: string): Promise<string[]> {
  const { publint } = await import("publint");
  const { formatMessage } = await import("publint/utils");
  const problems: string[] = [];
  for (const { manifest } of publishedPackages()) {
    const pkgDir = join(project, "node_modules", manifest.name);
    const { messages, pkg } = await publint({ pkgDir, pack: false, level: "warning" });
    problems.push(...messages.map((message) => `${manifest.name}: ${formatMessage(message, pkg, { color: false })}`));
    problems.push(...findPackedProblems(readFiles(pkgDir)));
  }
  return problems;
}

/** Of a program that has nothing to say when all is well. */
async function complaintsOf(argv: Argv, cwd: string): Promise<string[]> {
  const { exitCode, stdout, stderr } = await capture(argv, { cwd });
  return exitCode === 0 && stdout + stderr === "" ? [] : [stdout + stderr || `${argv[0]} exited with ${exitCode}`];
}

/** Compiles the examples and every declaration file as a user's project would, with none of our own settings. */
function typeProblems(project: string, specifiers: readonly string[]): Promise<string[]> {
  const imports = specifiers.map((specifier, index) => `export * as entry${index} from "${specifier}";\n`);
  const compilerOptions = { module: "nodenext", target: "es2023", strict: true, noEmit: true, types: ["node"] };
  writeFileSync(join(project, "everything.ts"), imports.join(""));
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["*.ts", "examples"] }));
  return complaintsOf([join(repositoryRoot, "node_modules/.bin/tsc")], project);
}

function importEffects(project: string, specifiers: readonly string[]): Promise<string[]> {
  copyFileSync(join(import.meta.dirname, "import-effects.ts"), join(project, "import-effects.mts"));
  const confined = ["--permission", `--allow-fs-read=${project}`];
  return complaintsOf([process.execPath, ...confined, "import-effects.mts", ...specifiers], project);
}

/** An install from a git URL gets the app's files with the root's manifest. */
function rootProblems(): string[] {
  const [root, app] = [repositoryRoot, appFolder].map((folder) => readManifest(folder).dependencies);
  return isDeepStrictEqual(root, app) ? [] : ["package.json must have the same dependencies as apps/kubelet's"];
}

/** Checks the packages where `installPacked` put them. */
export async function checkPacked(project: string): Promise<void> {
  const specifiers = entryPoints().map(({ specifier }) => specifier);
  const found = [contentProblems(project), typeProblems(project, specifiers), importEffects(project, specifiers)];
  const problems = [...rootProblems(), ...(await Promise.all(found)).flat()];
  if (problems.length > 0) throw new Failure(problems.join("\n"));
}
