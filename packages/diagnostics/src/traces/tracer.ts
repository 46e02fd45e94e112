import {
  codeOf,
  silentLogger,
  systemClock,
  systemRandom,
  type Cancel,
  type Clock,
  type Logger,
  type Random,
  type Service,
} from "@kubelet-ts/base";
import type { CriCall } from "@kubelet-ts/cri-client";
import { podKey, type Pod, type PodUid } from "@kubelet-ts/kube-model";
import type { Stage } from "@kubelet-ts/pod-workers";
import { podUidOf, runtimeIdsIn } from "../cri-subject.ts";
import type { PodView, SyncObservers } from "../observers.ts";
import { connectCollector } from "../system/collector.ts";
import { createExporter, type Collector } from "./exporter.ts";
import type { Span } from "./otlp.ts";

export interface TracerOptions {
  nodeName: string;
  /** Of every million syncs, how many are traced. */
  samplingRatePerMillion: number;
  /** A gRPC address, spoken to without TLS: `localhost:4317` by default. */
  endpoint?: string;
  /** In place of `endpoint`. */
  collector?: Collector;
  clock?: Clock;
  random?: Random;
  logger?: Logger;
}

/** `run` sends the spans. */
export interface Tracer extends Service {
  readonly observers: SyncObservers;
  /** Call it once, when the parts that were given `observers` exist and before they run. */
  attach(pods: Pick<PodView, "observed" | "stateOf" | "onChange">): Cancel;
}

/** A run of steps and of the actions that they start, until the pod is at rest or has another kind of sync. */
interface Sync {
  readonly name: string;
  readonly pod: Pod;
  readonly startedAtMs: number;
  /** Absent if it is not sampled. */
  readonly root?: { readonly traceId: Uint8Array; readonly id: Uint8Array };
  /** The pod's sandboxes and containers, by which most CRI calls name it. */
  readonly runtimeIds: Set<string>;
  openActions: number;
  /** An action has ended since the last step began, so another step is coming. */
  stepOwed: boolean;
  error?: string;
}

/** The Go kubelet's names. */
function nameOf(stage: Stage): string {
  if (stage === "admitting" || stage === "running") return "syncPod";
  return stage === "stopping" ? "syncTerminatingPod" : "syncTerminatedPod";
}

export function createTracer(options: TracerOptions): Tracer {
  const {
    nodeName,
    samplingRatePerMillion,
    endpoint = "localhost:4317",
    collector = connectCollector(endpoint),
  } = options;
  const { clock = systemClock, random = systemRandom, logger = silentLogger } = options;
  const exporter = createExporter(collector, { "service.name": "kubelet", "host.name": nodeName }, clock, logger);
  const syncs = new Map<PodUid, Sync>();
  let knownIds = (_uid: PodUid): string[] => [];

  function timesSince(startedAtMs: number): Pick<Span, "startMs" | "endMs"> {
    const endMs = clock.nowMs();
    return { startMs: endMs - (clock.monotonicMs() - startedAtMs), endMs };
  }

  function addChild(
    { root }: Sync,
    startedAtMs: number,
    span: Pick<Span, "name" | "kind" | "attributes" | "error">,
  ): void {
    if (!root) return;
    exporter.add({
      ...span,
      ...timesSince(startedAtMs),
      traceId: root.traceId,
      parentId: root.id,
      id: random.bytes(8),
    });
  }

  function close(uid: PodUid): void {
    const sync = syncs.get(uid);
    syncs.delete(uid);
    if (!sync?.root) return;
    const { name, pod, error } = sync;
    const attributes = {
      "k8s.pod": podKey(pod),
      "k8s.pod.name": pod.metadata.name,
      "k8s.pod.uid": uid,
      "k8s.namespace.name": pod.metadata.namespace,
    };
    exporter.add({ ...sync.root, ...timesSince(sync.startedAtMs), name, kind: "internal", attributes, error });
  }

  function open(pod: Pod, name: string): Sync {
    const { uid } = pod.metadata;
    close(uid);
    const isSampled = random.fraction() * 1_000_000 < samplingRatePerMillion;
    const root = isSampled ? { traceId: random.bytes(16), id: random.bytes(8) } : undefined;
    const runtimeIds = new Set(isSampled ? knownIds(uid) : []);
    const sync = { name, pod, root, runtimeIds, startedAtMs: clock.monotonicMs(), openActions: 0, stepOwed: false };
    syncs.set(uid, sync);
    return sync;
  }

  function syncOf(call: CriCall): Sync | undefined {
    const uid = podUidOf(call);
    if (uid !== undefined) return syncs.get(uid);
    const [id] = runtimeIdsIn(call.request);
    return id === undefined ? undefined : [...syncs.values()].find(({ runtimeIds }) => runtimeIds.has(id));
  }

  /** Errors go out as codes and reasons only, since their messages can quote a pod's spec. */
  function onCall(call: CriCall): void {
    const sync = syncOf(call);
    if (!sync?.root) return;
    const { service, method, outcome } = call;
    for (const id of runtimeIdsIn(call.reply)) sync.runtimeIds.add(id);
    addChild(sync, clock.monotonicMs() - call.durationMs, {
      name: `${service}/${method}`,
      kind: "client",
      attributes: { "rpc.system": "grpc", "rpc.service": service, "rpc.method": method },
      error: outcome === "OK" ? undefined : outcome,
    });
  }

  const onAction: SyncObservers["podRuntime"]["onAction"] = ({ pod, kind, containerName }) => {
    const sync = syncs.get(pod.metadata.uid);
    const startedAtMs = clock.monotonicMs();
    if (!sync) return () => {};
    sync.openActions += 1;
    return (setback) => {
      sync.openActions -= 1;
      sync.stepOwed = true;
      sync.error ??= setback?.reason;
      const attributes = { "k8s.container.name": containerName };
      addChild(sync, startedAtMs, { name: kind, kind: "internal", attributes, error: setback?.reason });
    };
  };

  const onStep: SyncObservers["podWorkers"]["onStep"] = ({ pod, stage }) => {
    if (stage === "unclaimed") return () => {};
    const current = syncs.get(pod.metadata.uid);
    const sync = current?.name === nameOf(stage) ? current : open(pod, nameOf(stage));
    sync.stepOwed = false;
    return (error) => {
      if (error !== undefined) sync.error ??= codeOf(error) ?? "SyncFailed";
      const goesOn = stage === "admitting" || sync.openActions > 0 || sync.stepOwed;
      if (!goesOn || error !== undefined) close(pod.metadata.uid);
    };
  };

  return {
    observers: { criClient: { onCall }, podRuntime: { onAction }, podWorkers: { onStep } },
    attach(pods) {
      knownIds = (uid) => {
        const { sandboxes, containers } = pods.observed(uid);
        return [...sandboxes, ...containers].map(({ id }) => id);
      };
      return pods.onChange((uid) => {
        if (!pods.stateOf(uid)) close(uid);
      });
    },
    run: exporter.run,
  };
}
