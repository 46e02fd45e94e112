import { createNotifier, untilAborted } from "@kubelet-ts/base";
import type { Kernel } from "../kernel.ts";
import type { ImmediateFiles } from "./fake-files.ts";

export interface FakeKernel extends Kernel {
  log(message: string): void;
}

/** A write to a cgroup's `memory.usage_in_bytes` stands for a change in its usage. */
export function createFakeKernel(files: ImmediateFiles): FakeKernel {
  const messages = createNotifier<string>();
  return {
    log: messages.notify,
    async followLog(onMessage, signal) {
      const unsubscribe = messages.subscribe(onMessage);
      await untilAborted(signal);
      unsubscribe();
    },
    async watchMemoryUsage(cgroupFolder, markBytes, onCrossing) {
      const path = `${cgroupFolder}/memory.usage_in_bytes`;
      const isAbove = (): boolean => Number(files.readText(path)) >= markBytes;
      let wasAbove = isAbove();
      return files.watch(path, () => {
        if (isAbove() === wasAbove) return;
        wasAbove = !wasAbove;
        onCrossing();
      });
    },
  };
}
