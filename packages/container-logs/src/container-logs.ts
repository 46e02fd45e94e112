import {
  codeOf,
  createLimiter,
  createScope,
  createTasks,
  createWatched,
  silentLogger,
  systemClock,
  type Clock,
  type Logger,
  type Service,
  type Watched,
  type WritableWatched,
} from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";
import type { ObservedContainer, ObservedPod, PodUid } from "@kubelet-ts/kube-model";
import { systemGzip, type Gzip } from "./gzip.ts";
import { readLog } from "./read.ts";
import type { LogQuery } from "./render.ts";
import { guardSize, type RotationPolicy } from "./size-guard.ts";

export interface ContainerLogsOptions {
  runtime: { reopenContainerLog(request: { containerId: string }, options: { signal: AbortSignal }): Promise<unknown> };
  /** Read at each check, so that a reload needs no restart. */
  rotation?: () => Partial<RotationPolicy>;
  /** How many files are compressed at once, 1 by default. */
  maxWorkers?: number;
  host?: Pick<Host, "files">;
  gzip?: Gzip;
  clock?: Clock;
  logger?: Logger;
}

export type LoggedContainer = Pick<ObservedContainer, "id" | "logPath">;

/** Reading needs no `run`; only rotation does. */
export interface ContainerLogs extends Service {
  /** Call it with every observation: the logs of running containers are rotated, and following the others ends. */
  track(uid: PodUid, observed: ObservedPod): void;
  forget(uid: PodUid): void;
  /** What the container wrote, across its rotated files. The first read throws `NO_LOG` if there is no file. */
  read(container: LoggedContainer, query: LogQuery, signal: AbortSignal): AsyncIterable<Uint8Array>;
  /** The end of a log for `FallbackToLogsOnError`: at most 80 lines and 2,048 bytes, and "" if there is no file. */
  tail(logPath: string, signal: AbortSignal): Promise<string>;
}

const TERMINATION_LINES = 80;
const TERMINATION_BYTES = 2048;
const LONGEST_COMPRESSION_MS = 60_000;

export function createContainerLogs({
  runtime,
  rotation = () => ({}),
  maxWorkers = 1,
  host = systemHost,
  gzip = systemGzip,
  clock = systemClock,
  logger = silentLogger,
}: ContainerLogsOptions): ContainerLogs {
  const ports = { files: host.files, clock, gzip };
  const tasks = createTasks();
  const compressions = createLimiter({ slots: maxWorkers, maxHoldMs: LONGEST_COMPRESSION_MS, clock });
  const runningById = new Map<string, WritableWatched<boolean>>();
  const runningIdsByPod = new Map<PodUid, readonly string[]>();

  function policy(): RotationPolicy {
    const { maxSizeBytes = 10 * 1024 * 1024, maxFiles = 5, monitorIntervalMs = 10_000 } = rotation();
    return { maxSizeBytes: maxSizeBytes < 0 ? Infinity : maxSizeBytes, maxFiles, monitorIntervalMs };
  }

  async function rotateWhile(
    running: Watched<boolean>,
    container: LoggedContainer,
    parent: AbortSignal,
  ): Promise<void> {
    if (!running.get()) return;
    const { signal, cancel } = createScope(parent);
    running.onChange(() => cancel());
    // Not under the container's signal: a reopening that was begun is seen through, to know which file is current.
    const reopen = (): Promise<unknown> =>
      runtime.reopenContainerLog({ containerId: container.id }, { signal: parent });
    const log = { ...ports, logPath: container.logPath, compressions, reopen, signal };
    try {
      await guardSize(log, policy, logger);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  function setRunning(uid: PodUid, containers: readonly LoggedContainer[]): void {
    const ids = containers.map(({ id }) => id);
    for (const id of runningIdsByPod.get(uid) ?? []) {
      if (ids.includes(id)) continue;
      const running = runningById.get(id);
      runningById.delete(id);
      running?.set(false);
    }
    if (ids.length > 0) runningIdsByPod.set(uid, ids);
    else runningIdsByPod.delete(uid);
    for (const { id, logPath } of containers) {
      if (runningById.has(id)) continue;
      const running = createWatched(true);
      runningById.set(id, running);
      if (logPath !== "") tasks.spawn((signal) => rotateWhile(running, { id, logPath }, signal));
    }
  }

  const read: ContainerLogs["read"] = ({ id, logPath }, query, signal) => {
    const running = runningById.get(id) ?? createWatched(false);
    return readLog({ ...ports, logPath, query: { ...query, follow: query.follow && running.get() }, running, signal });
  };

  return {
    run: tasks.run,
    track(uid, { containers }) {
      const running = containers.filter(({ state }) => state === "running");
      setRunning(uid, running);
    },
    forget: (uid) => setRunning(uid, []),
    read,
    async tail(logPath, signal) {
      let end = Buffer.alloc(0);
      try {
        for await (const chunk of read({ id: "", logPath }, { tailLines: TERMINATION_LINES }, signal)) {
          end = Buffer.concat([end, chunk]).subarray(-TERMINATION_BYTES);
        }
      } catch (error) {
        if (codeOf(error) !== "NO_LOG") throw error;
      }
      return end.toString();
    },
  };
}
