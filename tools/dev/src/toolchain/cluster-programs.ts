import { dirname, join } from "node:path";
import { Failure } from "../failure.ts";
import { findProgram, run } from "../processes.ts";
import { note } from "../progress.ts";
import { cached } from "./cache.ts";
import { findConda, installFromCondaForge } from "./conda.ts";
import { detectDebian, ensureSystemPrograms, unpackPackage, type Debian } from "./debian.ts";
import * as releases from "./releases.ts";

export const containerdSuites = { "2": "sid", "1.7": "trixie", "1.6": "bookworm" } as const;
export type ContainerdSeries = keyof typeof containerdSuites;

export interface ClusterPrograms {
  /** The folders of Kubernetes, runc, containerd and etcd, for the front of PATH. */
  readonly folders: readonly string[];
  readonly goKubelet: string;
  readonly registry: string;
  readonly busybox: string;
  readonly cniFolder: string;
  readonly containerdVersion: string;
}

/** What must come from the system, with the Debian package of each. */
const systemPrograms = {
  ip: "iproute2",
  iptables: "iptables",
  mount: "mount",
  nsenter: "util-linux",
  unshare: "util-linux",
};

const cpu = process.arch === "x64" ? "amd64" : process.arch;

async function fromRelease(name: string, files: readonly releases.ReleaseFile[]): Promise<string> {
  const install = (folder: string): Promise<void> => releases.installRelease(files, join(folder, "bin"));
  return join(await cached(name, "its release site", install), "bin");
}

async function fromCondaOrRelease(name: string, packages: string[], files: releases.ReleaseFile[]): Promise<string> {
  const conda = findConda();
  if (!conda) return fromRelease(name, files);
  return join(await cached(name, "conda-forge", (folder) => installFromCondaForge(conda, packages, folder)), "bin");
}

/** The programs whose source depends on the distribution. */
interface Distributed {
  readonly containerdFolder: string;
  readonly etcdFolder: string;
  readonly cniFolder: string;
  readonly registry: string;
  readonly busybox: string;
}

async function onDebian(debian: Debian, series: ContainerdSeries): Promise<Distributed> {
  const unpack = (name: string, suite = debian.suite): Promise<string> =>
    cached(`${name}-${suite}`, "Debian", (folder) => unpackPackage(debian, suite, name, folder));
  const busyboxRoot = await unpack("busybox-static");
  return {
    containerdFolder: join(await unpack("containerd", containerdSuites[series]), "usr/bin"),
    // Debian 12's etcd is 3.4, which lacks the watch progress reports that the API server's cache relies on.
    etcdFolder: join(await unpack("etcd-server", "trixie"), "usr/bin"),
    cniFolder: join(await unpack("containernetworking-plugins"), "usr/lib/cni"),
    registry: join(await unpack("docker-registry"), "usr/bin/docker-registry"),
    busybox: (await run(["find", busyboxRoot, "-type", "f", "-path", "*/bin/busybox"])).trim(),
  };
}

async function onAnotherDistribution(): Promise<Distributed> {
  const containerd = findProgram("containerd");
  const busybox = findProgram("busybox.static") ?? findProgram("busybox");
  if (!containerd) throw new Failure("this is not Debian, so containerd must come from the host: install it first");
  if (!busybox) throw new Failure("this is not Debian, so a static busybox must come from the host: install it first");
  note(`This is not Debian: using the host's ${containerd} and ${busybox}.`);
  return {
    containerdFolder: dirname(containerd),
    etcdFolder: await fromRelease("etcd", releases.etcdRelease(cpu)),
    cniFolder: await fromRelease("cni-plugins", releases.cniRelease(cpu)),
    registry: join(await fromRelease("registry", releases.registryRelease(cpu)), "registry"),
    busybox,
  };
}

async function containerdVersionIn(folder: string, series: ContainerdSeries | undefined): Promise<string> {
  const version = /\sv?(\d+\.\d+\.\d+)/.exec(await run([join(folder, "containerd"), "--version"]))?.[1] ?? "unknown";
  if (series && !version.startsWith(`${series}.`)) {
    throw new Failure(`containerd ${series} was asked for, but the one in ${folder} is ${version}`);
  }
  return version;
}

/** Installs whatever a cluster needs and the cache lacks. With no `series`: 2.x on Debian, and the host's elsewhere. */
export async function ensureClusterPrograms(series?: ContainerdSeries): Promise<ClusterPrograms> {
  const debian = detectDebian();
  await ensureSystemPrograms(systemPrograms);
  const { containerdFolder, etcdFolder, ...rest } = await (debian
    ? onDebian(debian, series ?? "2")
    : onAnotherDistribution());
  const { kubernetesVersion } = releases;
  const packages = ["server", "node", "client"].map((part) => `kubernetes-${part}=${kubernetesVersion}`);
  const kubernetes = await fromCondaOrRelease(
    `kubernetes-${kubernetesVersion}`,
    packages,
    releases.kubernetesRelease(cpu),
  );
  // Debian 12's runc is too old for user namespaces.
  const runc = await fromCondaOrRelease("runc-1.4", ["runc=1.4"], releases.runcRelease(cpu));
  // A runc that cannot load would otherwise show only as a pod that never starts.
  await run([join(runc, "runc"), "--version"]);
  return {
    ...rest,
    folders: [kubernetes, runc, etcdFolder, containerdFolder],
    goKubelet: join(kubernetes, "kubelet"),
    containerdVersion: await containerdVersionIn(containerdFolder, series),
  };
}

/** The folder of `prometheus` and `promtool`. A cluster has no way out, so the first call must come from outside. */
export async function ensurePrometheus(): Promise<string> {
  const debian = detectDebian();
  if (!debian) return fromRelease("prometheus", releases.prometheusRelease(cpu));
  // Debian 12's package has both programs, and runs on later releases too.
  const install = (folder: string): Promise<void> => unpackPackage(debian, "bookworm", "prometheus", folder);
  return join(await cached("prometheus-bookworm", "Debian", install), "usr/bin");
}

/** The folder of containerd 1.7, to upgrade from. Only Debian has it. The first call must come from outside a cluster. */
export async function ensureEarlierContainerd(): Promise<string | undefined> {
  const debian = detectDebian();
  return debian && (await onDebian(debian, "1.7")).containerdFolder;
}
