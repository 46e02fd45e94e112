import {
  createNotifier,
  createTasks,
  silentLogger,
  systemClock,
  type Clock,
  type Logger,
  type Service,
  type Subscribe,
} from "@kubelet-ts/base";
import { systemNetwork, type Network } from "@kubelet-ts/host";
import {
  describePod,
  discardEvents,
  findContainer,
  podReference,
  type Container,
  type EventRecorder,
  type HttpGetAction,
  type ObservedContainer,
  type ObservedPod,
  type Pod,
  type PodStatus,
  type PodUid,
  type ProbeVerdicts,
} from "@kubelet-ts/kube-model";
import { check, type Exec } from "./checks.ts";
import { createContainerProbes, type ContainerProbes } from "./container-probes.ts";
import { callHttpHook, type HookReply } from "./hook.ts";
import type { Outcome, ProbeType } from "./outcome.ts";

/** One try that counted. */
export interface ProbeReport {
  readonly pod: Pod;
  readonly containerName: string;
  readonly type: ProbeType;
  readonly result: "successful" | "failed" | "unknown";
  readonly durationMs: number;
  /** Why it did not pass. An exec probe's is its command's output, which can hold anything. */
  readonly message?: string;
}

export interface ProberOptions {
  /** Without it, an exec probe reports an error and counts neither way. */
  exec?: Exec;
  /** If false, a command that runs out of time counts neither way. By default it fails its probe. */
  execTimeoutFails?: boolean;
  /** A pod on the host network is probed at the first. The default is loopback. */
  nodeIps?: () => readonly string[];
  /** Whether a container that has yet to pass its startup or readiness probe gets extra tries. The default is yes. */
  earlyProbes?: () => boolean;
  onProbe?: (report: ProbeReport) => void;
  network?: Pick<Network, "dial" | "grpcHealth">;
  events?: EventRecorder;
  clock?: Clock;
  logger?: Logger;
}

export interface Prober extends Service {
  /**
   * Makes the probes follow the pod's running containers, and gives their verdicts. `reported` is the status that the API
   * server holds: a container that was started or ready there stays so until its own probes say otherwise.
   */
  track(pod: Pod, observed: ObservedPod, reported?: PodStatus): ProbeVerdicts;
  /** For a pod that is stopping: liveness and startup probes end, and readiness goes on. */
  stopKillingProbes(uid: PodUid): void;
  forget(uid: PodUid): void;
  /** A verdict has changed, and `track` gives the new one. */
  readonly onResult: Subscribe<PodUid>;
  /** Sends a lifecycle hook's request. It has no time limit but the signal, and throws if no reply comes. */
  httpGet(action: HttpGetAction, container: Container, podIp: string, signal: AbortSignal): Promise<HookReply>;
}

interface TrackedPod {
  pod: Pod;
  observed: ObservedPod;
  /** By container id. */
  readonly containers: Map<string, ContainerProbes>;
}

const TITLES = { liveness: "Liveness", readiness: "Readiness", startup: "Startup" } as const;
const RESULTS = { passed: "successful", failed: "failed", errored: "unknown" } as const;

function eventOf(type: ProbeType, outcome: Outcome): { reason: string; message: string } | undefined {
  const probe = `${TITLES[type]} probe`;
  switch (outcome.kind) {
    case "passed":
      return outcome.warning ? { reason: "ProbeWarning", message: `${probe} warning: ${outcome.warning}` } : undefined;
    case "failed":
      return { reason: "Unhealthy", message: `${probe} failed: ${outcome.message}` };
    case "errored":
      return {
        reason: "Unhealthy",
        message: `${probe} errored and resulted in ${outcome.state} state: ${outcome.message}`,
      };
  }
}

export function createProber(options: ProberOptions = {}): Prober {
  const { exec, execTimeoutFails, nodeIps = () => ["127.0.0.1"], earlyProbes = () => true, onProbe } = options;
  const { network = systemNetwork, events = discardEvents, clock = systemClock, logger = silentLogger } = options;
  const ports = { exec, execTimeoutFails, network, clock };
  const tasks = createTasks();
  const results = createNotifier<PodUid>();
  const pods = new Map<PodUid, TrackedPod>();
  const stopping = new Set<PodUid>();

  function podIpOf({ pod, observed }: TrackedPod, sandboxId: string): string | undefined {
    return pod.spec.hostNetwork ? nodeIps()[0] : observed.sandboxes.find(({ id }) => id === sandboxId)?.ips[0];
  }

  function follow(tracked: TrackedPod, container: Container, instance: ObservedContainer): ContainerProbes {
    const { id: containerId, name: containerName, sandboxId, startedAtMs } = instance;
    const ageMs = startedAtMs > 0 ? Math.max(0, clock.nowMs() - startedAtMs) : 0;
    return createContainerProbes({
      container,
      startedAtMs: clock.monotonicMs() - ageMs,
      clock,
      tasks,
      allowsEarlyTries: earlyProbes,
      check: (probe, signal) =>
        check(ports, probe, { container, containerId, podIp: podIpOf(tracked, sandboxId) }, signal),
      report(type, outcome, durationMs, isEarly) {
        const { pod } = tracked;
        const result = RESULTS[outcome.kind];
        onProbe?.({
          pod,
          containerName,
          type,
          result,
          durationMs,
          ...("message" in outcome && { message: outcome.message }),
        });
        const event = isEarly ? undefined : eventOf(type, outcome);
        if (!event) return;
        events.record(podReference(pod, containerName), "Warning", event.reason, event.message);
        // The message stays out of the log, since a command's output can hold anything.
        logger.debug(2, "Probe did not pass cleanly", {
          pod: describePod(pod),
          containerName,
          probeType: type,
          result,
        });
      },
      onChange: () => results.notify(tracked.pod.metadata.uid),
    });
  }

  function track(pod: Pod, observed: ObservedPod, reported?: PodStatus): ProbeVerdicts {
    const { uid, deletionTimestamp } = pod.metadata;
    const tracked = Object.assign(pods.get(uid) ?? { containers: new Map<string, ContainerProbes>() }, {
      pod,
      observed,
    });
    pods.set(uid, tracked);
    const { containers } = tracked;
    const running = observed.containers.filter(({ state }) => state === "running");
    for (const [id, probes] of containers) {
      if (running.some((instance) => instance.id === id)) continue;
      probes.stop();
      containers.delete(id);
    }
    const statuses = [...(reported?.containerStatuses ?? []), ...(reported?.initContainerStatuses ?? [])];
    for (const instance of running) {
      const container = findContainer(pod, instance.name);
      if (!container) continue;
      const probes = containers.get(instance.id) ?? follow(tracked, container, instance);
      containers.set(instance.id, probes);
      const status = statuses.find(({ containerID }) => containerID === instance.uri);
      probes.update(stopping.has(uid) || Boolean(deletionTimestamp), status);
    }
    return new Map([...containers].map(([id, probes]) => [id, probes.verdict()]));
  }

  return {
    track,
    run: tasks.run,
    onResult: results.subscribe,
    httpGet: (...call) => callHttpHook(network, ...call),
    stopKillingProbes(uid) {
      stopping.add(uid);
      for (const probes of pods.get(uid)?.containers.values() ?? []) probes.update(true);
    },
    forget(uid) {
      for (const probes of pods.get(uid)?.containers.values() ?? []) probes.stop();
      pods.delete(uid);
      stopping.delete(uid);
    },
  };
}
