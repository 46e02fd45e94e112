import type { Clock, Logger } from "@kubelet-ts/base";
import type { CriClient } from "@kubelet-ts/cri-client";
import type { Files } from "@kubelet-ts/host";
import type { PlacementObserver } from "./observer.ts";

/** What the CPU and memory managers are made with. */
export interface ManagerContext extends PlacementObserver {
  readonly runtime: Pick<CriClient["runtime"], "listContainers" | "containerStatus" | "updateContainerResources">;
  /** Of their checkpoints. */
  readonly paths: { readonly cpu: string; readonly memory: string };
  readonly files: Files;
  readonly clock: Clock;
  readonly logger: Logger;
}
