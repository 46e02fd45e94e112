import {
  createWakeup,
  messageOf,
  runTogether,
  silentLogger,
  sleep,
  systemClock,
  type Clock,
  type Logger,
  type Service,
  type Subscribe,
} from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";
import {
  createLayout,
  isSidecar,
  type Container,
  type Layout,
  type Pod,
  type PodStatus,
  type PodUid,
} from "@kubelet-ts/kube-model";
import { createCheckpointFile } from "./checkpoint/checkpoint-file.ts";
import { checksum, typed } from "./checkpoint/go-dump.ts";

export interface SizeRecordsOptions {
  /** The admitted pods with the resources that they were granted, or undefined while some may be unknown. */
  granted(): readonly Pod[] | undefined;
  statusOf(uid: PodUid): PodStatus | undefined;
  /** Either of those may have changed. */
  onChange: Subscribe<unknown>;
  layout?: Pick<Layout, "rootDir">;
  host?: Pick<Host, "files">;
  clock?: Clock;
  logger?: Logger;
}

type Resources = Container["resources"];

/** No pod waits for these files, so a burst of changes shares one write. */
const GATHER_MS = 1000;
const RETRY_MS = 30_000;

function documentOf(pods: readonly Pod[], sizeOf: (pod: Pod, container: Container) => Resources): object {
  const entries = pods.map((pod) => {
    const resizable = [
      ...(pod.spec.initContainers ?? []).filter((each) => isSidecar(pod, each)),
      ...pod.spec.containers,
    ];
    const sizes = resizable.map((container) => [container.name, sizeOf(pod, container) ?? {}]);
    return [pod.metadata.uid, { ContainerResources: Object.fromEntries(sizes) as object }];
  });
  const data = JSON.stringify({ entries: Object.fromEntries(entries) as object });
  return { data, checksum: checksum(typed("string", data)) };
}

/**
 * Keeps the Go kubelet's two records of container sizes true. We never read them. If it took over a node without
 * them, it would restart containers that we resized, and reject pods over a resize that we refused.
 */
export function createSizeRecords(options: SizeRecordsOptions): Service {
  const { layout = createLayout(), host = systemHost, clock = systemClock, logger = silentLogger } = options;
  const allocated = createCheckpointFile(`${layout.rootDir}/allocated_pods_state`, host.files, logger);
  const actuated = createCheckpointFile(`${layout.rootDir}/actuated_pods_state`, host.files, logger);

  function inForce(pod: Pod, { name, resources }: Container): Resources {
    const {
      conditions = [],
      initContainerStatuses = [],
      containerStatuses = [],
    } = options.statusOf(pod.metadata.uid) ?? {};
    if (!conditions.some(({ type }) => type === "PodResizeInProgress")) return resources;
    return [...initContainerStatuses, ...containerStatuses].find((each) => each.name === name)?.resources ?? resources;
  }

  /** False if it has to be tried again. */
  async function save(): Promise<boolean> {
    const pods = options.granted();
    if (!pods) return true;
    const [granted, running] = [documentOf(pods, (_, { resources }) => resources), documentOf(pods, inForce)];
    try {
      await allocated.save(granted);
      await actuated.save(running);
      return true;
    } catch (error) {
      logger.warn("Cannot record the containers' sizes for the Go kubelet", { err: messageOf(error) });
      return false;
    }
  }

  return runTogether({
    async run(signal) {
      const changes = createWakeup(clock);
      let hasNews = false;
      const unsubscribe = options.onChange(() => {
        hasNews = true;
        changes.wake();
      });
      try {
        for (;;) {
          await changes.wait(signal);
          await sleep(clock, GATHER_MS, signal);
          while (!(await save())) await sleep(clock, RETRY_MS, signal);
        }
      } finally {
        unsubscribe();
        // Until the first news, pods that run already may not have been found.
        if (hasNews) await save();
      }
    },
  });
}
