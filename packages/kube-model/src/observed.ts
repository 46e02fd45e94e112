/** A pod as the container runtime has it. Times are milliseconds since the epoch, and 0 for "not yet". */
export interface ObservedPod {
  /** Newest first. */
  readonly sandboxes: readonly ObservedSandbox[];
  /** Newest first, with the dead instances that are still kept. */
  readonly containers: readonly ObservedContainer[];
}

export interface ObservedSandbox {
  readonly id: string;
  readonly attempt: number;
  readonly ready: boolean;
  readonly createdAtMs: number;
  readonly hostNetwork: boolean;
  /** Empty on the host network, and once the sandbox has given its addresses back. */
  readonly ips: readonly string[];
}

export interface ObservedContainer {
  readonly id: string;
  /** The id as a pod's status shows it, such as `containerd://…`. */
  readonly uri: string;
  readonly sandboxId: string;
  readonly name: string;
  /** `removed`: the runtime has lost it, and this is what was last known. Treat it as exited. */
  readonly state: "created" | "running" | "exited" | "unknown" | "removed";
  readonly restartCount: number;
  readonly createdAtMs: number;
  readonly startedAtMs: number;
  readonly finishedAtMs: number;
  readonly exitCode: number;
  readonly reason: string;
  /** The runtime's message, followed by the container's termination message. */
  readonly message: string;
  readonly image: string;
  /** The digest reference that a pod's status calls `imageID`. */
  readonly imageRef: string;
  readonly logPath: string;
  readonly annotations: Readonly<Record<string, string>>;
  readonly user?: { readonly uid: number; readonly gid: number; readonly supplementalGroups: readonly number[] };
  readonly resources?: ObservedResources;
  /** The container paths of mounts that are read-only all the way down. */
  readonly recursiveReadOnlyPaths: readonly string[];
}

/** What the runtime says is in force. Zero means not set. */
export interface ObservedResources {
  readonly cpuShares: bigint;
  readonly cpuQuotaMicros: bigint;
  readonly cpuPeriodMicros: bigint;
  readonly memoryLimitBytes: bigint;
}

export const NOTHING_OBSERVED: ObservedPod = { sandboxes: [], containers: [] };

/** The newest instance of a container. */
export function latestInstance(observed: ObservedPod, name: string): ObservedContainer | undefined {
  return observed.containers.find((container) => container.name === name);
}

export function hasEnded({ state }: ObservedContainer): boolean {
  return state === "exited" || state === "removed";
}

/** What probes say of one running container. A probe that the container lacks counts as passed. */
export interface ProbeVerdict {
  readonly started: boolean;
  readonly ready: boolean;
  /** The probe whose failure means that the container must be stopped. */
  readonly failed?: "liveness" | "startup";
}

/** By container id, for running containers. One with no entry is neither started nor ready. */
export type ProbeVerdicts = ReadonlyMap<string, ProbeVerdict>;
