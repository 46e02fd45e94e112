import type { Wait } from "@kubelet-ts/kube-model";
import type { Action } from "../plan/plan.ts";
import type { Job } from "./job.ts";
import { removeContainer, removeSandbox } from "./remove.ts";
import { resizeContainer } from "./resize.ts";
import { runSandbox, stopSandbox } from "./sandbox.ts";
import { createContainer, startContainer } from "./start.ts";
import { postStop, preStop, stopContainer } from "./stop.ts";

/** Carries out one action. If it fails in a foreseen way, it gives the reason that the pod now waits for. */
export function perform(job: Job, action: Action): Promise<Wait | void> {
  switch (action.kind) {
    case "run-sandbox":
      return runSandbox(job, action.attempt);
    case "stop-sandbox":
      return stopSandbox(job, action.sandbox);
    case "remove-sandbox":
      return removeSandbox(job.context, action.sandbox.id, job.signal);
    case "create":
      return createContainer(job, action);
    case "start":
      return startContainer(job, action.container, action.instance);
    case "resize":
      return resizeContainer(job, action.container, action.instance);
    case "pre-stop":
      return preStop(job, { ...action, message: `Stopping container ${action.instance.name}` });
    case "stop":
      return stopContainer(job, action);
    case "post-stop":
      return postStop(job, action.instance);
    case "remove":
      return removeContainer(job.context, job.pod, action.instance, job.signal);
  }
}
