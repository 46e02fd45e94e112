import { createWakeup, type Clock } from "@kubelet-ts/base";
import type { ContainerEventResponse } from "../api.ts";

export interface EventHub {
  publish(event: ContainerEventResponse): void;
  /** Ends only by throwing the signal's reason. */
  subscribe(signal: AbortSignal): AsyncIterable<ContainerEventResponse>;
  /** Forgets the events that nobody has received, as a restart does. */
  clear(): void;
}

const MAX_UNRECEIVED = 1000;

/** As in containerd 2, every subscriber gets each event, and those that nobody got go to the next to subscribe. */
export function createEventHub(clock: Clock): EventHub {
  const subscribers = new Set<(event: ContainerEventResponse) => void>();
  const unreceived: ContainerEventResponse[] = [];
  return {
    publish(event) {
      for (const deliver of subscribers) deliver(event);
      if (subscribers.size === 0 && unreceived.push(event) > MAX_UNRECEIVED) unreceived.shift();
    },
    async *subscribe(signal) {
      const queue = unreceived.splice(0);
      const wakeup = createWakeup(clock);
      const deliver = (event: ContainerEventResponse): void => {
        queue.push(event);
        wakeup.wake();
      };
      subscribers.add(deliver);
      try {
        for (;;) {
          yield* queue.splice(0);
          await wakeup.wait(signal);
        }
      } finally {
        subscribers.delete(deliver);
      }
    },
    clear: () => void unreceived.splice(0),
  };
}
