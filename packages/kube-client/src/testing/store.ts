import { isDeepStrictEqual } from "node:util";
import { createNotifier, formatTime, type Clock, type Random, type Subscribe } from "@kubelet-ts/base";
import { graceSeconds, isTerminalPhase, type ObjectMeta, type Pod } from "@kubelet-ts/kube-model";
import { ApiError } from "../api-error.ts";
import type { DeleteOptions } from "../client.ts";
import { objectKey, type ApiObject, type ObjectName } from "../resources.ts";
import { isSelected, type Selection } from "./selectors.ts";

export interface Stored extends ApiObject {
  spec?: unknown;
  status?: unknown;
  immutable?: boolean;
}

/** One write. A creation has no `before`, and after a removal `object` is the last state. */
export interface Revision {
  readonly version: number;
  readonly plural: string;
  readonly before?: Stored;
  readonly object: Stored;
  readonly isRemoval: boolean;
}

/** The rules of the API server's storage. What it hands out is shared: copy it before it leaves the fake. */
export interface Store {
  version(): number;
  find(plural: string, name: ObjectName): Stored | undefined;
  get(plural: string, name: ObjectName): Stored;
  list(plural: string, selection: Selection): Stored[];
  create(plural: string, object: Stored): Stored;
  update(plural: string, object: Stored): Stored;
  delete(plural: string, name: ObjectName, options: DeleteOptions): Stored;
  /** Throws 410 if those revisions have been forgotten. */
  since(version: number): Revision[];
  compact(): void;
  readonly onRevision: Subscribe<Revision>;
}

const MAX_HISTORY = 10_000;

export function refusal(status: number, code: string, message: string): ApiError {
  return new ApiError(code, message, { status });
}

export function copy<T>(value: T): T {
  return value === undefined ? value : (JSON.parse(JSON.stringify(value)) as T);
}

function withMetadata(object: Stored, metadata: ObjectMeta): Stored {
  const omitEmptyLists = (_: string, value: unknown): unknown =>
    Array.isArray(value) && value.length === 0 ? undefined : value;
  return JSON.parse(
    JSON.stringify({ ...object, metadata: { ...object.metadata, ...metadata } }, omitEmptyLists),
  ) as Stored;
}

function checkPreconditions(
  plural: string,
  { metadata = {} }: Stored,
  { uid, resourceVersion }: ObjectMeta = {},
): void {
  const conflict = (why: string): ApiError =>
    refusal(409, "Conflict", `Operation cannot be fulfilled on ${plural} "${metadata.name}": ${why}`);
  if (uid && uid !== metadata.uid) throw conflict(`its UID is ${metadata.uid}, not ${uid}`);
  if (resourceVersion && resourceVersion !== metadata.resourceVersion) throw conflict("the object has been modified");
}

/** Only a pod that some node may be running is given time to stop. */
function graceOf(plural: string, object: Stored, asked: number | undefined): number {
  const pod = object as Pod;
  if (plural !== "pods" || !pod.spec.nodeName || isTerminalPhase(pod.status?.phase)) {
    return asked === 0 ? 0 : (object.metadata?.deletionGracePeriodSeconds ?? 0);
  }
  return Math.min(asked ?? graceSeconds(pod), pod.metadata.deletionGracePeriodSeconds ?? Infinity);
}

export function createStore(clock: Clock, random: Random): Store {
  const kinds = new Map<string, Map<string, Stored>>();
  const revisions = createNotifier<Revision>();
  const history: Revision[] = [];
  let version = 1;

  const objectsOf = (plural: string): Map<string, Stored> =>
    kinds.get(plural) ?? kinds.set(plural, new Map()).get(plural) ?? new Map();
  const hex = (bytes: number): string => Buffer.from(random.bytes(bytes)).toString("hex");

  function get(plural: string, name: Partial<ObjectName> = {}): Stored {
    const object = objectsOf(plural).get(objectKey(name));
    if (object) return object;
    throw refusal(404, "NotFound", `${plural} "${name.name}" not found`);
  }

  function commit(plural: string, next: Stored, isRemoval = false): Stored {
    const key = objectKey(next.metadata);
    const before = objectsOf(plural).get(key);
    if (before && !isRemoval && isDeepStrictEqual(before, next)) return before;
    const object = withMetadata(next, { resourceVersion: String(++version) });
    if (isRemoval) objectsOf(plural).delete(key);
    else objectsOf(plural).set(key, object);
    const revision = { version, plural, before, object, isRemoval };
    if (history.push(revision) > MAX_HISTORY) history.shift();
    revisions.notify(revision);
    return object;
  }

  function removeIfDue(plural: string, object: Stored): Stored {
    const { deletionGracePeriodSeconds, finalizers } = object.metadata ?? {};
    return deletionGracePeriodSeconds === 0 && !finalizers ? commit(plural, object, true) : object;
  }

  return {
    version: () => version,
    find: (plural, name) => objectsOf(plural).get(objectKey(name)),
    get,
    list: (plural, selection) =>
      [...objectsOf(plural)]
        .filter(([, object]) => isSelected(object, selection))
        .toSorted(([a], [b]) => (a < b ? -1 : 1))
        .map(([, object]) => object),
    create(plural, object) {
      const { namespace, generateName, uid, creationTimestamp } = object.metadata ?? {};
      const name = object.metadata?.name ?? (generateName && generateName + hex(3));
      if (!name) throw refusal(422, "Invalid", "metadata.name: Required value");
      if (objectsOf(plural).has(objectKey({ namespace, name }))) {
        throw refusal(409, "AlreadyExists", `${plural} "${name}" already exists`);
      }
      const metadata = {
        name,
        uid: uid ?? hex(16).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
        creationTimestamp: creationTimestamp ?? formatTime(clock.nowMs()),
        generation: plural === "pods" ? 1 : undefined,
      };
      return commit(plural, withMetadata(object, metadata));
    },
    update(plural, object) {
      const old = get(plural, object.metadata);
      checkPreconditions(plural, old, object.metadata);
      const { uid, resourceVersion, creationTimestamp, deletionTimestamp, deletionGracePeriodSeconds, generation } =
        old.metadata ?? {};
      const owned = { uid, resourceVersion, creationTimestamp, deletionTimestamp, deletionGracePeriodSeconds };
      const next = withMetadata(object, { ...owned, generation });
      if (old.immutable && !isDeepStrictEqual({ ...old, metadata: {} }, { ...next, metadata: {} })) {
        throw refusal(422, "Invalid", "data: Forbidden: field is immutable when `immutable` is set");
      }
      const isNewGeneration = generation !== undefined && !isDeepStrictEqual(old.spec, next.spec);
      return removeIfDue(
        plural,
        commit(plural, isNewGeneration ? withMetadata(next, { generation: generation + 1 }) : next),
      );
    },
    delete(plural, name, { gracePeriodSeconds, preconditions }) {
      const old = get(plural, name);
      checkPreconditions(plural, old, preconditions);
      const { finalizers, generation, deletionTimestamp, deletionGracePeriodSeconds } = old.metadata ?? {};
      if (plural !== "pods" && !finalizers) return commit(plural, old, true);
      const grace = graceOf(plural, old, gracePeriodSeconds);
      if (grace === deletionGracePeriodSeconds) return old;
      const marked = withMetadata(old, {
        deletionTimestamp: formatTime(clock.nowMs() + grace * 1000),
        deletionGracePeriodSeconds: grace,
        generation: generation && (deletionTimestamp ? generation : generation + 1),
      });
      return removeIfDue(plural, commit(plural, marked));
    },
    since(known) {
      const oldest = version - history.length;
      if (known < oldest) throw refusal(410, "Expired", `too old resource version: ${known} (${oldest})`);
      return history.slice(known - oldest);
    },
    compact() {
      // Like the other nodes' writes in a real cluster, this leaves every client behind.
      version += 1;
      history.length = 0;
    },
    onRevision: revisions.subscribe,
  };
}
