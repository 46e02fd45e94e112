import {
  createBackOff,
  createNotifier,
  createWatched,
  messageOf,
  runTogether,
  silentLogger,
  sleep,
  systemClock,
  systemRandom,
  type Clock,
  type Logger,
  type Random,
  type Service,
  type Subscribe,
  type Watched,
} from "@kubelet-ts/base";
import { systemHost, systemNetwork, type Host, type Network } from "@kubelet-ts/host";
import type { KubeClient } from "@kubelet-ts/kube-client";
import {
  createLayout,
  discardEvents,
  isStaticPod,
  nodeReference,
  POD_SOURCES,
  podKey,
  sourceOf,
  type EventRecorder,
  type KubeNode,
  type Layout,
  type Pod,
  type PodSourceName,
  type PodUid,
} from "@kubelet-ts/kube-model";
import { createApiSource } from "./api-source.ts";
import type { Notice } from "./catalog.ts";
import type { Feed } from "./feed.ts";
import { createFolderFeed } from "./folder-feed.ts";
import type { RunningPod } from "./identity.ts";
import { createManifestStore, type ManifestStore } from "./manifest-store.ts";
import type { StaticSourceName } from "./manifest.ts";
import { createMemory } from "./memory.ts";
import { createMirrorPods, mirrors, type MirrorFacts } from "./mirror-pods.ts";
import { createPodSet, type PodChange } from "./pod-set.ts";
import { createStaticSource } from "./static-source.ts";
import { createUrlFeed, publicUrl } from "./url-feed.ts";

export interface PodSourcesOptions {
  nodeName: string;
  /** Without it there are only static pods. */
  client?: KubeClient;
  /** With it, mirror pods appear as soon as the Node does, and not at the next try. */
  node?: Watched<KubeNode | undefined>;
  /** The static pods that are still being stopped, by `namespace/name`. Their mirror pods stay until they are. */
  stoppingPods?: Watched<ReadonlySet<string>>;
  /** A folder of manifests, or one manifest. Empty means none. */
  staticPodPath?: string;
  fileCheckFrequencyMs?: number;
  /** Empty means none. */
  manifestUrl?: string;
  manifestUrlHeaders?: Readonly<Record<string, readonly string[]>>;
  httpCheckFrequencyMs?: number;
  /** Runs the manifests that are put in `store`. Off, those that are stored stay on disk and do not run. */
  acceptManifests?: boolean;
  /** The runtime's ready sandboxes, so that a static pod that the Go kubelet started keeps its UID. Tried until it works. */
  runningStaticPods?: (signal: AbortSignal) => Promise<readonly RunningPod[]>;
  layout?: Pick<Layout, "stateDir">;
  host?: Pick<Host, "files">;
  network?: Pick<Network, "request">;
  events?: EventRecorder;
  clock?: Clock;
  random?: Random;
  logger?: Logger;
}

/** The pods that the node should run. Mirror pods are not among them. */
export interface PodSources extends Service {
  get(uid: PodUid): Pod | undefined;
  list(): Pod[];
  /** A changed manifest is its old pod removed, then its new one set. An API pod is set at every change, status included. */
  readonly onChange: Subscribe<PodChange>;
  /** The sources whose pods have all been announced. One that is not configured is among them from the start. */
  readonly synced: Watched<ReadonlySet<PodSourceName>>;
  /** The API's copy of this version of a static pod. */
  mirrorOf(uid: PodUid): Pod | undefined;
  readonly onMirrorChange: Subscribe<PodUid>;
  /** What is wrong with each manifest that is broken at present. */
  brokenManifests(): string[];
  /** Only with `acceptManifests`. */
  readonly store: ManifestStore | undefined;
}

const DEFAULT_CHECK_MS = 20_000;
const RUNTIME_RETRY = { initialMs: 100, maxMs: 2000 };

export function createPodSources({
  nodeName,
  client,
  node,
  stoppingPods,
  staticPodPath,
  fileCheckFrequencyMs = DEFAULT_CHECK_MS,
  manifestUrl,
  manifestUrlHeaders = {},
  httpCheckFrequencyMs = DEFAULT_CHECK_MS,
  acceptManifests = false,
  runningStaticPods = async () => [],
  layout = createLayout(),
  host: { files } = systemHost,
  network = systemNetwork,
  events = discardEvents,
  clock = systemClock,
  random = systemRandom,
  logger = silentLogger,
}: PodSourcesOptions): PodSources {
  const podSet = createPodSet();
  const mirrorChanges = createNotifier<PodUid>();
  const configured = { api: client, file: staticPodPath, http: manifestUrl, endpoint: acceptManifests };
  const synced = createWatched<ReadonlySet<PodSourceName>>(
    new Set(POD_SOURCES.filter((source) => !configured[source])),
  );
  const api = client && createApiSource({ client, nodeName, podSet, clock, random, logger });
  const mirrorPods = client && createMirrorPods({ client, nodeName, factsOf, clock, random, logger });
  // Where two sources describe one pod, the earlier wins.
  const staticPods: Record<StaticSourceName, readonly Pod[]> = { file: [], http: [], endpoint: [] };
  const noticesOf: Record<StaticSourceName, readonly Notice[]> = { file: [], http: [], endpoint: [] };
  const reportClashes = createReporter();

  /** Reports each notice when it first appears among the present ones. */
  function createReporter(): (notices: readonly Notice[]) => void {
    let present = new Set<string>();
    return (notices) => {
      const before = present;
      present = new Set();
      for (const { reason, message } of notices) {
        if (!before.has(message) && !present.has(message)) {
          logger.warn(message, { reason });
          events.record(nodeReference(nodeName), "Warning", reason, message);
        }
        present.add(message);
      }
    };
  }

  function factsOf(key: string): MirrorFacts | undefined {
    if (!api?.synced.get() || stoppingPods?.get().has(key)) return undefined;
    const staticPodsKnown = POD_SOURCES.every((source) => synced.get().has(source));
    return { staticPod: podSet.staticPod(key), mirror: api.mirrors.get(key), staticPodsKnown };
  }

  function holderOf(key: string): PodSourceName | undefined {
    const pod = podSet.staticPod(key);
    return pod && sourceOf(pod);
  }

  function lookAtMirrors(): void {
    const keys = [...(api?.mirrors.keys() ?? []), ...Object.values(staticPods).flat().map(podKey)];
    for (const key of new Set(keys)) mirrorPods?.look(key);
  }

  function markSynced(source: PodSourceName): void {
    if (!synced.get().has(source)) synced.set(new Set([...synced.get(), source]));
  }

  async function runningPods(signal: AbortSignal): Promise<readonly RunningPod[]> {
    const backOff = createBackOff(RUNTIME_RETRY);
    for (;;) {
      try {
        return await runningStaticPods(signal);
      } catch (error) {
        logger.debug(4, "Static pods wait for the container runtime", { err: messageOf(error) });
        await sleep(clock, backOff.nextMs(), signal);
      }
    }
  }

  function staticSource(source: StaticSourceName, location: string, feed: Feed): Service {
    const memory = createMemory({
      path: `${layout.stateDir}/static-pods-${source}.json`,
      location,
      files,
      clock,
      logger,
    });
    const publish = (pods: readonly Pod[], complete: boolean): void => {
      staticPods[source] = pods;
      reportClashes(podSet.setStaticPods(Object.values(staticPods).flat()));
      if (complete) markSynced(source);
      lookAtMirrors();
    };
    const reportNew = createReporter();
    const report = (notices: readonly Notice[]): void => {
      noticesOf[source] = notices;
      reportNew(notices);
    };
    return createStaticSource({
      source,
      nodeName,
      feed,
      memory,
      runningPods,
      publish,
      report,
      clock,
    });
  }

  const services: Service[] = api && mirrorPods ? [api, mirrorPods] : [];
  const folderSource = (source: StaticSourceName, path: string): Service =>
    staticSource(source, path, createFolderFeed({ path, rescanMs: fileCheckFrequencyMs, files, clock, logger }));
  const storeDir = `${layout.stateDir}/manifests`;
  if (staticPodPath) services.push(folderSource("file", staticPodPath));
  if (acceptManifests) services.push(folderSource("endpoint", storeDir));
  if (manifestUrl) {
    const feed = createUrlFeed({
      url: manifestUrl,
      headers: manifestUrlHeaders,
      periodMs: httpCheckFrequencyMs,
      network,
      clock,
    });
    services.push(staticSource("http", publicUrl(manifestUrl), feed));
  }

  api?.synced.onChange(() => {
    markSynced("api");
    lookAtMirrors();
  });
  api?.onMirrorChange((key) => {
    const uid = podSet.staticPod(key)?.metadata.uid;
    if (uid !== undefined) mirrorChanges.notify(uid);
    mirrorPods?.look(key);
  });

  return {
    get: podSet.get,
    list: podSet.list,
    onChange: podSet.onChange,
    synced,
    store: acceptManifests ? createManifestStore({ dir: storeDir, nodeName, holderOf, files, clock }) : undefined,
    mirrorOf(uid) {
      const pod = podSet.get(uid);
      const mirror = pod && isStaticPod(pod) ? api?.mirrors.get(podKey(pod)) : undefined;
      return pod && mirror && mirrors(mirror, pod) ? mirror : undefined;
    },
    brokenManifests: () =>
      Object.values(noticesOf)
        .flat()
        .flatMap(({ reason, message }) => (reason === "InvalidManifest" ? [message] : [])),
    onMirrorChange: mirrorChanges.subscribe,
    async run(signal) {
      const subscriptions = [node?.onChange(lookAtMirrors), stoppingPods?.onChange(lookAtMirrors)];
      try {
        await runTogether(...services).run(signal);
      } finally {
        for (const unsubscribe of subscriptions) unsubscribe?.();
      }
    },
  };
}
