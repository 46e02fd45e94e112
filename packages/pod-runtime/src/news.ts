import type { ObservedPod } from "@kubelet-ts/kube-model";
import type { Action } from "./plan/plan.ts";
import type { PodRecord } from "./pod-record.ts";

/** What the runtime has said of a container or a sandbox. */
export interface News {
  readonly type: "created" | "started" | "died" | "removed" | "changed";
  readonly id: string;
}

function isShown({ sandboxes, containers }: ObservedPod, { type, id }: News): boolean {
  const sandbox = sandboxes.find((each) => each.id === id);
  const state = containers.find((each) => each.id === id)?.state;
  if (type === "created") return Boolean(sandbox ?? state);
  if (type === "started") return Boolean(sandbox?.ready) || state === "running" || state === "exited";
  return type === "died" && (sandbox?.ready === false || state === "exited");
}

/** Whether the action accounts for the news, and will end in a moment if so. */
function isEchoOf(action: Action, { type, id }: News): boolean {
  if (action.kind === "run-sandbox") return type === "created" || type === "started";
  if (action.kind === "create") return type === "created";
  if (action.kind === "stop-sandbox") return type === "died" && id === action.sandbox.id;
  if (action.kind !== "start" || action.container.lifecycle?.postStart) return false;
  return type === "started" && id === action.instance.id;
}

/**
 * Most events are echoes of the agent's own calls. This drops those that the last observation shows, and says whether
 * any of the rest calls for a new one now. An echo waits for its action's end, after which it is judged again.
 */
export function reviewNews({ news, observed, work }: PodRecord): boolean {
  for (const item of news.values()) if (isShown(observed, item)) news.delete(item.id);
  return [...news.values()].some((item) => ![...work.values()].some(({ action }) => isEchoOf(action, item)));
}
