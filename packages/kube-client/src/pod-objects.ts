import {
  createNotifier,
  createTasks,
  silentLogger,
  systemClock,
  systemRandom,
  type Service,
  type Subscribe,
} from "@kubelet-ts/base";
import type { ConfigMap, Lookup, Pod, PodUid, Secret } from "@kubelet-ts/kube-model";
import { referencesOf } from "./pod-references.ts";
import type { FollowerOptions } from "./reflector.ts";
import { configMaps, secrets } from "./resources.ts";
import { createSharedObjects } from "./shared-objects.ts";
import { createTokens, type IssuedToken, type TokenQuery } from "./tokens.ts";

/** The ConfigMaps, Secrets and tokens of a node's pods: one watch for each object, and none for an immutable one. */
export interface PodObjects extends Service {
  /** Begins to fetch what the pod refers to. Call it again when the pod changes; with the same pod it costs nothing. */
  track(pod: Pod): void;
  forget(uid: PodUid): void;
  /** Waits up to two seconds for a tracked object's first list. Any other object is fetched, once for each call. */
  configMap(namespace: string, name: string, signal: AbortSignal): Promise<Lookup<ConfigMap>>;
  secret(namespace: string, name: string, signal: AbortSignal): Promise<Lookup<Secret>>;
  /** The same token until its `refreshAtMs`, and beyond for as long as it is valid and cannot be renewed. */
  token(query: TokenQuery, signal: AbortSignal): Promise<IssuedToken>;
  /** Each pod that refers to an object which changed, appeared, vanished or is `unknown` no more. */
  readonly onChange: Subscribe<PodUid>;
}

export function createPodObjects({
  client,
  clock = systemClock,
  random = systemRandom,
  logger = silentLogger,
}: FollowerOptions): PodObjects {
  const tasks = createTasks();
  const changes = createNotifier<PodUid>();
  const shared = { client, clock, random, logger, tasks, onChange: changes.notify };
  const podConfigMaps = createSharedObjects({ ...shared, resource: configMaps });
  const podSecrets = createSharedObjects({ ...shared, resource: secrets });
  const tokens = createTokens(shared);
  const tracked = new Map<PodUid, Pod>();

  function prefetch(query: TokenQuery): void {
    tasks.spawn(async (signal) => {
      // Whoever needs the token asks again, and is told of a failure then.
      if (tracked.has(query.pod.metadata.uid)) await Promise.allSettled([tokens.get(query, signal)]);
    });
  }

  return {
    track(pod) {
      const { uid, namespace, deletionTimestamp } = pod.metadata;
      const previous = tracked.get(uid);
      if (previous === pod) return;
      tracked.set(uid, pod);
      const references = referencesOf(pod);
      podConfigMaps.use(uid, namespace, references.configMaps);
      podSecrets.use(uid, namespace, references.secrets);
      if (!previous && !deletionTimestamp && pod.status?.phase === "Pending") references.tokens.forEach(prefetch);
    },
    forget(uid) {
      tracked.delete(uid);
      podConfigMaps.release(uid);
      podSecrets.release(uid);
      tokens.forget(uid);
    },
    configMap: podConfigMaps.lookUp,
    secret: podSecrets.lookUp,
    token: tokens.get,
    onChange: changes.subscribe,
    run: tasks.run,
  };
}
