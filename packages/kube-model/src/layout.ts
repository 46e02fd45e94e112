import { KubeletError } from "@kubelet-ts/base";
import type { Pod, PodUid } from "./api.ts";

export interface LayoutOptions {
  rootDir?: string;
  podLogsDir?: string;
  containerLogLinksDir?: string;
}

/** Where things are on disk. It is the Go kubelet's layout, but for `stateDir`. */
export interface Layout {
  readonly rootDir: string;
  readonly podsDir: string;
  readonly podLogsDir: string;
  readonly containerLogLinksDir: string;
  readonly seccompDir: string;
  /** What only we store. The Go kubelet ignores this folder. */
  readonly stateDir: string;
  podDir(uid: PodUid): string;
  /** `plugin` is a name such as `kubernetes.io~empty-dir`. */
  volumeDir(uid: PodUid, plugin: string, volumeName: string): string;
  hostsFile(uid: PodUid): string;
  /** Holds the termination message files of a container's instances. */
  containerDir(uid: PodUid, containerName: string): string;
  podLogDir(pod: Pod): string;
  containerLogLink(pod: Pod, containerName: string, containerId: string): string;
}

const MAX_FILE_NAME_LENGTH = 255;

/** Whether a path has a `..`, by which it could lead out of its folder. */
export function climbs(path: string): boolean {
  return path.split("/").includes("..");
}

/** Pods are validated before they get here; this is the last guard on a path that root will write or delete. */
function segment(name: string): string {
  if (name !== "" && name !== "." && name !== ".." && !/[/\0]/.test(name)) return name;
  throw new KubeletError("UNSAFE_PATH", `${JSON.stringify(name)} cannot be the name of a file`);
}

export function createLayout({
  rootDir = "/var/lib/kubelet",
  podLogsDir = "/var/log/pods",
  containerLogLinksDir = "/var/log/containers",
}: LayoutOptions = {}): Layout {
  const podDir = (uid: PodUid): string => `${rootDir}/pods/${segment(uid)}`;
  return {
    rootDir,
    podsDir: `${rootDir}/pods`,
    podLogsDir,
    containerLogLinksDir,
    seccompDir: `${rootDir}/seccomp`,
    stateDir: `${rootDir}/kubelet-ts`,
    podDir,
    volumeDir: (uid, plugin, volumeName) => `${podDir(uid)}/volumes/${segment(plugin)}/${segment(volumeName)}`,
    hostsFile: (uid) => `${podDir(uid)}/etc-hosts`,
    containerDir: (uid, containerName) => `${podDir(uid)}/containers/${segment(containerName)}`,
    podLogDir: ({ metadata }) => `${podLogsDir}/${segment(`${metadata.namespace}_${metadata.name}_${metadata.uid}`)}`,
    containerLogLink({ metadata }, containerName, containerId) {
      const stem = segment(`${metadata.name}_${metadata.namespace}_${containerName}-${containerId}`);
      return `${containerLogLinksDir}/${stem.slice(0, MAX_FILE_NAME_LENGTH - ".log".length)}.log`;
    },
  };
}
