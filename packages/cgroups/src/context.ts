import { silentLogger, systemClock } from "@kubelet-ts/base";
import { systemDBus, systemHost } from "@kubelet-ts/host";
import { discardEvents, nodeReference } from "@kubelet-ts/kube-model";
import type { CgroupsOptions } from "./options.ts";

type Defaulted = "cgroupRoot" | "enforceNodeAllocatable" | "host" | "dbus" | "clock" | "logger";

export interface Context extends Omit<CgroupsOptions, Defaulted>, Required<Pick<CgroupsOptions, Defaulted>> {
  timed(kind: "create" | "update" | "destroy", work: () => Promise<unknown>): Promise<void>;
  announce(type: "Normal" | "Warning", reason: string, message: string): void;
}

export function createContext(options: CgroupsOptions): Context {
  const { cgroupRoot = "", enforceNodeAllocatable = ["pods"], nodeName = "", events = discardEvents } = options;
  const { host = systemHost, dbus = systemDBus, clock = systemClock, logger = silentLogger } = options;
  return {
    ...options,
    cgroupRoot,
    enforceNodeAllocatable,
    host,
    dbus,
    clock,
    logger,
    async timed(kind, work) {
      const startedAtMs = clock.monotonicMs();
      await work();
      options.onOperation?.({ kind, durationMs: clock.monotonicMs() - startedAtMs });
    },
    announce: (type, reason, message) => events.record(nodeReference(nodeName), type, reason, message),
  };
}
