import {
  codeOf,
  createBackOff,
  createWakeup,
  messageOf,
  sleep,
  type Cancel,
  type Clock,
  type Logger,
  type Service,
} from "@kubelet-ts/base";
import { fieldEquals, type ApiObject, type KubeClient, type Resource } from "@kubelet-ts/kube-client";

interface ResourceSlice extends ApiObject {
  spec: { driver: string; nodeName?: string };
}

export const resourceSlices: Resource<ResourceSlice> = {
  apiVersion: "resource.k8s.io/v1",
  kind: "ResourceSlice",
  plural: "resourceslices",
};

/** Removes the node's ResourceSlices whose driver has been away too long, so that no pod is sent to wait for it. */
export interface SliceWiper extends Service {
  /** The driver is here, until this is cancelled. */
  spare(driver: string): Cancel;
}

interface SliceWiperOptions {
  nodeName: string;
  client: KubeClient | undefined;
  clock: Clock;
  logger: Logger;
}

/** Long enough for a driver's container to restart. */
const GRACE_MS = 30_000;

export function createSliceWiper({ nodeName, client, clock, logger }: SliceWiperOptions): SliceWiper {
  const present = new Set<{ driver: string }>();
  const leftAtMs = new Map<string, number>();
  const departures = createWakeup(clock);
  const isPresent = (name: string): boolean => [...present].some(({ driver }) => driver === name);

  async function sweep(api: KubeClient, signal: AbortSignal): Promise<void> {
    const fieldSelector = fieldEquals("spec.nodeName", nodeName);
    for (const { metadata, spec } of (await api.list(resourceSlices, { fieldSelector, signal })).items) {
      const { driver } = spec;
      if (isPresent(driver) || clock.monotonicMs() < (leftAtMs.get(driver) ?? -Infinity) + GRACE_MS) continue;
      const { name = "", uid } = metadata ?? {};
      await api.delete(resourceSlices, { name }, { preconditions: { uid }, signal });
      logger.info("Removed a ResourceSlice whose driver is gone", { driver, slice: name });
    }
  }

  return {
    spare(driver) {
      const presence = { driver };
      present.add(presence);
      return () => {
        if (!present.delete(presence)) return;
        leftAtMs.set(driver, clock.monotonicMs());
        departures.wake();
      };
    },

    async run(signal) {
      if (!client) return;
      const backOff = createBackOff({ initialMs: 1000, maxMs: 300_000 });
      // To this agent, every driver has been away since the start.
      await sleep(clock, GRACE_MS, signal);
      for (let isFailing = false; ;) {
        const sweptAtMs = clock.monotonicMs();
        try {
          await sweep(client, signal);
          backOff.reset();
          isFailing = false;
        } catch (error) {
          signal.throwIfAborted();
          // Not found: the API server does not serve ResourceSlices.
          if (codeOf(error) !== "NotFound") {
            if (!isFailing)
              logger.warn("Cannot look for stale ResourceSlices; will try again", { err: messageOf(error) });
            isFailing = true;
            await sleep(clock, backOff.nextMs(), signal);
            continue;
          }
        }
        const dueMs = (): number =>
          Math.min(...[...leftAtMs.values()].map((ms) => ms + GRACE_MS).filter((ms) => ms > sweptAtMs));
        while (clock.monotonicMs() < dueMs()) await departures.wait(signal, dueMs() - clock.monotonicMs());
      }
    },
  };
}
