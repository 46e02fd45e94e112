export type ProbeType = "liveness" | "readiness" | "startup";

/** What one try found. */
export type Outcome =
  | { readonly kind: "passed"; readonly warning?: string }
  | { readonly kind: "failed"; readonly message: string }
  /** The try says nothing about the container, so it counts neither way. `state` is the word for it in the event. */
  | { readonly kind: "errored"; readonly message: string; readonly state: "unknown" | "failure" };

export const PASSED: Outcome = { kind: "passed" };

/** As much of a body or of a command's output as is read, and shown in an event. */
export const MAX_OUTPUT_BYTES: number = 10 * 1024;

/** The User-Agent names the Kubernetes release whose behaviour this is. */
export const KUBERNETES_RELEASE = "1.34";
