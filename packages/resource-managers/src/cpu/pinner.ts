import {
  codeOf,
  createLimiter,
  createTasks,
  createWakeup,
  messageOf,
  type Clock,
  type Logger,
  type Service,
} from "@kubelet-ts/base";
import type { CriClient } from "@kubelet-ts/cri-client";
import { ContainerState } from "@kubelet-ts/cri-client/api";
import type { ObservedPod, PodUid } from "@kubelet-ts/kube-model";
import type { FoundContainer } from "../provider.ts";
import { findContainers } from "../recovery.ts";

export interface PinnerOptions {
  runtime: Pick<CriClient["runtime"], "listContainers" | "containerStatus" | "updateContainerResources">;
  cpusOf: (uid: PodUid, containerName: string) => string;
  retryMs: number;
  clock: Clock;
  logger: Logger;
}

/** Keeps each running container on the CPUs that it should have. It does nothing until it is first woken. */
export interface Pinner extends Service {
  wake(): void;
  /** The pool may have changed between a container's creation and its start. */
  notice(observed: ObservedPod): void;
}

/** A runtime may accept an update to a container that is starting, and then lose it. */
const RUNNING = { state: { state: ContainerState.CONTAINER_RUNNING } };

export function createPinner({ runtime, cpusOf, retryMs, clock, logger }: PinnerOptions): Pinner {
  const applied = new Map<string, string>();
  const busy = new Set<string>();
  const wakeup = createWakeup(clock);
  const limiter = createLimiter({ slots: 4, maxHoldMs: 1000, clock });
  const tasks = createTasks();
  let cancelRetry: (() => void) | undefined;

  function retryLater(error: unknown, signal: AbortSignal, about?: FoundContainer): void {
    if (signal.aborted || codeOf(error) === "NOT_FOUND") return;
    logger.warn("Could not set containers' CPUs; will try again", {
      podUID: about?.podUid,
      container: about?.name,
      err: messageOf(error),
    });
    cancelRetry ??= clock.after(retryMs, () => {
      cancelRetry = undefined;
      wakeup.wake();
    });
  }

  async function pin({ id, podUid, name }: FoundContainer, signal: AbortSignal): Promise<void> {
    let current = applied.get(id);
    // After a call that failed, only the runtime knows.
    applied.delete(id);
    current ??= (await runtime.containerStatus({ containerId: id }, { signal })).status?.resources?.linux?.cpusetCpus;
    while (current !== cpusOf(podUid, name)) {
      current = cpusOf(podUid, name);
      await runtime.updateContainerResources({ containerId: id, linux: { cpusetCpus: current } }, { signal });
    }
    applied.set(id, current);
    busy.delete(id);
  }

  async function pass(signal: AbortSignal): Promise<void> {
    const running = await findContainers(runtime, signal, RUNNING);
    const ids = new Set(running.map(({ id }) => id));
    for (const id of applied.keys()) if (!ids.has(id)) applied.delete(id);
    for (const container of running) {
      if (busy.has(container.id) || applied.get(container.id) === cpusOf(container.podUid, container.name)) continue;
      busy.add(container.id);
      tasks.spawn(() =>
        limiter
          .run(signal, () => pin(container, signal))
          .catch((error: unknown) => {
            busy.delete(container.id);
            retryLater(error, signal, container);
          }),
      );
    }
  }

  tasks.spawn(async (signal) => {
    try {
      while (await wakeup.wait(signal)) await pass(signal).catch((error: unknown) => retryLater(error, signal));
    } finally {
      cancelRetry?.();
    }
  });

  return {
    wake: wakeup.wake,
    notice({ containers }) {
      if (containers.some(({ id, state }) => state === "running" && !applied.has(id) && !busy.has(id))) wakeup.wake();
    },
    run: (signal) => tasks.run(signal),
  };
}
