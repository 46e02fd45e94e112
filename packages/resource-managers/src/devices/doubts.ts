import { findContainer, podKey, podReference, type Pod, type PodUid, type Wait } from "@kubelet-ts/kube-model";
import { PLUGIN_GRACE_MS, type Inventory } from "./inventory.ts";
import type { Ledger } from "./ledger.ts";
import type { DeviceContext } from "./options.ts";
import { countsOf } from "./requests.ts";

/** How much of the state before the start was found. `torn` also leaves it open which resources are plugins'. */
export type Records = "complete" | "incomplete" | "torn";

/** What keeps a resource's devices from being given out. */
export interface Doubts {
  waitFor(resource: string): Wait | undefined;
  /** Whether a running container has devices of the resource, and nothing says which. */
  isBlocked(resource: string): boolean;
  /** Whether any container may be in that position. */
  remain(): boolean;
  /** For how much longer any resource may turn out to be a plugin's. */
  rebuildingMs(): number;
  /** Records an event on each pod that has come to block a resource. */
  announce(): void;
}

const UNKNOWN = "DevicesUnknown";

export function createDoubts(context: DeviceContext, { stocks }: Inventory, ledger: Ledger, records: Records): Doubts {
  const { survivors, events, clock, logger } = context;
  const anyNameUntilMs = records === "torn" ? clock.monotonicMs() + PLUGIN_GRACE_MS : -Infinity;
  const announced = new Set<string>();
  const suspects: typeof survivors.list = () => (records === "complete" ? [] : survivors.list());

  const unaccounted = (): { pod: Pod; resource: string }[] =>
    suspects().flatMap(({ uid, pod, containers }) =>
      [...containers].flatMap((name) => {
        const container = pod && findContainer(pod, name);
        if (!pod || !container) return [];
        const resources = [...countsOf(container).keys()].filter((resource) => !ledger.find(uid, name, resource));
        return resources.map((resource) => ({ pod, resource }));
      }),
    );
  const unidentified = (): PodUid | undefined => suspects().find(({ uid, pod }) => !pod && !ledger.pods.has(uid))?.uid;
  const blockerOf = (resource: string): Pod | undefined =>
    unaccounted().find((each) => each.resource === resource)?.pod;

  return {
    waitFor(resource) {
      const untilMs = stocks.has(resource) ? (stocks.get(resource)?.awaitedUntilMs ?? -Infinity) : anyNameUntilMs;
      if (clock.monotonicMs() < untilMs) {
        const message = `waiting for the device plugin of ${resource} to offer a healthy device`;
        return { reason: "WaitingForDevicePlugin", message, retryAtMs: untilMs };
      }
      if (!stocks.has(resource)) return undefined;
      const blocker = blockerOf(resource);
      const holder = blocker ? podKey(blocker) : unidentified();
      if (holder === undefined) return undefined;
      return { reason: UNKNOWN, message: `waiting because it is not known which ${resource} the pod ${holder} has` };
    },
    isBlocked: (resource) => blockerOf(resource) !== undefined,
    remain: () => unidentified() !== undefined || unaccounted().length > 0,
    rebuildingMs: () => Math.max(0, anyNameUntilMs - clock.monotonicMs()),
    announce() {
      for (const { pod, resource } of unaccounted()) {
        const key = `${pod.metadata.uid} ${resource}`;
        if (!stocks.has(resource) || announced.has(key)) continue;
        announced.add(key);
        const message = `No record says which ${resource} this pod has, so the node gives out none until it has ended`;
        events.record(podReference(pod), "Warning", UNKNOWN, message);
        logger.warn("A running pod's devices are unknown, and block their resource", { pod: podKey(pod), resource });
      }
    },
  };
}
