import { abortable, codeOf, withTimeout } from "@kubelet-ts/base";
import type { Verdict } from "@kubelet-ts/kube-model";
import type { Context } from "./options.ts";
import { planStages, type Stage } from "./stages.ts";

const MESSAGE = "Pod was terminated in response to imminent node shutdown.";

const TERMINATED: Verdict = {
  reason: "Terminated",
  message: MESSAGE,
  condition: { type: "DisruptionTarget", status: "True", reason: "TerminationByKubelet", message: MESSAGE },
};

async function endStage({ pods, clock, logger }: Context, stage: Stage, signal: AbortSignal): Promise<void> {
  const { priority, shutdownGracePeriodSeconds: graceSeconds } = stage;
  const end = async (uid: string, timed: AbortSignal): Promise<void> => {
    await abortable(pods.evict(uid, { ...TERMINATED, graceSeconds }), timed);
    await pods.released(uid, timed);
  };
  logger.info("Ending pods for the shutdown", { priority, graceSeconds, pods: stage.pods.length });
  try {
    await withTimeout(clock, graceSeconds * 1000, signal, (timed) =>
      Promise.all(stage.pods.map(({ metadata }) => end(metadata.uid, timed))),
    );
  } catch (error) {
    if (codeOf(error) !== "TIMEOUT") throw error;
    logger.warn("The shutdown goes on, though some pods have not ended in their time", { priority });
  }
}

/** Each stage lasts until its pods have let go of their volumes, since a later one may hold their storage driver. */
export async function endPods(context: Context, signal: AbortSignal): Promise<void> {
  for (const stage of planStages(context.periods, context.pods.unreleased())) {
    signal.throwIfAborted();
    await endStage(context, stage, signal);
  }
}
