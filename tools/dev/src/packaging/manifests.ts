import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot } from "../paths.ts";

type Ranges = Readonly<Record<string, string>>;

export interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly description?: string;
  readonly license?: string;
  readonly sideEffects?: boolean;
  readonly exports?: Readonly<Record<string, { readonly types: string }>>;
  readonly dependencies?: Ranges;
  readonly optionalDependencies?: Ranges;
  readonly peerDependencies?: Ranges;
}

export interface Package {
  readonly folder: string;
  readonly manifest: Manifest;
}

export const appFolder: string = join(repositoryRoot, "apps/kubelet");

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Manifest;
}

/** The libraries and the app. */
export function publishedPackages(): Package[] {
  const libraries = join(repositoryRoot, "packages");
  return [...readdirSync(libraries).map((name) => join(libraries, name)), appFolder]
    .filter((folder) => existsSync(join(folder, "package.json")))
    .map((folder) => ({ folder, manifest: readManifest(folder) }));
}

export interface EntryPoint {
  /** As a user imports it. */
  readonly specifier: string;
  readonly typesPath: string;
  readonly packageFolder: string;
}

export function entryPoints(): EntryPoint[] {
  return publishedPackages().flatMap(({ folder, manifest }) =>
    Object.entries(manifest.exports ?? {}).map(([subpath, { types }]) => ({
      specifier: join(manifest.name, subpath),
      typesPath: join(folder, types),
      packageFolder: folder,
    })),
  );
}
