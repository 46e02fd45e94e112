import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { repositoryRoot } from "../paths.ts";
import { run } from "../processes.ts";
import { step } from "../progress.ts";
import { appFolder, readManifest } from "./manifests.ts";
import { copyOwnNode } from "./own-node.ts";

export type ArchiveKind = "tarball" | "deb";

const name = "kubelet-ts";
const architecture = process.arch === "x64" ? "amd64" : process.arch;

/** To dpkg, `1.0.0-rc.1` would come after `1.0.0`. */
const debianVersion = (version: string): string => version.replaceAll("-", "~");

export function archivePath(kind: ArchiveKind): string {
  const { version } = readManifest(appFolder);
  const files = {
    tarball: `${name}-${version}-linux-${architecture}.tar.gz`,
    deb: `${name}_${debianVersion(version)}_${architecture}.deb`,
  };
  return join(repositoryRoot, "dist", files[kind]);
}

/** Copies what the bundle leaves out, at the lockfile's versions. Of optional packages, only this machine's are here. */
function copyDependencies(from: string, modules: string): void {
  const { dependencies, optionalDependencies } = readManifest(from);
  const searched = createRequire(join(from, "package.json")).resolve.paths(name) ?? [];
  for (const dependency of Object.keys({ ...dependencies, ...optionalDependencies })) {
    const found = searched.map((folder) => join(folder, dependency)).find((folder) => existsSync(folder));
    if (!found && optionalDependencies?.[dependency]) continue;
    const source = realpathSync(found ?? join(from, "node_modules", dependency));
    cpSync(source, join(modules, dependency), { recursive: true, dereference: true });
    copyDependencies(source, modules);
  }
}

/** Lays out what becomes /opt/kubelet-ts. */
async function gather(folder: string): Promise<void> {
  const { version } = readManifest(appFolder);
  for (const part of ["bin", "dist", "systemd"]) cpSync(join(appFolder, part), join(folder, part), { recursive: true });
  cpSync(join(repositoryRoot, "LICENSE"), join(folder, "LICENSE"));
  cpSync(join(repositoryRoot, "docs/install.md"), join(folder, "install.md"));
  writeFileSync(join(folder, "package.json"), `${JSON.stringify({ name, version, type: "module" })}\n`);
  copyDependencies(appFolder, join(folder, "node_modules"));
  await copyOwnNode(join(folder, "node"));
}

/** Root runs these files, so only root may change them, whatever the builder's umask. */
async function setModes(folder: string): Promise<void> {
  await run(["chmod", "-R", "u=rwX,go=rX", folder]);
}

async function writeTarball(root: string, path: string): Promise<void> {
  await run(["tar", "-czf", path, "--owner=root:0", "--group=root:0", "--sort=name", "-C", join(root, "opt"), name]);
}

async function writeDeb(root: string, path: string): Promise<void> {
  const control = {
    Package: name,
    Version: debianVersion(readManifest(appFolder).version),
    Architecture: architecture,
    Section: "admin",
    Priority: "optional",
    Maintainer: `The ${name} project`,
    "Installed-Size": Number.parseInt(await run(["du", "-sk", root]), 10),
    Depends: "libc6 (>= 2.28), libstdc++6",
    Description: `Kubernetes node agent in TypeScript\n Installing it changes no service. See /opt/${name}/install.md.`,
  };
  const scripts = join(root, "DEBIAN");
  cpSync(join(repositoryRoot, "tools/dev/debian"), scripts, { recursive: true });
  const lines = Object.entries(control).map(([field, value]) => `${field}: ${value}\n`);
  writeFileSync(join(scripts, "control"), lines.join(""));
  await setModes(scripts);
  await run(["dpkg-deb", "--build", "--root-owner-group", "-Zgzip", "-z6", root, path]);
}

const writers = { tarball: writeTarball, deb: writeDeb };

/** Packs the app, which must be built, with this machine's Node. */
export async function writeArchives(kinds: readonly ArchiveKind[]): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), "kubelet-ts-"));
  try {
    await gather(join(root, "opt", name));
    await setModes(root);
    for (const kind of kinds) {
      const path = archivePath(kind);
      mkdirSync(dirname(path), { recursive: true });
      await step(`Writing ${relative(process.cwd(), path)}`, () => writers[kind](root, path));
    }
  } finally {
    rmSync(root, { recursive: true });
  }
}
