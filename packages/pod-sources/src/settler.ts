import type { Clock } from "@kubelet-ts/base";
import { looksLikeBackup } from "./backups.ts";
import type { Content } from "./feed.ts";

/** How long a file must stay changed or missing before it counts. */
export const SETTLE_MS = 500;

/** Hides the states that a file passes through while an editor saves it: renamed away, empty, half written. */
export interface Settler {
  /** Takes what is on disk now, and gives what counts. */
  accept(found: ReadonlyMap<string, Content>): ReadonlyMap<string, Content>;
  /** How long until a change that is held back may count. */
  nextDueMs(): number;
}

function isSame(a: Content | undefined, b: Content | undefined): boolean {
  if (a?.kind === "text" && b?.kind === "text") return a.text === b.text;
  return a?.kind === b?.kind;
}

export function createSettler(known: ReadonlyMap<string, string>, clock: Clock): Settler {
  const settled = new Map([...known].map(([path, text]): [string, Content] => [path, { kind: "text", text }]));
  let held = new Map<string, { content: Content | undefined; dueAtMs: number }>();
  let isFirstLook = true;

  return {
    accept(found) {
      const nowMs = clock.monotonicMs();
      const heldBefore = held;
      held = new Map();
      for (const path of new Set([...settled.keys(), ...found.keys()])) {
        const content = found.get(path);
        const earlier = heldBefore.get(path);
        const dueAtMs = earlier && isSame(earlier.content, content) ? earlier.dueAtMs : nowMs + SETTLE_MS;
        // A new manifest stops no pod, so it need not wait, unless it is still empty or an editor's scratch copy.
        const isReady = content?.kind === "text" && content.text !== "" && !looksLikeBackup(path);
        const isNew = !settled.has(path) && (isFirstLook || isReady);
        if (!isNew && !isSame(settled.get(path), content) && nowMs < dueAtMs) held.set(path, { content, dueAtMs });
        else if (content) settled.set(path, content);
        else settled.delete(path);
      }
      isFirstLook = false;
      return new Map(settled);
    },
    nextDueMs: () => Math.max(0, Math.min(...[...held.values()].map(({ dueAtMs }) => dueAtMs)) - clock.monotonicMs()),
  };
}
