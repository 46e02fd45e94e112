import { createScope, messageOf, onAbort, untilWatched, withTimeout, type Tasks } from "@kubelet-ts/base";
import type { Lookup, PodUid } from "@kubelet-ts/kube-model";
import { createReflector, type FollowerOptions, type Reflector } from "./reflector.ts";
import { objectKey, type ApiObject, type Resource } from "./resources.ts";

export interface SharedObjectsOptions<T extends ApiObject> extends Required<FollowerOptions> {
  resource: Resource<T>;
  tasks: Tasks;
  onChange: (uid: PodUid) => void;
}

/** The objects of one kind that pods use, each followed once however many pods use it. */
export interface SharedObjects<T> {
  /** Says which objects a pod uses from now on. */
  use(uid: PodUid, namespace: string, names: ReadonlySet<string>): void;
  release(uid: PodUid): void;
  lookUp(namespace: string, name: string, signal: AbortSignal): Promise<Lookup<T>>;
}

interface Entry<T> {
  readonly users: Set<PodUid>;
  readonly reflector: Reflector<T>;
  readonly controller: AbortController;
  /** Someone was told `unknown`, so the first list is news too. */
  isAwaited: boolean;
}

const FIRST_LIST_WAIT_MS = 2000;

export function lookupOf<T>(object: T | undefined): Lookup<T> {
  return object === undefined ? { kind: "missing" } : { kind: "found", object };
}

export function createSharedObjects<T extends ApiObject & { immutable?: boolean }>({
  tasks,
  onChange,
  ...options
}: SharedObjectsOptions<T>): SharedObjects<T> {
  const { client, resource, clock } = options;
  const entries = new Map<string, Entry<T>>();
  const keysByPod = new Map<PodUid, Set<string>>();

  function follow(namespace: string, name: string, users: Set<PodUid>): Entry<T> {
    const reflector = createReflector({ ...options, namespace, name, trim });
    const entry = { users, reflector, controller: new AbortController(), isAwaited: false };
    const tellUsers = (): void => {
      for (const uid of [...users]) onChange(uid);
    };
    reflector.synced.onChange(() => entry.isAwaited && tellUsers());
    reflector.onChange(({ kind, object }) => {
      if (kind === "set" && object.immutable) entry.controller.abort();
      if (reflector.synced.get()) tellUsers();
    });
    tasks.spawn(async (signal) => {
      const scope = createScope(signal);
      onAbort(entry.controller.signal, () => scope.cancel());
      await reflector.run(scope.signal);
    });
    return entry;
  }

  function join(uid: PodUid, namespace: string, name: string): string {
    const key = objectKey({ namespace, name });
    const known = entries.get(key);
    const users = known?.users ?? new Set<PodUid>();
    // An immutable object is not watched, but it can be deleted and made anew, so each new pod has it fetched again.
    const isStale = known?.controller.signal.aborted && !users.has(uid);
    if (!known || isStale) entries.set(key, follow(namespace, name, users));
    users.add(uid);
    return key;
  }

  function leave(uid: PodUid, key: string): void {
    const entry = entries.get(key);
    if (!entry?.users.delete(uid) || entry.users.size > 0) return;
    entry.controller.abort();
    entries.delete(key);
  }

  return {
    use(uid, namespace, names) {
      const keys = new Set([...names].map((name) => join(uid, namespace, name)));
      for (const key of keysByPod.get(uid) ?? []) if (!keys.has(key)) leave(uid, key);
      keysByPod.set(uid, keys);
    },
    release(uid) {
      for (const key of keysByPod.get(uid) ?? []) leave(uid, key);
      keysByPod.delete(uid);
    },
    async lookUp(namespace, name, signal) {
      const key = objectKey({ namespace, name });
      const entry = entries.get(key);
      try {
        if (!entry) return lookupOf(await client.get(resource, { namespace, name }, { signal }));
        const { synced } = entry.reflector;
        if (!synced.get())
          await withTimeout(clock, FIRST_LIST_WAIT_MS, signal, (timed) => untilWatched(synced, Boolean, timed));
        return lookupOf(entry.reflector.get(key));
      } catch (error) {
        signal.throwIfAborted();
        if (entry) entry.isAwaited = true;
        const cause = messageOf(entry?.reflector.failure.get() ?? error);
        return { kind: "unknown", message: `cannot get ${resource.kind} ${namespace}/${name}: ${cause}` };
      }
    },
  };
}

/** `kubectl apply` keeps a second copy of the whole object in an annotation. */
function trim<T extends ApiObject>(object: T): T {
  delete object.metadata?.annotations?.["kubectl.kubernetes.io/last-applied-configuration"];
  return object;
}
