import { readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { capture, facts, findProgram, pushImage, run } from "@kubelet-ts/dev/cluster";

type Copies = Record<string, string>;

/** The ELF loader is among those of the shell. Go programs need it even where `ldd` calls them static. */
async function librariesOf(...files: string[]): Promise<Copies> {
  const { stdout } = await capture(["ldd", "/bin/sh", ...files]);
  return Object.fromEntries((stdout.match(/\/\S+(?= \(0x)/g) ?? []).map((path) => [path, path]));
}

async function withLibraries(...names: string[]): Promise<Copies> {
  const programs = Object.fromEntries(names.map((name) => [`/usr/local/bin/${name}`, findProgram(name) ?? name]));
  return { ...programs, ...(await librariesOf(...Object.values(programs))) };
}

/** It loads its matches and targets from a folder beside its library. */
async function iptables(): Promise<Copies> {
  const copies = await withLibraries("iptables", "iptables-save", "iptables-restore");
  const library = Object.keys(copies).find((path) => path.includes("libxtables")) ?? "";
  const folder = join(dirname(realpathSync(library)), "xtables");
  return {
    ...copies,
    [folder]: folder,
    ...(await librariesOf(...readdirSync(folder).map((name) => join(folder, name)))),
  };
}

export async function installedEtcdVersion(): Promise<string> {
  return /\d+\.\d+\.\d+/.exec(await run(["etcd", "--version"]))?.[0] ?? "";
}

async function addTag(name: string, tag: string, newTag: string): Promise<void> {
  const type = "application/vnd.oci.image.manifest.v1+json";
  const manifests = `http://${facts.registry}/v2/${name}/manifests`;
  const body = await (await fetch(`${manifests}/${tag}`, { headers: { accept: type } })).text();
  const response = await fetch(`${manifests}/${newTag}`, { method: "PUT", headers: { "content-type": type }, body });
  if (!response.ok) throw new Error(`cannot tag ${name}:${newTag}: ${await response.text()}`);
}

/** Publishes each image that `kubeadm config images list` named, made from the program that is installed. */
export async function pushControlPlaneImages(references: readonly string[]): Promise<void> {
  const pushedTags = new Map<string, string>();
  for (const reference of new Set(references)) {
    const [, name = "", tag = ""] = /([^/]+):(.+)$/.exec(reference) ?? [];
    const pushedTag = pushedTags.get(name);
    pushedTags.set(name, tag);
    if (pushedTag) {
      await addTag(name, pushedTag, tag);
    } else if (name === "pause") {
      // An upgrade first checks that a Job runs, with `pause -v`.
      await pushImage(reference, {
        config: { Entrypoint: ["sh", "-c", '[ "$0" = -v ] || exec sleep 2147483647'], Cmd: [] },
      });
    } else {
      const copies = { ...(await withLibraries(name)), ...(name === "kube-proxy" && (await iptables())) };
      await pushImage(reference, { copies });
    }
  }
}
