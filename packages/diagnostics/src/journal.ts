import { messageOf, systemClock, type Cancel, type Clock } from "@kubelet-ts/base";
import { findContainer, type Pod, type PodUid, type Wait } from "@kubelet-ts/kube-model";
import type { PodState } from "@kubelet-ts/pod-workers";
import type { ProbeReport } from "@kubelet-ts/prober";
import type { Observers, PodView } from "./observers.ts";

// All times here are on the monotonic clock.

type ActionKind = Parameters<Observers["podRuntime"]["onAction"]>[0]["kind"];
type ProbeType = ProbeReport["type"];

export type StepKind = "admission" | "volumes" | "claims" | "network" | "pull" | "sandbox" | "create" | "start";

/** From its first try to its first success. A later repeat, as after a crash, is no part of the pod's start. */
export interface Step {
  readonly kind: StepKind;
  /** A container, or the image of a pull. */
  readonly subject?: string;
  readonly fromMs: number;
  toMs?: number;
  failures: number;
}

/** Something that has begun and not ended. */
export interface Work {
  readonly kind: ActionKind | "pull";
  readonly subject?: string;
  readonly sinceMs: number;
  readonly isQueued?: () => boolean;
}

/** The latest run of equal results of one probe. */
export interface Streak {
  readonly passing: boolean;
  readonly sinceMs: number;
  length: number;
  lastAtMs: number;
  message?: string;
}

export interface ContainerRecord {
  streaks: Partial<Record<ProbeType, Streak>>;
  readonly firstPassedAtMs: Partial<Record<ProbeType, number>>;
  /** Why the agent last stopped it, which its exit code does not tell. */
  killed?: { readonly by: "liveness" | "startup" | "postStart"; readonly atMs: number; readonly message?: string };
}

export interface PodRecord {
  readonly seenAtMs: number;
  stage: PodState["stage"];
  stageSinceMs: number;
  /** When it ceased to be a pod that should run. */
  endedAtMs?: number;
  /** While its worker is in a step, which only a call that hangs makes long. */
  lookingSinceMs?: number;
  failingSinceMs?: number;
  readonly steps: Step[];
  work: readonly Work[];
  /** By `topicOf`. */
  waitingSinceMs?: ReadonlyMap<string, number>;
  readonly containers: Map<string, ContainerRecord>;
}

export interface Outage {
  readonly sinceMs: number;
  readonly message: string;
}

export interface JournalObservers extends Pick<Observers, "criClient" | "podRuntime" | "podWorkers" | "prober"> {
  readonly imagePuller: Required<Pick<Observers["imagePuller"], "onPullWait">>;
  readonly kubeClient: Pick<Observers["kubeClient"], "onAttempt">;
}

/** What an explanation needs and no part's state tells: when things began. A pod's record goes with the pod. */
export interface Journal {
  readonly observers: JournalObservers;
  /** Call it once, before the pods run. */
  attach(pods: Pick<PodView, "stateOf" | "onChange">): Cancel;
  /** This and the rest are for `createExplainer`, and their shapes may change. */
  readonly startedAtMs: number;
  recordOf(uid: PodUid): Readonly<PodRecord> | undefined;
  outages(): { readonly runtime?: Outage; readonly api?: Outage; readonly credentials?: Outage };
}

const MAX_STEPS = 64;
const MAX_MESSAGE_LENGTH = 1000;

const STEP_OF_ACTION: Partial<Record<ActionKind, StepKind>> = {
  "run-sandbox": "sandbox",
  create: "create",
  start: "start",
};
const STEP_OF_WAIT: ReadonlyMap<string, StepKind> = new Map([
  ["MountingVolume", "volumes"],
  ["FailedMount", "volumes"],
  ["PreparingDynamicResources", "claims"],
  ["FailedPrepareDynamicResources", "claims"],
  ["NetworkNotReady", "network"],
]);
const WAITED_STEPS = new Set(STEP_OF_WAIT.values());

/** A wait keeps its topic while its reason changes, as a failed pull's does to a back-off. */
export function topicOf({ reason, container }: Wait): string {
  return container === undefined ? (STEP_OF_WAIT.get(reason) ?? reason) : `container/${container}`;
}

function isAboutImage({ reason }: Wait): boolean {
  return /Image|^RegistryUnavailable$|^SignatureValidationFailed$/.test(reason);
}

/** A slice would keep the whole of a long text alive. */
function clipped(text: string): string {
  return text.length > MAX_MESSAGE_LENGTH ? `${Buffer.from(text.slice(0, MAX_MESSAGE_LENGTH)).toString()}…` : text;
}

function containerRecord({ containers }: PodRecord, name: string): ContainerRecord {
  const known = containers.get(name) ?? { streaks: {}, firstPassedAtMs: {} };
  containers.set(name, known);
  return known;
}

function openStep({ steps }: PodRecord, kind: StepKind, subject: string | undefined, nowMs: number): Step | undefined {
  const known = steps.find((step) => step.kind === kind && step.subject === subject);
  if (known || steps.length >= MAX_STEPS) return known?.toMs === undefined ? known : undefined;
  const step = { kind, subject, fromMs: nowMs, toMs: undefined, failures: 0 };
  steps.push(step);
  return step;
}

function noteState(record: PodRecord, { stage, waits }: PodState, nowMs: number): void {
  if (stage !== record.stage) [record.stage, record.stageSinceMs] = [stage, nowMs];
  if (stage !== "unclaimed" && stage !== "admitting" && stage !== "running") record.endedAtMs ??= nowMs;
  const before = record.waitingSinceMs;
  const topics = waits.map(topicOf);
  record.waitingSinceMs =
    topics.length > 0 ? new Map(topics.map((topic) => [topic, before?.get(topic) ?? nowMs])) : undefined;

  const open =
    stage === "admitting" ? ["admission" as const] : waits.flatMap(({ reason }) => STEP_OF_WAIT.get(reason) ?? []);
  for (const kind of open) openStep(record, kind, undefined, nowMs);
  for (const step of record.steps) {
    const isWaited = step.kind === "admission" || (stage === "running" && WAITED_STEPS.has(step.kind));
    if (isWaited && !open.includes(step.kind)) step.toMs ??= nowMs;
  }
}

function noteProbe(record: PodRecord, { pod, containerName, type, result, message }: ProbeReport, nowMs: number): void {
  const { streaks, firstPassedAtMs } = containerRecord(record, containerName);
  const passing = result === "successful";
  const last = streaks[type];
  const streak = last?.passing === passing ? last : { passing, sinceMs: nowMs, length: 0, lastAtMs: nowMs };
  streaks[type] = streak;
  streak.length++;
  streak.lastAtMs = nowMs;
  streak.message = message && clipped(message);
  if (!passing || firstPassedAtMs[type] !== undefined) return;
  const { successThreshold = 1 } = findContainer(pod, containerName)?.[`${type}Probe`] ?? {};
  if (streak.length >= successThreshold) firstPassedAtMs[type] = nowMs;
}

function noteStop(record: PodRecord, pod: Pod, name: string, nowMs: number): void {
  const container = containerRecord(record, name);
  for (const by of ["startup", "liveness"] as const) {
    const { failureThreshold = 3 } = findContainer(pod, name)?.[`${by}Probe`] ?? {};
    const { passing = true, length = 0, message } = container.streaks[by] ?? {};
    if (!passing && length >= failureThreshold) container.killed = { by, atMs: nowMs, message };
  }
}

export function createJournal({ clock = systemClock }: { clock?: Clock } = {}): Journal {
  const records = new Map<PodUid, PodRecord>();
  const outages: Partial<Record<"runtime" | "api" | "credentials", Outage>> = {};

  function noteOutage(of: keyof typeof outages, message: string | undefined): void {
    const sinceMs = outages[of]?.sinceMs ?? clock.monotonicMs();
    outages[of] = message === undefined ? undefined : { sinceMs, message: clipped(message) };
  }

  /** What it returns ends the work, and the step too if it succeeded. */
  function begin(record: PodRecord, what: Omit<Work, "sinceMs">, kind?: StepKind): (succeeded?: boolean) => void {
    const work = { ...what, sinceMs: clock.monotonicMs() };
    const step = kind && openStep(record, kind, what.subject, work.sinceMs);
    record.work = [...record.work, work];
    return (succeeded) => {
      record.work = record.work.filter((other) => other !== work);
      if (step && succeeded) step.toMs ??= clock.monotonicMs();
      else if (step && succeeded === false) step.failures++;
    };
  }

  function changed(uid: PodUid, state: PodState | undefined): void {
    // A static pod can begin a new life under its old UID.
    if (!state || (state.stage !== "removing" && records.get(uid)?.stage === "removing")) records.delete(uid);
    if (!state) return;
    const nowMs = clock.monotonicMs();
    const record = records.get(uid) ?? {
      seenAtMs: nowMs,
      stage: state.stage,
      stageSinceMs: nowMs,
      steps: [],
      work: [],
      containers: new Map(),
    };
    records.set(uid, record);
    noteState(record, state, nowMs);
  }

  const observers: JournalObservers = {
    criClient: {
      onCall({ method, outcome }) {
        if (method === "Status") noteOutage("runtime", outcome === "OK" ? undefined : outcome);
      },
    },
    kubeClient: {
      onAttempt({ status, error }) {
        noteOutage("api", status === undefined ? messageOf(error) : undefined);
        if (status === 401) noteOutage("credentials", "401 Unauthorized");
        else if (status !== undefined && status < 300) noteOutage("credentials", undefined);
      },
    },
    podWorkers: {
      onStep({ pod }) {
        const record = records.get(pod.metadata.uid);
        if (!record) return () => {};
        record.lookingSinceMs = clock.monotonicMs();
        return (error) => {
          record.failingSinceMs = error === undefined ? undefined : (record.failingSinceMs ?? record.lookingSinceMs);
          record.lookingSinceMs = undefined;
        };
      },
    },
    imagePuller: {
      onPullWait({ pod, image, isQueued }) {
        const record = records.get(pod.metadata.uid);
        const end = record && begin(record, { kind: "pull", subject: image, isQueued }, "pull");
        return (outcome) => end?.(outcome && outcome === "pulled");
      },
    },
    podRuntime: {
      onAction({ pod, kind, containerName: name }) {
        const record = records.get(pod.metadata.uid);
        if (!record) return () => {};
        if (name && kind === "start") containerRecord(record, name).streaks = {};
        if (name && kind === "stop") noteStop(record, pod, name, clock.monotonicMs());
        const end = begin(record, { kind, subject: name }, STEP_OF_ACTION[kind]);
        return (setback) => {
          // An image's failure is counted by its pull.
          end(setback && isAboutImage(setback) ? undefined : !setback);
          if (!name || setback?.reason !== "PostStartHookError") return;
          containerRecord(record, name).killed = {
            by: "postStart",
            atMs: clock.monotonicMs(),
            message: clipped(setback.message),
          };
        };
      },
    },
    prober: {
      onProbe(report) {
        const record = records.get(report.pod.metadata.uid);
        if (record) noteProbe(record, report, clock.monotonicMs());
      },
    },
  };

  return {
    observers,
    attach: (pods) => pods.onChange((uid) => changed(uid, pods.stateOf(uid))),
    startedAtMs: clock.monotonicMs(),
    recordOf: (uid) => records.get(uid),
    outages: () => outages,
  };
}
