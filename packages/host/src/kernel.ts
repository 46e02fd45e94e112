import type { Cancel } from "@kubelet-ts/base";

/** What the kernel tells of its own accord. Waiting for it takes no thread and no timer. */
export interface Kernel {
  /**
   * Passes on each message that the kernel logs from now on, and returns once the signal aborts. What programs write to
   * the kernel's log is left out, and so is what was overwritten before it could be read.
   */
  followLog(onMessage: (message: string) => void, signal: AbortSignal): Promise<void>;
  /**
   * Calls back when the usage of a v1 memory cgroup crosses a mark in either direction, or the cgroup is removed.
   * Throws `ENOENT` for a folder that is no such cgroup.
   */
  watchMemoryUsage(cgroupFolder: string, markBytes: number, onCrossing: () => void): Promise<Cancel>;
}
