import { sourceOf, type Pod, type PodUid, type ProbeVerdicts, type Progress, type Wait } from "@kubelet-ts/kube-model";
import type { PodReport } from "@kubelet-ts/pod-status";
import type { PodSteps, PodWork } from "@kubelet-ts/pod-workers";
import { claimRoom } from "./claim-room.ts";
import { announceIgnoredFields } from "./ignored-fields.ts";
import type { Parts } from "./parts.ts";
import { runStep } from "./run-step.ts";
import type { VerdictStore } from "./verdict-store.ts";

const DONE: Progress<undefined> = { kind: "done", value: undefined };
const NO_PROBES: ProbeVerdicts = new Map();

const waitFor = (wait: Wait): Progress<never> => ({ kind: "waiting", waits: [wait] });

/** What follows from the workers, which are made from the steps. */
interface WorkerFacts {
  waitsOf(uid: PodUid): readonly Wait[];
  portWaitOf(pod: Pod): Wait | undefined;
}

/** What `pod-workers` does to a pod at each stage, in order. */
export function createSteps(parts: Parts, verdicts: VerdictStore, { waitsOf, portWaitOf }: WorkerFacts): PodSteps {
  const { sources, admission, resources, cgroups, volumes, images, podRuntime, prober, status, logs, objects } = parts;

  async function report(
    { pod, wanted, verdict, rejected }: PodWork,
    stage: PodReport["stage"],
    probes: ProbeVerdicts,
    signal: AbortSignal,
  ): Promise<void> {
    if (!wanted) return;
    const observed = await podRuntime.observe(pod, signal);
    const mirror = sources.mirrorOf(pod.metadata.uid);
    const waits = stage === "running" ? podRuntime.owedRestarts(pod) : [];
    status.report({ pod, mirror, observed, probes, stage, verdict, rejected, waits });
  }

  return {
    async admit(work, signal) {
      const { pod } = work;
      // Until then, pods of the same source that are running may not have their reservations back.
      if (!sources.synced.get().has(sourceOf(pod))) {
        return waitFor({ reason: "SourceNotSynced", message: "the other pods of its source are not known yet" });
      }
      objects?.track(pod);
      const observed = await podRuntime.observe(pod, signal);
      // It finished while the agent was away; a rejection now would turn success into failure.
      if (podRuntime.hasFinished(pod)) return DONE;
      if (!parts.runtimeState.get().ready && observed.sandboxes.length === 0) {
        return waitFor({ reason: "RuntimeNotReady", message: "the container runtime is not ready" });
      }
      const portWait = portWaitOf(pod);
      const outcome = portWait ? waitFor(portWait) : await claimRoom(parts, pod, observed, signal);
      // After a reboot its status still says that it runs, and the wait for a plugin may be long.
      const isDown = observed.sandboxes.length > 0 && !observed.sandboxes.some(({ ready }) => ready);
      if (outcome.kind === "waiting" && isDown) await report(work, "running", NO_PROBES, signal);
      if (outcome.kind === "waiting" || outcome.value) return outcome;
      announceIgnoredFields(pod, parts.events);
      if (observed.sandboxes.length === 0) images.prefetch(pod, signal);
      return DONE;
    },

    async run({ pod }, signal) {
      const { uid } = pod.metadata;
      const progress = await runStep(parts, pod, waitsOf(uid), signal);
      if (progress.kind === "done" && progress.value) await verdicts.save(uid, progress.value);
      return progress;
    },

    async stop(work, signal) {
      const { pod, stopByMs } = work;
      const { uid } = pod.metadata;
      admission.leaving(uid);
      resources.leaving(uid);
      images.forget(uid);
      prober.stopKillingProbes(uid);
      const observed = await podRuntime.observe(pod, signal);
      const probes = prober.track(pod, observed, (sources.mirrorOf(uid) ?? pod).status);
      // A grace period can outlast a token, and an agent that started within it has not been renewing any.
      if (work.wanted && observed.containers.some(({ state }) => state === "running")) {
        objects?.track(pod);
        volumes.setUp(pod);
      }
      const stopping = podRuntime.stop(pod, stopByMs);
      // A final phase lets the control plane hand the pod's claims to another.
      const progress = stopping.kind === "done" ? resources.unprepare(uid) : stopping;
      logs.track(uid, observed);
      await report(work, progress.kind === "done" ? "stopped" : "stopping", probes, signal);
      return progress;
    },

    async release(work, signal) {
      const { uid } = work.pod.metadata;
      prober.forget(uid);
      objects?.forget(uid);
      admission.release(uid);
      resources.release(uid);
      const unmounting = volumes.tearDown(uid);
      await cgroups.remove(uid, signal);
      // It may have been evicted for the very disk space that its dead containers hold.
      if (work.verdict?.reason === "Evicted") await podRuntime.discardContainers(work.pod, signal);
      return unmounting;
    },

    rest: (work, signal) => report(work, "released", NO_PROBES, signal),

    async remove({ pod }, signal) {
      const { uid } = pod.metadata;
      status.forget(uid);
      logs.forget(uid);
      await podRuntime.remove(pod, signal);
      await verdicts.remove(uid);
      return DONE;
    },
  };
}
