import { runTogether, untilWatched, type Service } from "@kubelet-ts/base";
import { createImageGc } from "@kubelet-ts/image-gc";
import { isTerminalPhase } from "@kubelet-ts/kube-model";
import { createContainerGc } from "@kubelet-ts/pod-runtime";
import { deadContainerPolicy } from "./dead-containers.ts";
import type { NodeParts } from "./wire-node.ts";
import type { PodParts } from "./wire-pods.ts";
import type { Wiring } from "./wiring.ts";

export interface GarbageParts extends Service {
  /** For a node that is short of disk. */
  reclaim(disk: { images: boolean }, signal: AbortSignal): Promise<void>;
}

/** The parts that remove dead containers and unused images. */
export function wireGarbage(
  { config, live, ports, observers, common }: Wiring,
  node: NodeParts,
  { sync }: PodParts,
): GarbageParts {
  const containerGc = createContainerGc({
    ...common("container-gc"),
    runtime: ports.cri.runtime,
    policy: () => deadContainerPolicy(config),
    pods: sync.collectable,
  });
  const imageGc = createImageGc({
    ...common("image-gc"),
    ...observers.imageGc,
    cri: ports.cri,
    pods: () => sync.list().filter(({ status }) => !isTerminalPhase(status?.phase)),
    async ready(signal) {
      await sync.synced(signal);
      await untilWatched(node.runtime.state, ({ ready }) => ready, signal);
    },
    policy: () => ({
      highThresholdPercent: live.get().imageGCHighThresholdPercent,
      lowThresholdPercent: live.get().imageGCLowThresholdPercent,
      minAgeMs: live.get().imageMinimumGCAge,
      maxAgeMs: live.get().imageMaximumGCAge,
    }),
  });
  sync.onChange((uid) => {
    const state = sync.stateOf(uid);
    if (state?.stage === "stopping" && sync.observed(uid).sandboxes.some(({ ready }) => ready))
      imageGc.noteUse(state.pod);
  });
  return {
    ...runTogether(containerGc, imageGc),
    // Containers go first, since a dead one keeps its image in use.
    async reclaim({ images }, signal) {
      await containerGc.reclaim(signal);
      if (images) await imageGc.collect({ all: true }, signal);
    },
  };
}
