import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { Failure } from "../failure.ts";

/** Lowest first. A package imports only from the rows above its own, so features never import each other. */
const layers: readonly (readonly string[])[] = [
  ["base"],
  ["host", "kube-model"],
  ["cri-client", "kube-client", "plugins"],
  [
    "admission",
    "cgroups",
    "config",
    "container-logs",
    "eviction",
    "image-gc",
    "image-puller",
    "node-setup",
    "node-status",
    "pleg",
    "pod-runtime",
    "pod-sources",
    "pod-status",
    "pod-workers",
    "prober",
    "resource-managers",
    "server-api",
    "stats",
    "volume-manager",
  ],
  ["diagnostics", "pod-sync"],
  ["kubelet"],
];

export interface WorkspacePackage {
  readonly name: string;
  readonly dependencies: readonly string[];
  readonly devDependencies: readonly string[];
  /** Text by path within the package. */
  readonly sources: ReadonlyMap<string, string>;
}

function layerOf(name: string): number {
  return layers.findIndex((layer) => layer.includes(name));
}

function workspaceName(specifier: string): string | undefined {
  return /^@kubelet-ts\/([^/]+)/.exec(specifier)?.[1];
}

/** The formatter has run, so every specifier is in double quotes. */
export function specifiersIn(source: string): string[] {
  const code = source.replaceAll(/^\s*(\/\/|\/?\*).*$/gm, "");
  return [...code.matchAll(/(?<!["'.\w])(?:from |import |import\(\s*)"([^"\s]+)"/g)].map(
    ([, specifier = ""]) => specifier,
  );
}

function problemWithImport(owner: WorkspacePackage, path: string, specifier: string): string | undefined {
  if (specifier.startsWith(".")) {
    return normalize(join(dirname(path), specifier)).startsWith("../") ? "which is outside its package" : undefined;
  }
  const target = workspaceName(specifier);
  if (target === undefined || target === owner.name) return undefined;
  const isTest = path.endsWith(".test.ts");
  if (layerOf(target) >= layerOf(owner.name)) return "which is not in a lower layer";
  if (specifier.endsWith("/testing") && !isTest && !path.includes("/testing/")) return "which is for tests";
  // The app is bundled, so it needs no dependency at run time.
  const mayUseDevDependencies = isTest || owner.name === "kubelet";
  const declared = [...owner.dependencies, ...(mayUseDevDependencies ? owner.devDependencies : [])];
  return declared.includes(target) ? undefined : "which package.json does not list as a dependency";
}

export function findProblems(owner: WorkspacePackage): string[] {
  const { name } = owner;
  if (layerOf(name) < 0) return [`${name} has no layer: give it one in tools/dev/src/checks/import-direction.ts`];
  const declared = [...owner.dependencies, ...owner.devDependencies]
    .filter((target) => layerOf(target) < 0 || layerOf(target) >= layerOf(name))
    .map((target) => `${name}/package.json depends on ${target}, which is not in a lower layer`);
  const imported = [...owner.sources].flatMap(([path, source]) =>
    specifiersIn(source).flatMap((specifier) => {
      const problem = problemWithImport(owner, path, specifier);
      return problem ? `${name}/${path} imports ${specifier}, ${problem}` : [];
    }),
  );
  return [...declared, ...imported];
}

function readPackage(folder: string, name: string): WorkspacePackage {
  const read = (path: string): string => readFileSync(join(folder, path), "utf8");
  const manifest = JSON.parse(read("package.json")) as Record<string, object | undefined>;
  const listed = (field: string): string[] =>
    Object.keys(manifest[field] ?? {}).flatMap((key) => workspaceName(key) ?? []);
  const paths = readdirSync(join(folder, "src"), { recursive: true, encoding: "utf8" }).map((path) => `src/${path}`);
  return {
    name,
    dependencies: listed("dependencies"),
    devDependencies: listed("devDependencies"),
    sources: new Map(paths.filter((path) => path.endsWith(".ts")).map((path) => [path, read(path)])),
  };
}

export function checkImportDirection(root: string): void {
  const problems = ["packages", "apps"]
    .filter((group) => existsSync(join(root, group)))
    .flatMap((group) => readdirSync(join(root, group)).map((name) => ({ folder: join(root, group, name), name })))
    .filter(({ folder }) => existsSync(join(folder, "package.json")))
    .flatMap(({ folder, name }) => findProblems(readPackage(folder, name)));
  if (problems.length > 0) throw new Failure(problems.join("\n"));
}
