import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "./failure.ts";

export interface UntilOptions {
  readonly timeoutMs?: number;
  readonly intervalMs?: number;
}

type Falsy = false | undefined | null | "";

/** Looks until `look` gives a value. An error counts as "not yet", and the last one is quoted on giving up. */
export async function until<T>(
  what: string,
  look: () => T | Falsy | Promise<T | Falsy>,
  { timeoutMs = 120_000, intervalMs = 200 }: UntilOptions = {},
): Promise<T> {
  const deadlineMs = performance.now() + timeoutMs;
  for (;;) {
    let reason = "";
    try {
      const value = await look();
      if (value) return value;
    } catch (error) {
      reason = `: ${error instanceof Error ? error.message : String(error)}`;
    }
    if (performance.now() > deadlineMs) throw new Failure(`waited ${timeoutMs / 1000} s for ${what}${reason}`);
    await sleep(intervalMs);
  }
}
