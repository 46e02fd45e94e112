import { abortable } from "@kubelet-ts/base";

/** Runs work once no other work with its key is running. The signal ends only the wait. */
export type Turns = <T>(key: string, signal: AbortSignal, work: () => Promise<T>) => Promise<T>;

export function createTurns(): Turns {
  const running = new Map<string, Promise<unknown>>();
  return async (key, signal, work) => {
    for (let other; (other = running.get(key));) await abortable(Promise.allSettled([other]), signal);
    const own = work().finally(() => running.delete(key));
    running.set(key, own);
    return own;
  };
}
