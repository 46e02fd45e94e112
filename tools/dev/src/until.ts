import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "./failure.ts";

export interface UntilOptions {
  readonly timeoutMs?: number;
  readonly intervalMs?: number;
}

/** Set in an emulated guest, to the factor by which every time limit grows there. */
export const slownessVariable = "KUBELET_TS_SLOWNESS";
export const slowness: number = Number(process.env[slownessVariable] ?? 1);

type Falsy = false | undefined | null | "";

/** Looks until `look` gives a value. An error counts as "not yet", and the last one is quoted on giving up. */
export async function until<T>(
  what: string,
  look: () => T | Falsy | Promise<T | Falsy>,
  { timeoutMs = 120_000, intervalMs = 200 }: UntilOptions = {},
): Promise<T> {
  const deadlineMs = performance.now() + timeoutMs * slowness;
  for (;;) {
    let reason = "";
    try {
      const value = await look();
      if (value) return value;
    } catch (error) {
      reason = `: ${error instanceof Error ? error.message : String(error)}`;
    }
    if (performance.now() > deadlineMs)
      throw new Failure(`waited ${(timeoutMs * slowness) / 1000} s for ${what}${reason}`);
    await sleep(intervalMs * slowness);
  }
}
