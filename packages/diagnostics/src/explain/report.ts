// What `kubelet explain --json` prints. Times are milliseconds since the epoch.

/** One thing that a pod or the node waits for. */
export interface Finding {
  /** One word for programs to match on. It is the Go kubelet's where that has one. */
  readonly reason: string;
  readonly container?: string;
  /** Something has gone wrong. Otherwise this is only taking its time. */
  readonly failing: boolean;
  readonly summary: string;
  readonly sinceMs?: number;
  readonly error?: string;
  /** Text that a container or a user's file had a hand in, so that it may hold a secret. */
  readonly output?: string;
  readonly nextTryAtMs?: number;
  /** What brings the next try, where no timer does. */
  readonly nextTry?: string;
  readonly fix?: string;
}

export interface TimelineStep {
  readonly kind:
    | "admission"
    | "volumes"
    | "claims"
    | "network"
    | "pull"
    | "sandbox"
    | "create"
    | "start"
    | "run"
    | "startup-probe"
    | "readiness-probe";
  /** A container, or the image of a pull. */
  readonly subject?: string;
  readonly fromMs: number;
  /** Absent while it lasts. */
  readonly toMs?: number;
  /** `abandoned`: the pod ended first. */
  readonly outcome: "done" | "going" | "failing" | "abandoned";
  readonly failures: number;
}

export type Health = "ready" | "waiting" | "failing" | "stopping" | "succeeded" | "failed";

export interface ContainerSummary {
  readonly name: string;
  readonly role: "init" | "sidecar" | "main" | "ephemeral";
  readonly image: string;
  /** `Ready`, `Running`, or the reason in its status, such as `Completed`. */
  readonly state: string;
  readonly restarts: number;
}

export interface PodExplanation {
  readonly namespace: string;
  readonly name: string;
  readonly uid: string;
  readonly health: Health;
  /** When it came to the node. */
  readonly sinceMs: number;
  readonly findings: readonly Finding[];
  readonly containers: readonly ContainerSummary[];
  /** An earlier kubelet began its start, so the timeline lacks that part. */
  readonly adopted: boolean;
  readonly timeline: readonly TimelineStep[];
}

export interface Explanation {
  readonly atMs: number;
  readonly node: string;
  readonly troubles: readonly Finding[];
  /** The pod that was asked about, or else all of them. */
  readonly pods: readonly PodExplanation[];
}
