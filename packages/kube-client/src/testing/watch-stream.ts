import { createWakeup, type Clock } from "@kubelet-ts/base";
import { ApiError } from "../api-error.ts";
import type { LoggedRequest } from "./handlers.ts";
import { isSelected, type Selection } from "./selectors.ts";
import type { Revision, Store } from "./store.ts";

const BOOKMARK_PERIOD_MS = 60_000;

export function statusOf({ status, code, message }: ApiError): object {
  return { kind: "Status", apiVersion: "v1", status: "Failure", code: status, reason: code, message };
}

/** An object that enters or leaves a selection is added to or deleted from the watch. */
function eventsOf({ before, object, isRemoval }: Revision, selection: Selection): object[] {
  const was = before !== undefined && isSelected(before, selection);
  const is = !isRemoval && isSelected(object, selection);
  return was || is ? [{ type: is ? (was ? "MODIFIED" : "ADDED") : "DELETED", object }] : [];
}

/** The events of one watch, until its `timeoutSeconds` are up. */
export async function* watchEvents(
  store: Store,
  clock: Clock,
  { resource, namespace, query }: LoggedRequest,
  signal: AbortSignal,
): AsyncGenerator<object> {
  const selection = { ...query, namespace };
  const queue: object[] = [];
  const wakeup = createWakeup(clock);
  const offer = (revision: Revision): void => {
    if (revision.plural !== resource) return;
    if (queue.push(...eventsOf(revision, selection)) > 0) wakeup.wake();
  };
  try {
    const known = Number(query.resourceVersion ?? 0);
    if (known > 0) for (const revision of store.since(known)) offer(revision);
    else for (const object of store.list(resource, selection)) queue.push({ type: "ADDED", object });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    yield { type: "ERROR", object: statusOf(error) };
    return;
  }
  const unsubscribe = store.onRevision(offer);
  try {
    const endMs = clock.monotonicMs() + Number(query.timeoutSeconds ?? Infinity) * 1000;
    while (clock.monotonicMs() < endMs) {
      yield* queue.splice(0);
      const isWoken = await wakeup.wait(signal, Math.min(BOOKMARK_PERIOD_MS, endMs - clock.monotonicMs()));
      if (isWoken || !query.allowWatchBookmarks) continue;
      queue.push({ type: "BOOKMARK", object: { metadata: { resourceVersion: String(store.version()) } } });
    }
  } finally {
    unsubscribe();
  }
}
