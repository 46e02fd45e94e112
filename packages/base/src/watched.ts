import type { Cancel } from "./clock.ts";
import { onAbort } from "./scope.ts";

export type Subscribe<T> = (listener: (news: T) => void) => Cancel;

/** One kind of news from one owner. Listeners are called synchronously, and must not throw. */
export interface Notifier<T> {
  readonly subscribe: Subscribe<T>;
  notify(news: T): void;
}

export function createNotifier<T>(): Notifier<T> {
  const listeners = new Set<(news: T) => void>();
  return {
    subscribe(listener) {
      const own = (news: T): void => listener(news);
      listeners.add(own);
      return () => void listeners.delete(own);
    },
    notify(news) {
      for (const listener of [...listeners]) if (listeners.has(listener)) listener(news);
    },
  };
}

/** A value that someone else owns. */
export interface Watched<T> {
  get(): T;
  readonly onChange: Subscribe<T>;
}

export interface WritableWatched<T> extends Watched<T> {
  /** Does nothing if the value equals the current one. */
  set(value: T): void;
}

export function createWatched<T>(initial: T, equals: (a: T, b: T) => boolean = Object.is): WritableWatched<T> {
  const changes = createNotifier<T>();
  let current = initial;
  return {
    get: () => current,
    onChange: changes.subscribe,
    set(value) {
      if (equals(current, value)) return;
      current = value;
      changes.notify(value);
    },
  };
}

/** Resolves with the first value that passes the test, the current one included. */
export function untilWatched<T>(watched: Watched<T>, test: (value: T) => boolean, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    if (test(watched.get())) {
      resolve(watched.get());
      return;
    }
    const unsubscribe = watched.onChange((value) => {
      if (!test(value)) return;
      unsubscribe();
      detach();
      resolve(value);
    });
    const detach = onAbort(signal, () => {
      unsubscribe();
      reject(signal.reason);
    });
  });
}
