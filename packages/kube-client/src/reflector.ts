import {
  createBackOff,
  createNotifier,
  createWatched,
  jittered,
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
import { ApiError, retryAfterMs } from "./api-error.ts";
import type { KubeClient, ObjectList } from "./client.ts";
import { fieldEquals } from "./paths.ts";
import { objectKey, type ApiObject, type Resource } from "./resources.ts";

/** What everything that follows the API server takes. */
export interface FollowerOptions {
  client: KubeClient;
  clock?: Clock;
  random?: Random;
  logger?: Logger;
}

export interface ReflectorOptions<T extends ApiObject> extends FollowerOptions {
  resource: Resource<T>;
  namespace?: string;
  /** Follows only the object of this name, in place of a `fieldSelector`. */
  name?: string;
  fieldSelector?: string;
  /** Cuts an object down before it is stored. It must keep the name, namespace, uid and resourceVersion. */
  trim?: (object: T) => T;
}

export interface ObjectChange<T> {
  readonly kind: "set" | "removed";
  readonly object: T;
}

/** A local copy of some API objects, without their `managedFields`. While the server is away, it stays as it was. */
export interface Reflector<T> extends Service {
  /** By `namespace/name`, or by name for a kind that has no namespaces. */
  get(key: string): T | undefined;
  list(): T[];
  /** Turns true once the first list has been stored and announced, and stays true. */
  readonly synced: Watched<boolean>;
  /** Why the last attempt failed, until one succeeds. */
  readonly failure: Watched<ApiError | undefined>;
  /** A list is stored whole and then announced, removals first. A name with a new UID is removed, then set. */
  readonly onChange: Subscribe<ObjectChange<T>>;
}

type State = { readonly next: "list" } | { readonly next: "watch"; readonly resourceVersion: string };

const MIN_WATCH_SECONDS = 300;
/** A watch that ends sooner made no progress, and the next one waits. */
const SHORT_WATCH_MS = 1000;
/** A watch that fails after this long was working, even if it had nothing to say. */
const HEALTHY_WATCH_MS = 60_000;
/** The Node authorizer learns of a pod a moment after the node does, so a 403 is tried again almost at once. */
const DENIED_BACK_OFF = { initialMs: 10, maxMs: 10_000 };
const TROUBLE_BACK_OFF = { initialMs: 200, maxMs: 10_000 };
/** A 403 that outlasts this many tries (about 3 s) is no race. */
const FAILURES_BEFORE_WARNING = 9;

/** Whether a watch cannot go on from its version. `before` is the last failure, if nothing has been heard since. */
function needsList({ status, code }: ApiError, before: ApiError | undefined): boolean {
  // A server that was restored from a backup may hold a watch for a version that it has not reached, and say nothing.
  if (status === 0 && code === "Timeout") return before !== undefined && before.code !== "Timeout";
  // 410: it has forgotten our version. 500: it may fail on the same event each time. 504: it has not reached the version.
  return status === 410 || status === 500 || status === 504 || code === "BadReply";
}

export function createReflector<T extends ApiObject>({
  client,
  resource,
  namespace,
  name,
  fieldSelector = name && fieldEquals("metadata.name", name),
  trim = (object) => object,
  clock = systemClock,
  random = systemRandom,
  logger = silentLogger,
}: ReflectorOptions<T>): Reflector<T> {
  const changes = createNotifier<ObjectChange<T>>();
  const synced = createWatched(false);
  const failure = createWatched<ApiError | undefined>(undefined);
  const deniedBackOff = createBackOff({ ...DENIED_BACK_OFF, random });
  const troubleBackOff = createBackOff({ ...TROUBLE_BACK_OFF, random });
  let objects = new Map<string, T>();
  let state: State = { next: "list" };
  let failures = 0;

  function slim(object: T): T {
    delete object.metadata?.managedFields;
    return trim(object);
  }

  function replaceAll(items: T[]): void {
    const previous = objects;
    objects = new Map(items.map((item) => [objectKey(item.metadata), slim(item)]));
    const news: ObjectChange<T>[] = [];
    for (const [key, old] of previous) {
      const { uid, resourceVersion } = objects.get(key)?.metadata ?? {};
      if (uid !== old.metadata?.uid) news.push({ kind: "removed", object: old });
      else if (resourceVersion === old.metadata?.resourceVersion) objects.set(key, old);
    }
    for (const [key, object] of objects) if (object !== previous.get(key)) news.push({ kind: "set", object });
    for (const change of news) changes.notify(change);
  }

  function apply(object: T, isDeleted: boolean): void {
    const key = objectKey(object.metadata);
    const old = objects.get(key);
    const isSame = old?.metadata?.uid === object.metadata?.uid;
    if (old && (isDeleted || !isSame)) {
      objects.delete(key);
      changes.notify({ kind: "removed", object: isSame ? object : old });
    }
    if (isDeleted) return;
    objects.set(key, object);
    changes.notify({ kind: "set", object });
  }

  /**
   * A consistent list can wait 100 ms for the server's cache to catch up, and a pod's start waits on this. So one named
   * object is first taken from that cache as it is; but a cache that lags is never believed that something is absent.
   */
  async function fetchList(signal: AbortSignal): Promise<ObjectList<T>> {
    const options = { namespace, fieldSelector, signal };
    if (name && !synced.get()) {
      const cached = await client.list(resource, { ...options, resourceVersion: "0" });
      if (cached.items.length > 0 || !(await client.get(resource, { namespace, name }, { signal }))) return cached;
    }
    return client.list(resource, options);
  }

  async function list(signal: AbortSignal): Promise<void> {
    const { items, resourceVersion } = await fetchList(signal);
    state = { next: "watch", resourceVersion };
    replaceAll(items);
    failure.set(undefined);
    synced.set(true);
  }

  async function watch(resourceVersion: string, signal: AbortSignal): Promise<void> {
    const timeoutSeconds = Math.floor(jittered(random, MIN_WATCH_SECONDS, 1));
    const options = { namespace, fieldSelector, resourceVersion, timeoutSeconds, signal };
    for await (const { type, object } of client.watch(resource, options)) {
      state = { next: "watch", resourceVersion: object.metadata?.resourceVersion ?? resourceVersion };
      recovered();
      if (type !== "BOOKMARK") apply(slim(object), type === "DELETED");
    }
  }

  function recovered(): void {
    failures = 0;
    deniedBackOff.reset();
    troubleBackOff.reset();
    failure.set(undefined);
  }

  /** Says how long to wait before the next try. */
  function failed(error: ApiError): number {
    failure.set(error);
    failures += 1;
    const fields = { resource: resource.plural, namespace, fieldSelector, err: error.message };
    // The client itself reports a server that is away or that rejects our credentials.
    const isNews = failures === FAILURES_BEFORE_WARNING && error.status !== 401 && error.code !== "Unreachable";
    if (isNews) logger.warn("Cannot follow API objects", fields);
    else logger.debug(4, "A list or watch failed", fields);
    return Math.max((error.status === 403 ? deniedBackOff : troubleBackOff).nextMs(), retryAfterMs(error));
  }

  /** Takes one step, and says how long to wait before the next. */
  async function step(signal: AbortSignal): Promise<number> {
    const startedAtMs = clock.monotonicMs();
    const lastedMs = (): number => clock.monotonicMs() - startedAtMs;
    try {
      if (state.next === "list") return await list(signal).then(() => 0);
      await watch(state.resourceVersion, signal);
      if (lastedMs() < SHORT_WATCH_MS) return troubleBackOff.nextMs();
      recovered();
      return 0;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (needsList(error, failure.get())) state = { next: "list" };
      if (lastedMs() >= HEALTHY_WATCH_MS) recovered();
      return failed(error);
    }
  }

  return {
    get: (key) => objects.get(key),
    list: () => [...objects.values()],
    synced,
    failure,
    onChange: changes.subscribe,
    async run(signal) {
      try {
        while (!signal.aborted) {
          const delayMs = await step(signal);
          if (delayMs > 0) await sleep(clock, delayMs, signal);
        }
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    },
  };
}
