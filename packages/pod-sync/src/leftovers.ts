import { createBackOff, messageOf, sleep } from "@kubelet-ts/base";
import {
  CONFIG_ANNOTATIONS,
  namelessPod,
  POD_SOURCES,
  sourceOf,
  type Pod,
  type PodSourceName,
} from "@kubelet-ts/kube-model";
import type { FoundPod } from "@kubelet-ts/pod-runtime";
import type { Parts } from "./parts.ts";

/** Every pod that has anything on the node. It waits for as long as the runtime does not answer. */
export async function findPods(
  { podRuntime, cgroups, resources, clock, logger }: Parts,
  signal: AbortSignal,
): Promise<FoundPod[]> {
  const backOff = createBackOff({ initialMs: 100, maxMs: 1000 });
  for (;;) {
    try {
      const withHardware = await resources.discover(signal);
      const [found, withCgroup] = await Promise.all([podRuntime.discover(signal), cgroups.list()]);
      const known = new Set(found.map(({ pod }) => pod.metadata.uid));
      const bare = [...new Set([...withCgroup, ...withHardware])]
        .filter((uid) => !known.has(uid))
        .map((uid) => ({ pod: namelessPod(uid), running: false, heldPorts: [] }));
      return [...found, ...bare];
    } catch (error) {
      signal.throwIfAborted();
      logger.debug(2, "Could not list the pods on the node", { err: messageOf(error) });
    }
    await sleep(clock, backOff.nextMs(), signal);
  }
}

/** Unknown is not absent: a pod that nobody claims is an orphan only once whoever might want it has been heard. */
export function isOrphan(unclaimed: Pod, synced: ReadonlySet<PodSourceName>): boolean {
  const originKnown = unclaimed.metadata.annotations?.[CONFIG_ANNOTATIONS.source] !== undefined;
  return (originKnown ? [sourceOf(unclaimed)] : POD_SOURCES).every((source) => synced.has(source));
}
