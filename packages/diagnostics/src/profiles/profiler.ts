export interface Frame {
  readonly functionName: string;
  readonly url: string;
  /** Where the function begins, counted from 0. */
  readonly lineNumber: number;
}

export interface CallTree {
  readonly frame: Frame;
  /** Spent in the function itself: nanoseconds, or bytes. */
  readonly amount: number;
  readonly children: readonly CallTree[];
}

/** `cpu` is time, `heap` what was allocated and is still alive at the end, and `allocs` all that was allocated. */
export type Sampled = "cpu" | "heap" | "allocs";

/** The port for the JavaScript engine's profilers. It takes one profile at a time. */
export interface Profiler {
  /** Samples until `during` settles, and gives the outermost calls. */
  sample(what: Sampled, during: () => Promise<void>): Promise<CallTree[]>;
}
