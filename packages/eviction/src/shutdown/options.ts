import type { Clock, Logger } from "@kubelet-ts/base";
import type { DBus, Host } from "@kubelet-ts/host";
import type { EventRecorder, Layout, Pod } from "@kubelet-ts/kube-model";
import type { EvictablePods } from "../options.ts";
import type { PriorityPeriod } from "./stages.ts";

/** In milliseconds since the epoch. A shutdown that is under way, or that was cut short, has no end. */
export interface ShutdownTimes {
  readonly startMs?: number;
  readonly endMs?: number;
}

export interface NodeShutdownOptions {
  nodeName: string;
  /** At least one, in any order. */
  periods: readonly PriorityPeriod[];
  pods: Pick<EvictablePods, "evict" | "released"> & {
    /** The pods that may run containers or hold volumes, those that are being stopped already included. */
    unreleased(): readonly Pod[];
  };
  /** Told of the last shutdown at the start, and then as each one begins and ends. */
  onTimes?: (times: ShutdownTimes) => void;
  events?: EventRecorder;
  layout?: Layout;
  dbus?: DBus;
  host?: Pick<Host, "files" | "processes">;
  clock?: Clock;
  logger?: Logger;
}

export type Context = Required<NodeShutdownOptions>;
