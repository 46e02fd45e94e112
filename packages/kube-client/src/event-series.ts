import { createHash } from "node:crypto";
import { createTokenBucket, type Clock, type TokenBucket } from "@kubelet-ts/base";
import type { ObjectReference } from "@kubelet-ts/kube-model";
import { createRecent } from "./recent.ts";

export interface Occurrence {
  readonly about: ObjectReference;
  readonly type: "Normal" | "Warning";
  readonly reason: string;
  readonly message: string;
}

/** Occurrences that share one Event object. */
export interface Series {
  readonly name: string;
  readonly firstMs: number;
  lastMs: number;
  count: number;
  /** Whether the server is known to have had the object. */
  isCreated: boolean;
}

/** Counts an occurrence, and gives what to write. Undefined means that its subject has had too many events lately. */
export type CountOccurrence = (occurrence: Occurrence) => { series: Series; occurrence: Occurrence } | undefined;

// These are the Go kubelet's numbers, on which people's alerts are tuned.
const SIMILAR_LIMIT = 10;
const SIMILAR_WINDOW_MS = 600_000;
const SPAM_LIMIT = { burst: 25, perSecond: 1 / 300 };

const REMEMBERED = 2048;
const MAX_NAME_LENGTH = 253;

function digest(...parts: (string | undefined)[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("base64");
}

export function createEventCounter(clock: Clock): CountOccurrence {
  const similar = createRecent<{ messages: string[]; lastMs: number }>(REMEMBERED);
  const allSeries = createRecent<Series>(REMEMBERED);
  const allowances = createRecent<TokenBucket>(REMEMBERED);
  let lastNanos = 0n;

  function isOneOfMany(key: string, message: string): boolean {
    const nowMs = clock.monotonicMs();
    const known = similar.get(key);
    const earlier = known && nowMs - known.lastMs <= SIMILAR_WINDOW_MS ? known.messages : [];
    const messages = [...new Set([...earlier, digest(message)])];
    similar.set(key, { messages: messages.slice(1 - SIMILAR_LIMIT), lastMs: nowMs });
    return messages.length >= SIMILAR_LIMIT;
  }

  /** The suffix is the time in nanoseconds, made to rise so that names are unique and sort in order. */
  function newSeries(subjectName = "event"): Series {
    const nowMs = clock.nowMs();
    const nanos = BigInt(Math.floor(nowMs)) * 1_000_000n;
    lastNanos = nanos > lastNanos ? nanos : lastNanos + 1n;
    const suffix = `.${lastNanos.toString(16)}`;
    const stem = subjectName.slice(0, MAX_NAME_LENGTH - suffix.length).replace(/[.-]+$/, "");
    return { name: stem + suffix, firstMs: nowMs, lastMs: nowMs, count: 0, isCreated: false };
  }

  return (occurrence) => {
    const { about, type, reason, message } = occurrence;
    const subjectKey = digest(about.kind, about.namespace, about.name, about.uid, type);
    const reasonKey = digest(subjectKey, reason);
    const isCombined = isOneOfMany(reasonKey, message);
    const seriesKey = isCombined ? reasonKey : digest(reasonKey, about.fieldPath, message);
    const series = allSeries.get(seriesKey) ?? allSeries.set(seriesKey, newSeries(about.name));
    series.count += 1;
    series.lastMs = clock.nowMs();
    const allowance =
      allowances.get(subjectKey) ?? allowances.set(subjectKey, createTokenBucket({ ...SPAM_LIMIT, clock }));
    if (!allowance.tryTake()) return undefined;
    return {
      series,
      occurrence: isCombined ? { ...occurrence, message: `(combined from similar events): ${message}` } : occurrence,
    };
  };
}
