import {
  createLimiter,
  createTasks,
  silentLogger,
  systemClock,
  systemRandom,
  type Clock,
  type Logger,
  type Random,
  type Service,
} from "@kubelet-ts/base";
import type { KubeClient } from "@kubelet-ts/kube-client";
import { isStaticPod, isTerminalPhase, type Pod, type PodStatus, type PodUid } from "@kubelet-ts/kube-model";
import { buildPodStatus } from "./build.ts";
import { ownPart, withOthersPart } from "./ownership.ts";
import type { PodReport } from "./report.ts";
import { createWriter, type Writer } from "./writer.ts";

export interface PodStatusOptions {
  /** Without one, statuses are only kept. */
  client?: Pick<KubeClient, "patch" | "delete">;
  /** The primary address first, and at most one of each family. */
  nodeIps: () => readonly string[];
  /** How long a routine step of a start or a stop waits for the status that replaces it. The default is 500. */
  holdMs?: number;
  /** Told of each write that succeeded, with the time since a status first differed from the API server's. */
  onWrite?: (write: { delayMs: number }) => void;
  clock?: Clock;
  random?: Random;
  logger?: Logger;
}

export interface PodStatuses extends Service {
  /** Builds the pod's status at once. The write to the API server follows. */
  report(report: PodReport): PodStatus;
  get(uid: PodUid): PodStatus | undefined;
  /** Takes each copy of a pod or mirror pod that the watch brings, in order. What was overwritten is written again. */
  seen(pod: Pod): void;
  /** Drops the status, and any write that is still owed. */
  forget(uid: PodUid): void;
}

interface Entry {
  ours: PodStatus;
  /** Whether the API's copy has been taken as the pod's history. A mirror pod can come after the first report. */
  seeded: boolean;
  writer?: Writer;
}

/** A whole node's writes at once overflow the buffers of others' watches, which a busy API server then closes. */
const WRITES = { slots: 2, maxHoldMs: 500 };

/** What an earlier agent wrote. A static pod that is running again starts afresh, even if its mirror has ended. */
function historyIn(target: Pod, { pod, stage }: PodReport): PodStatus {
  const runsAgain = isStaticPod(pod) && stage === "running" && isTerminalPhase(target.status?.phase);
  return runsAgain ? {} : ownPart(target.status);
}

export function createPodStatus(options: PodStatusOptions): PodStatuses {
  const { client, nodeIps, holdMs = 500, clock = systemClock, random = systemRandom, logger = silentLogger } = options;
  const { onWrite } = options;
  const tasks = createTasks();
  const writing = { holdMs, turns: createLimiter({ ...WRITES, clock }), onWrite, tasks, clock, random, logger };
  const entries = new Map<PodUid, Entry>();
  /** By the UID of the API object, which for a static pod is its mirror's. */
  const writers = new Map<string, Writer>();

  function aim(entry: Entry, target: Pod | undefined): void {
    if (entry.writer?.uid === target?.metadata.uid) {
      if (target) entry.writer?.learn(target);
      return;
    }
    entry.writer?.close();
    if (entry.writer) writers.delete(entry.writer.uid);
    entry.writer = client && target && createWriter(target, { ...writing, client });
    if (entry.writer) writers.set(entry.writer.uid, entry.writer);
  }

  function seed(entry: Entry, target: Pod, report: PodReport): void {
    const history = historyIn(target, report);
    // A mirror that nobody has written to yet knows less than we do.
    const knowsMore = !entry.ours.startTime || (history.startTime && !isTerminalPhase(entry.ours.phase));
    if (knowsMore) entry.ours = history;
    entry.seeded = true;
  }

  return {
    report(report) {
      const { pod } = report;
      const target = isStaticPod(pod) ? report.mirror : pod;
      const entry = entries.get(pod.metadata.uid) ?? { ours: {}, seeded: false };
      entries.set(pod.metadata.uid, entry);
      aim(entry, target);
      if (target && !entry.seeded) seed(entry, target, report);
      const inApi = entry.writer?.inApi() ?? target?.status;
      entry.ours = buildPodStatus(report, { previous: entry.ours, inApi, nodeIps: nodeIps(), nowMs: clock.nowMs() });
      entry.writer?.submit(entry.ours, report.stage);
      return withOthersPart(entry.ours, inApi);
    },
    get(uid) {
      const entry = entries.get(uid);
      return entry && withOthersPart(entry.ours, entry.writer?.inApi());
    },
    seen: (pod) => writers.get(pod.metadata.uid)?.seen(pod),
    forget(uid) {
      const entry = entries.get(uid);
      if (entry) aim(entry, undefined);
      entries.delete(uid);
    },
    run: (signal) => tasks.run(signal),
  };
}
