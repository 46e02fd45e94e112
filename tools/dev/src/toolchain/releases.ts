import { createHash } from "node:crypto";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { Failure } from "../failure.ts";
import { run } from "../processes.ts";

/** A file on its maker's release site. Addresses have no scheme, so that a mirror can stand before them. */
export type ReleaseFile = { readonly address: string; readonly checksums: string } & (
  | { readonly kind: "program"; readonly name: string }
  | { readonly kind: "archive"; readonly stripComponents: number }
);

export const kubernetesVersion = "1.34.3";

export function kubernetesRelease(cpu: string): ReleaseFile[] {
  return ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubeadm", "kubectl", "kubelet"].map(
    (name) => {
      const address = `dl.k8s.io/release/v${kubernetesVersion}/bin/linux/${cpu}/${name}`;
      return { kind: "program", name, address, checksums: `${address}.sha256` };
    },
  );
}

export function runcRelease(cpu: string): ReleaseFile[] {
  const site = "github.com/opencontainers/runc/releases/download/v1.4.0";
  return [{ kind: "program", name: "runc", address: `${site}/runc.${cpu}`, checksums: `${site}/runc.sha256sum` }];
}

export function etcdRelease(cpu: string): ReleaseFile[] {
  const site = "github.com/etcd-io/etcd/releases/download/v3.6.5";
  const address = `${site}/etcd-v3.6.5-linux-${cpu}.tar.gz`;
  return [{ kind: "archive", stripComponents: 1, address, checksums: `${site}/SHA256SUMS` }];
}

export function cniRelease(cpu: string): ReleaseFile[] {
  const address = `github.com/containernetworking/plugins/releases/download/v1.8.0/cni-plugins-linux-${cpu}-v1.8.0.tgz`;
  return [{ kind: "archive", stripComponents: 0, address, checksums: `${address}.sha256` }];
}

export function registryRelease(cpu: string): ReleaseFile[] {
  const address = `github.com/distribution/distribution/releases/download/v2.8.3/registry_2.8.3_linux_${cpu}.tar.gz`;
  return [{ kind: "archive", stripComponents: 0, address, checksums: `${address}.sha256` }];
}

export function prometheusRelease(cpu: string): ReleaseFile[] {
  const site = "github.com/prometheus/prometheus/releases/download/v3.5.0";
  const address = `${site}/prometheus-3.5.0.linux-${cpu}.tar.gz`;
  return [{ kind: "archive", stripComponents: 1, address, checksums: `${site}/sha256sums.txt` }];
}

/** Reads `sha256sum` output, signed or not, or a file that holds one bare digest. */
export function publishedDigest(checksums: string, fileName: string): string | undefined {
  for (const line of checksums.split("\n")) {
    const [, digest, name = fileName] = /^([0-9a-f]{64})(?:\s+\*?(\S+))?$/i.exec(line.trim()) ?? [];
    if (digest && basename(name) === fileName) return digest.toLowerCase();
  }
  return undefined;
}

async function download(address: string): Promise<Buffer> {
  const url = `${process.env["KUBELET_TS_DOWNLOADS"] || "https:/"}/${address}`;
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (cause) {
    const reason = cause instanceof Error ? (cause.cause instanceof Error ? cause.cause : cause).message : "";
    throw new Failure(`cannot download ${url}: ${reason}`, { cause });
  }
}

async function downloadVerified({ address, checksums }: ReleaseFile): Promise<Buffer> {
  const name = basename(address);
  const expected = publishedDigest((await download(checksums)).toString(), name);
  if (!expected) throw new Failure(`${checksums} holds no checksum for ${name}`);
  const bytes = await download(address);
  const actual = createHash("sha256").update(bytes).digest("hex");
  if (actual !== expected) throw new Failure(`${name} has the SHA-256 ${actual}, but its maker published ${expected}`);
  return bytes;
}

/** Puts a release's programs in `folder`. Nothing is written before its checksum has matched. */
export async function installRelease(files: readonly ReleaseFile[], folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  for (const file of files) {
    const bytes = await downloadVerified(file);
    if (file.kind === "program") {
      await writeFile(join(folder, file.name), bytes, { mode: 0o755 });
      continue;
    }
    const archive = join(folder, basename(file.address));
    await writeFile(archive, bytes);
    await run(["tar", "-xzf", archive, "-C", folder, "--no-same-owner", `--strip-components=${file.stripComponents}`]);
    await rm(archive);
  }
}
