import {
  abortable,
  codeOf,
  createTasks,
  createWatched,
  untilWatched,
  type Service,
  type Tasks,
} from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import { wasSetAside } from "./checkpoint/checkpoint-file.ts";
import type { FoundContainer } from "./provider.ts";

export interface OnDemandOptions<Manager> {
  checkpointPath: string;
  /** The Go kubelet leaves a checkpoint on nodes that have never used the feature. */
  isBlank(checkpointText: string): boolean;
  /** The key under which containers say what their pod holds. */
  annotation: string;
  /** Loads the code, and rebuilds the state from the checkpoint and from these annotated containers. */
  open(containers: readonly FoundContainer[]): Promise<Manager>;
  files: Files;
}

/** A manager that is loaded at the start only if there are traces of its use, and else when it is first asked for. */
export interface OnDemand<Manager> extends Tasks {
  recover(containers: readonly FoundContainer[], signal: AbortSignal): Promise<void>;
  loaded(): Manager | undefined;
  /** Waits for `recover`. After a failure it may be called again. */
  load(signal: AbortSignal): Promise<Manager>;
}

export function createOnDemand<Manager extends Service>(options: OnDemandOptions<Manager>): OnDemand<Manager> {
  const { checkpointPath, annotation, files } = options;
  const tasks = createTasks();
  const annotated = createWatched<readonly FoundContainer[] | undefined>(undefined);
  let opening: Promise<Manager> | undefined;
  let manager: Manager | undefined;

  async function open(containers: readonly FoundContainer[]): Promise<Manager> {
    try {
      manager = await options.open(containers);
    } finally {
      opening = undefined;
    }
    tasks.spawn(manager.run);
    return manager;
  }

  async function load(signal: AbortSignal): Promise<Manager> {
    const containers = await untilWatched(annotated, Boolean, signal);
    return manager ?? abortable((opening ??= open(containers ?? [])), signal);
  }

  const hasCheckpoint = (): Promise<boolean> =>
    files.readText(checkpointPath).then(
      (text) => !options.isBlank(text),
      (error: unknown) =>
        (codeOf(error) !== "ENOENT" && codeOf(error) !== "ENOTDIR") || wasSetAside(checkpointPath, files),
    );

  return {
    ...tasks,
    load,
    loaded: () => manager,
    async recover(containers, signal) {
      annotated.set(containers.filter(({ annotations }) => annotation in annotations));
      if (annotated.get()?.length || (await hasCheckpoint())) await load(signal);
    },
  };
}
