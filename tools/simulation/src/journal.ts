import type { Clock } from "@kubelet-ts/base";

/** What happened in one run, in order. Only a digest is kept, unless someone is reading along. */
export interface Journal {
  note(what: string): void;
  /** Equal for two runs in which the same things happened at the same moments. */
  digest(): string;
}

const FNV_PRIME = 0x01000193;

export function createJournal(clock: Clock, write?: (line: string) => void): Journal {
  let hash = 0x811c9dc5;
  return {
    note(what) {
      hash = Math.imul(hash ^ clock.monotonicMs(), FNV_PRIME);
      for (let at = 0; at < what.length; at++) hash = Math.imul(hash ^ what.charCodeAt(at), FNV_PRIME);
      write?.(what);
    },
    digest: () => (hash >>> 0).toString(16).padStart(8, "0"),
  };
}
