import {
  createScope,
  sleep,
  untilAborted,
  type Cancel,
  type Clock,
  type Random,
  type Scope,
  type Subscribe,
} from "@kubelet-ts/base";
import { createSeededRandom } from "@kubelet-ts/base/testing";
import { ApiError, errorOfRefusal } from "../api-error.ts";
import { createKubeClient, type DeleteOptions, type KubeClient, type PatchOptions } from "../client.ts";
import type { KubeClientOptions } from "../exchange.ts";
import type { ApiObject, ObjectName, Resource } from "../resources.ts";
import type { ApiResponse, ApiTransport } from "../transport.ts";
import { createHandler, parseRequest, patched, type LoggedRequest, type Reviewers } from "./handlers.ts";
import type { Selection } from "./selectors.ts";
import { copy, createStore, type Revision } from "./store.ts";
import { statusOf, watchEvents } from "./watch-stream.ts";

export interface FakeApiServerOptions extends Reviewers {
  clock: Clock;
  random?: Random;
}

export type ApiFault =
  | { readonly kind: "refuse"; readonly status: number; readonly message?: string; readonly retryAfterSeconds?: number }
  | { readonly kind: "delay"; readonly delayMs: number }
  /** The request takes effect, and then the connection breaks. */
  | { readonly kind: "lose-reply" };

/**
 * An API server in memory. Its direct reads and writes are a test's own hands: they are synchronous, skip the faults and
 * the request log, keep a given UID and may set a status. It fills in no defaults and validates next to nothing.
 */
export interface FakeApiServer {
  transport(): ApiTransport;
  /** A client on this server's clock, with no rate limit unless one is given. */
  client(options?: Partial<KubeClientOptions>): KubeClient;

  get<T extends ApiObject>(resource: Resource<T>, name: ObjectName): T | undefined;
  list<T extends ApiObject>(resource: Resource<T>, selection?: Selection): T[];
  create<T extends ApiObject>(resource: Resource<T>, object: NoInfer<T>): T;
  update<T extends ApiObject>(resource: Resource<T>, object: NoInfer<T>): T;
  patch<T extends ApiObject>(resource: Resource<T>, name: ObjectName, patch: object, options?: PatchOptions): T;
  delete(resource: Resource<ApiObject>, name: ObjectName, options?: DeleteOptions): void;
  /** Every write that changed something, whoever made it. */
  readonly onRevision: Subscribe<Revision>;

  /** The requests that reached the server. A test may empty it. */
  readonly requests: LoggedRequest[];
  openWatches(): LoggedRequest[];

  /** Going down breaks the watches, and requests are refused until it is up again. */
  setDown(isDown: boolean): void;
  /** While it is silent, new requests hang for good, and so does each watch that has something to say. */
  setSilent(isSilent: boolean): void;
  dropWatches(): void;
  /** Forgets all history, so that the next watch from any version so far gets 410. */
  compact(): void;
  /** Asks about each request that reaches the server, until cancelled. */
  inject(faultFor: (request: LoggedRequest) => ApiFault | undefined): Cancel;
}

function encode(value: object): Uint8Array {
  return Buffer.from(`${JSON.stringify(value)}\n`);
}

async function* once(value: object): AsyncGenerator<Uint8Array> {
  yield encode(value);
}

async function hang(signal: AbortSignal): Promise<never> {
  await untilAborted(signal);
  throw signal.reason;
}

function refuse(error: ApiError, retryAfterSeconds?: number): ApiResponse {
  return { status: error.status, retryAfter: retryAfterSeconds?.toString(), body: once(statusOf(error)) };
}

export function createFakeApiServer({
  clock,
  random = createSeededRandom(0),
  ...reviewers
}: FakeApiServerOptions): FakeApiServer {
  const store = createStore(clock, random);
  const handle = createHandler(store, clock, reviewers);
  const requests: LoggedRequest[] = [];
  const watches = new Map<Scope, LoggedRequest>();
  const injected = new Set<(request: LoggedRequest) => ApiFault | undefined>();
  let isDown = false;
  let isSilent = false;

  async function* watch(request: LoggedRequest, signal: AbortSignal): AsyncGenerator<Uint8Array> {
    const scope = createScope(signal);
    watches.set(scope, request);
    try {
      if (isDown) throw new Error("read ECONNRESET");
      for await (const event of watchEvents(store, clock, request, scope.signal)) {
        if (isSilent) await hang(scope.signal);
        scope.signal.throwIfAborted();
        yield encode(event);
      }
    } finally {
      watches.delete(scope);
      scope.close();
    }
  }

  function answer(request: LoggedRequest, signal: AbortSignal): ApiResponse {
    if (request.verb === "watch") return { status: 200, body: watch(request, signal) };
    try {
      return { status: request.verb === "create" ? 201 : 200, body: once(handle(request)) };
    } catch (error) {
      if (error instanceof ApiError) return refuse(error);
      throw error;
    }
  }

  const transport: ApiTransport = {
    async send(raw, signal) {
      signal.throwIfAborted();
      if (isDown) throw new Error("connect ECONNREFUSED");
      if (isSilent) return hang(signal);
      const request = parseRequest(raw, clock.monotonicMs());
      requests.push(request);
      const fault = [...injected].map((faultFor) => faultFor(request)).find(Boolean);
      if (fault?.kind === "refuse") {
        return refuse(errorOfRefusal({ code: fault.status, message: fault.message }), fault.retryAfterSeconds);
      }
      if (fault?.kind === "delay") await sleep(clock, fault.delayMs, signal);
      const response = answer(request, signal);
      if (fault?.kind === "lose-reply") throw new Error("read ECONNRESET");
      return response;
    },
  };

  function dropWatches(): void {
    for (const scope of [...watches.keys()]) scope.cancel(new Error("read ECONNRESET"));
  }

  const out = <T>(stored: unknown): T => copy(stored) as T;
  return {
    transport: () => transport,
    client: (options) => createKubeClient({ transport, qps: 0, clock, random, ...options }),
    get: ({ plural }, name) => out(store.find(plural, name)),
    list: ({ plural }, selection = {}) => out(store.list(plural, selection)),
    create: ({ plural, apiVersion, kind }, object) => out(store.create(plural, { apiVersion, kind, ...object })),
    update: ({ plural, apiVersion, kind }, object) => out(store.update(plural, { apiVersion, kind, ...object })),
    patch: ({ plural }, name, patch, { type = "strategic" } = {}) =>
      out(store.update(plural, patched(store.get(plural, name), copy(patch), type))),
    delete: ({ plural }, name, options = {}) => void store.delete(plural, name, options),
    onRevision: store.onRevision,
    requests,
    openWatches: () => [...watches.values()],
    setDown(value) {
      isDown = value;
      if (isDown) dropWatches();
    },
    setSilent(value) {
      isSilent = value;
    },
    dropWatches,
    compact: store.compact,
    inject(faultFor) {
      injected.add(faultFor);
      return () => void injected.delete(faultFor);
    },
  };
}
