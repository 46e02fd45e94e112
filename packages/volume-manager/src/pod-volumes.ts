import { isDeepStrictEqual } from "node:util";
import { createScope, type Clock, type Tasks } from "@kubelet-ts/base";
import { allContainers, type Pod, type Progress, type Volume, type Wait } from "@kubelet-ts/kube-model";
import { pluginOf, type VolumeOperation, type VolumeSummary } from "./operations.ts";
import type { PodVolume, ReadyVolume } from "./volume-kind.ts";
import { startVolumeWorker, type VolumeWorker } from "./volume-worker.ts";

/** The volumes of one pod, from its first set-up until its tear-down begins. */
export interface PodVolumes {
  update(pod: Pod): Progress;
  waits(): Wait[];
  refresh(): void;
  ready(volumeName: string): ReadyVolume | undefined;
  summaries(): VolumeSummary[];
  /** The groups that the ready volumes ask for, in order. */
  groups(): number[];
  /** Runs other work in the pod's folder, which `stop` interrupts and waits for. */
  run<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T>;
  /** Interrupts what is in flight, and resolves once that has ended. */
  stop(): Promise<void>;
}

interface PodVolumesOptions {
  pod: Pod;
  /** Undefined for a volume that needs no set-up. */
  open: (volume: Volume) => PodVolume | undefined;
  tasks: Tasks;
  signal: AbortSignal;
  clock: Clock;
  onFailure: (pod: Pod, message: string) => void;
  onProgress: () => void;
  onOperation?: (operation: VolumeOperation) => void;
}

function usedVolumes(pod: Pod): Volume[] {
  const uses = allContainers(pod).flatMap(({ volumeMounts = [], volumeDevices = [] }) => [
    ...volumeMounts,
    ...volumeDevices,
  ]);
  return (pod.spec.volumes ?? []).filter(({ name }) => uses.some((use) => use.name === name));
}

/** What the downward API can show of a pod, and can change. */
function visiblePart(pod: Pod): unknown {
  return [pod.metadata.labels, pod.metadata.annotations, allContainers(pod).map(({ resources }) => resources)];
}

function waitFor(name: string, worker: VolumeWorker): Wait[] {
  const state = worker.state();
  if (state.kind === "pending") {
    const detail = state.waitingFor ? `: waiting for ${state.waitingFor}` : "";
    return [{ reason: "MountingVolume", message: `setting up volume "${name}"${detail}` }];
  }
  return state.kind === "failed" ? [{ reason: "FailedMount", message: state.message }] : [];
}

export function createPodVolumes(options: PodVolumesOptions): PodVolumes {
  const { open, tasks, clock, onFailure, onProgress, onOperation } = options;
  const scope = createScope(options.signal);
  const workers = new Map<string, VolumeWorker>();
  const inFlight = new Set<Promise<unknown>>();
  let { pod } = options;

  function track<T>(work: Promise<T>): Promise<T> {
    const tracked = work.finally(() => inFlight.delete(tracked));
    inFlight.add(tracked);
    return tracked;
  }

  function ready(volumeName: string): ReadyVolume | undefined {
    const state = workers.get(volumeName)?.state();
    return state?.kind === "ready" ? state.volume : undefined;
  }

  function start(spec: Volume, volume: PodVolume): void {
    const { name } = spec;
    const worker = startVolumeWorker({
      name,
      volume,
      pod: () => pod,
      spawn: (work) => tasks.spawn(async () => (scope.signal.aborted ? undefined : track(work()))),
      signal: scope.signal,
      clock,
      onFailure: (message) => onFailure(pod, message),
      onOperation: (operation) => onOperation?.({ ...operation, ...pluginOf(spec, ready(name)) }),
      onNewState() {
        const isAnotherPending = [...workers.values()].some((each) => each.state().kind === "pending");
        if (!isAnotherPending || worker.state().kind === "failed") onProgress();
      },
    });
    workers.set(name, worker);
  }

  function refresh(): void {
    for (const worker of workers.values()) worker.refresh();
  }

  return {
    update(latest) {
      const looksDifferent = latest !== pod && !isDeepStrictEqual(visiblePart(latest), visiblePart(pod));
      pod = latest;
      if (looksDifferent) refresh();
      for (const spec of usedVolumes(pod)) {
        const volume = workers.has(spec.name) ? undefined : open(spec);
        if (volume) start(spec, volume);
      }
      const waits = [...workers].flatMap(([name, worker]) => waitFor(name, worker));
      return waits.length > 0 ? { kind: "waiting", waits } : { kind: "done", value: undefined };
    },
    waits: () =>
      [...workers].flatMap(([name, worker]) =>
        waitFor(name, worker).map((wait) => ({ ...wait, retryAtMs: worker.retryAtMs() })),
      ),
    refresh,
    ready,
    summaries: () =>
      (pod.spec.volumes ?? [])
        .filter(({ name }) => workers.has(name))
        .map((spec) => ({ ...pluginOf(spec, ready(spec.name)), ready: ready(spec.name) !== undefined })),
    groups() {
      const states = [...workers.values()].map((worker) => worker.state());
      const gids = states.flatMap((state) => (state.kind === "ready" ? (state.volume.gid ?? []) : []));
      return [...new Set(gids)].toSorted((a, b) => a - b);
    },
    run: (work) => track(work(scope.signal)),
    async stop() {
      scope.cancel();
      await Promise.allSettled(inFlight);
    },
  };
}
