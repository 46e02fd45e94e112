import { ApiError, errorOfRefusal, type Refusal } from "./api-error.ts";
import { createExchange, type CallOptions, type KubeClientOptions } from "./exchange.ts";
import { pathOf } from "./paths.ts";
import { parseReply } from "./replies.ts";
import type { ApiObject, ObjectName, Resource } from "./resources.ts";
import type { ApiRequest } from "./transport.ts";

export interface GetOptions extends CallOptions {
  /** `"0"` lets the server answer from its cache, which may lag. */
  resourceVersion?: string;
}

export interface ListOptions extends GetOptions {
  /** Absent for all namespaces. */
  namespace?: string;
  fieldSelector?: string;
  labelSelector?: string;
}

export interface WatchOptions extends Omit<ListOptions, "unmetered"> {
  /** When the server is to end the watch. */
  timeoutSeconds?: number;
  /** How long a watch may say nothing before it fails with `Timeout`. Bookmarks come about once a minute. */
  timeoutMs?: number;
}

export interface PatchOptions extends CallOptions {
  /** `strategic` by default. */
  type?: "strategic" | "merge";
  subresource?: string;
}

export interface DeleteOptions extends CallOptions {
  gracePeriodSeconds?: number;
  /** If one does not hold, the call fails with `Conflict`. */
  preconditions?: { uid?: string; resourceVersion?: string };
}

export interface ObjectList<T> {
  readonly items: T[];
  readonly resourceVersion: string;
}

export interface WatchEvent<T> {
  /** A bookmark's object holds only a resourceVersion. */
  readonly type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  readonly object: T;
}

/** Every method fails with an `ApiError`, or with the reason of the caller's signal. */
export interface KubeClient {
  /** Undefined if there is no such object. */
  get<T extends ApiObject>(resource: Resource<T>, name: ObjectName, options?: GetOptions): Promise<T | undefined>;
  list<T extends ApiObject>(resource: Resource<T>, options?: ListOptions): Promise<ObjectList<T>>;
  /** Ends when the server ends it. A resourceVersion that is too old fails with the status 410. */
  watch<T extends ApiObject>(resource: Resource<T>, options?: WatchOptions): AsyncIterable<WatchEvent<T>>;
  create<T extends ApiObject>(resource: Resource<T>, object: NoInfer<T>, options?: CallOptions): Promise<T>;
  update<T extends ApiObject>(
    resource: Resource<T>,
    object: NoInfer<T>,
    options?: CallOptions & { subresource?: string },
  ): Promise<T>;
  /** A `metadata.uid` or `metadata.resourceVersion` in the patch acts as a precondition. */
  patch<T extends ApiObject>(
    resource: Resource<T>,
    name: ObjectName,
    patch: object,
    options?: PatchOptions,
  ): Promise<T>;
  /** False if there was no such object. */
  delete(resource: Resource<ApiObject>, name: ObjectName, options?: DeleteOptions): Promise<boolean>;
  /** Posts to a subresource, such as a service account's `token`. */
  post<Body extends object>(
    resource: Resource<ApiObject>,
    target: ObjectName & { subresource: string },
    body: Body,
    options?: CallOptions,
  ): Promise<Body>;
}

const WATCH_SILENCE_MS = 150_000;
const PATCH_TYPES = { strategic: "application/strategic-merge-patch+json", merge: "application/merge-patch+json" };

function json(value: object, type = "application/json"): ApiRequest["body"] {
  return { type, text: JSON.stringify(value) };
}

function typed<T extends ApiObject>({ apiVersion, kind }: Resource<T>, object: T): T {
  return { apiVersion, kind, ...object };
}

function undefinedIfMissing(error: unknown): undefined {
  if (error instanceof ApiError && error.status === 404) return undefined;
  throw error;
}

export function createKubeClient(clientOptions: KubeClientOptions): KubeClient {
  const exchange = createExchange(clientOptions);
  const call = async <T>(request: ApiRequest, options?: CallOptions): Promise<T> =>
    parseReply<T>(await exchange.call(request, options));

  return {
    async get<T extends ApiObject>(resource: Resource<T>, { namespace, name }: ObjectName, options: GetOptions = {}) {
      const path = pathOf(resource, { namespace, name }, { resourceVersion: options.resourceVersion });
      return call<T>({ method: "GET", path }, options).catch(undefinedIfMissing);
    },
    async list<T extends ApiObject>(resource: Resource<T>, options: ListOptions = {}) {
      const { namespace, fieldSelector, labelSelector, resourceVersion } = options;
      const path = pathOf(resource, { namespace }, { fieldSelector, labelSelector, resourceVersion });
      const { items, metadata } = await call<ApiObject & { items?: T[] | null }>({ method: "GET", path }, options);
      // Taking some other JSON for an empty list would remove every pod.
      if (!metadata?.resourceVersion) throw new ApiError("BadReply", `the reply is not a list of ${resource.plural}`);
      return { items: (items ?? []).map((item) => typed(resource, item)), resourceVersion: metadata.resourceVersion };
    },
    async *watch<T extends ApiObject>(resource: Resource<T>, options: WatchOptions = {}) {
      const { namespace, signal, timeoutMs = WATCH_SILENCE_MS, ...query } = options;
      const path = pathOf(resource, { namespace }, { watch: true, allowWatchBookmarks: true, ...query });
      for await (const line of exchange.stream({ method: "GET", path }, { signal, timeoutMs })) {
        const event = parseReply<WatchEvent<T> | { type: "ERROR"; object: Refusal }>(line);
        if (!event.object) throw new ApiError("BadReply", `the reply is not a watch of ${resource.plural}`);
        if (event.type === "ERROR") throw errorOfRefusal(event.object);
        yield event;
      }
    },
    async create(resource, object, options) {
      const path = pathOf(resource, { namespace: object.metadata?.namespace });
      return call({ method: "POST", path, body: json(typed(resource, object)) }, options);
    },
    async update(resource, object, options = {}) {
      const { namespace, name = "" } = object.metadata ?? {};
      const path = pathOf(resource, { namespace, name, subresource: options.subresource });
      return call({ method: "PUT", path, body: json(typed(resource, object)) }, options);
    },
    async patch(resource, { namespace, name }, patch, options = {}) {
      const path = pathOf(resource, { namespace, name, subresource: options.subresource });
      return call({ method: "PATCH", path, body: json(patch, PATCH_TYPES[options.type ?? "strategic"]) }, options);
    },
    async delete(resource, { namespace, name }, options = {}) {
      const { gracePeriodSeconds, preconditions } = options;
      const body = json({ apiVersion: "v1", kind: "DeleteOptions", gracePeriodSeconds, preconditions });
      const request = { method: "DELETE", path: pathOf(resource, { namespace, name }), body } as const;
      return (await exchange.call(request, options).catch(undefinedIfMissing)) !== undefined;
    },
    post: async (resource, target, body, options) =>
      call({ method: "POST", path: pathOf(resource, target), body: json(body) }, options),
  };
}
