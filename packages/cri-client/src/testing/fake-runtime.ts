import { clone, create, type DescMethod, type Message, type MessageShape } from "@bufbuild/protobuf";
import {
  abortable,
  createScope,
  createWatched,
  sleep,
  untilWatched,
  type Cancel,
  type Clock,
  type Scope,
} from "@kubelet-ts/base";
import {
  ContainerEventResponseSchema,
  type ContainerEventType,
  type ImageService,
  type RuntimeService,
} from "../api.ts";
import { bindClient, type CallSettings, type CriClient, type Transport } from "../client.ts";
import { CriError, deadlineExceeded } from "../errors.ts";
import { behaviourOfCommand, outcomeOfCommand, type ContainerBehaviour, type ExecOutcome } from "./behaviour.ts";
import { createEventHub } from "./event-hub.ts";
import { createImageHandlers, createRuntimeHandlers } from "./handlers.ts";
import { createImageStore, type FakeImage } from "./image-store.ts";
import { createWorkloads, type FakeContainer, type FakeSandbox } from "./workloads.ts";

type Methods = (typeof RuntimeService)["method"] & (typeof ImageService)["method"];

/** The name of a client's function, such as `runPodSandbox`. */
export type FakeMethod = keyof Methods;
export type RequestOf<Method extends FakeMethod> = MessageShape<Methods[Method]["input"]>;

/** What a test can change while the runtime runs. */
export interface FakeConditions {
  /** Containers go on running while the runtime is `down` (calls fail) or `frozen` (calls hang). */
  availability: "up" | "down" | "frozen";
  /** `none` is containerd 1.6, `dropped` an open stream that stays silent, and `closed` one that ends at once. */
  events: "stream" | "none" | "dropped" | "closed";
  networkReady: boolean;
  /** How long each call takes before it acts. */
  latencyMs: number;
  /** Asked at each start. Where it gives nothing, the command decides: see the README. */
  behaviour: (container: FakeContainer) => ContainerBehaviour | undefined;
  exec: (container: FakeContainer, command: readonly string[]) => ExecOutcome | undefined;
}

export interface FakeRuntimeOptions extends Partial<FakeConditions> {
  clock: Clock;
  /** The names that a RuntimeClass may ask for. */
  runtimeHandlers?: readonly string[];
}

/** A container runtime in memory. It outlives its clients, so an agent can crash and find its pods again. */
export interface FakeRuntime {
  client(settings?: CallSettings): CriClient;
  set(conditions: Partial<FakeConditions>): void;
  /** Every call that was made, oldest first. */
  readonly calls: readonly { readonly method: FakeMethod; readonly request: Message }[];
  requests<Method extends FakeMethod>(method: Method): RequestOf<Method>[];
  /** The hook runs before each such call acts. It can throw to fail the call, or wait to delay it. */
  intercept<Method extends FakeMethod>(
    method: Method,
    hook: (request: RequestOf<Method>, signal: AbortSignal) => void | Promise<void>,
  ): Cancel;
  /** With `afterActing`, the call takes effect and only its reply is lost. */
  failNext(method: FakeMethod, error: CriError, options?: { afterActing?: boolean }): void;
  /** Oldest first. */
  sandboxes(): FakeSandbox[];
  containers(): FakeContainer[];
  /** Ends a running container, as its process would. */
  exit(containerId: string, exitCode: number, reason?: string): void;
  /** Ends the sandbox's own process. Its containers and its address stay. */
  killSandbox(sandboxId: string): void;
  /** Puts an image in the registry, which starts with `busybox:1`, `:2` and `:latest`. */
  publishImage(reference: string, image?: FakeImage): void;
  /** Puts an image on the node, which starts with none. */
  loadImage(reference: string, image?: FakeImage): void;
}

type Hook = (request: never, signal: AbortSignal) => unknown;

const unavailable = (): CriError => new CriError("UNAVAILABLE", "connection refused");
const unimplemented = ({ name }: DescMethod): CriError => new CriError("UNIMPLEMENTED", `unknown method ${name}`);

export function createFakeRuntime({ clock, runtimeHandlers = ["runc"], ...initial }: FakeRuntimeOptions): FakeRuntime {
  const conditions = createWatched<FakeConditions>({
    availability: "up",
    events: "stream",
    networkReady: true,
    latencyMs: 0,
    behaviour: () => undefined,
    exec: () => undefined,
    ...initial,
  });
  const calls: { method: FakeMethod; request: Message }[] = [];
  const hooks = new Set<{ method: string; hook: Hook }>();
  const failures: { method: string; error: CriError; afterActing?: boolean }[] = [];
  const inFlight = new Set<Scope>();
  const hub = createEventHub(clock);
  const images = createImageStore(clock);
  const isNetworkReady = (): boolean => conditions.get().networkReady;
  const workloads = createWorkloads({
    clock,
    isNetworkReady,
    announce,
    behaviourOf: (container) => conditions.get().behaviour(container) ?? behaviourOfCommand(container.config),
  });
  const handlers: Partial<Record<string, Hook>> = {
    ...createImageHandlers(images, workloads.nowNs),
    ...createRuntimeHandlers({
      clock,
      workloads,
      images,
      runtimeHandlers,
      isNetworkReady,
      exec: (container, command) => conditions.get().exec(container, command) ?? outcomeOfCommand(command),
    }),
  };
  for (const tag of ["1", "2", "latest"]) images.publish(`busybox:${tag}`, {});

  function announce(containerEventType: ContainerEventType, containerId: string, sandboxId: string): void {
    const { events, availability } = conditions.get();
    if (events !== "stream" || availability === "down") return;
    const event = create(ContainerEventResponseSchema, {
      containerId,
      containerEventType,
      createdAt: workloads.nowNs(),
      podSandboxStatus: workloads.sandboxes.get(sandboxId)?.status,
      containersStatuses: workloads.containersOf(sandboxId).map(({ status }) => status),
    });
    hub.publish(clone(ContainerEventResponseSchema, event));
  }

  /** Logs a call, and gives it a signal that aborts on its deadline or when the runtime goes down. */
  function open(method: DescMethod, request: Message, timeoutMs: number, signal?: AbortSignal): Omit<Scope, "cancel"> {
    calls.push({ method: method.localName as FakeMethod, request });
    if (conditions.get().availability === "down") throw unavailable();
    const scope = createScope(signal ?? new AbortController().signal);
    const cancelTimer =
      timeoutMs === Infinity ? undefined : clock.after(timeoutMs, () => scope.cancel(deadlineExceeded()));
    inFlight.add(scope);
    return {
      signal: scope.signal,
      close() {
        cancelTimer?.();
        inFlight.delete(scope);
        scope.close();
      },
    };
  }

  const untilThawed = (signal: AbortSignal): Promise<unknown> =>
    untilWatched(conditions, ({ availability }) => availability !== "frozen", signal);

  async function serve(method: DescMethod, request: Message, signal: AbortSignal): Promise<Message> {
    const { latencyMs } = conditions.get();
    if (latencyMs > 0) await sleep(clock, latencyMs, signal);
    await untilThawed(signal);
    for (const entry of [...hooks]) if (entry.method === method.localName) await entry.hook(request as never, signal);
    signal.throwIfAborted();
    const handler = handlers[method.localName];
    if (!handler) throw unimplemented(method);
    const index = failures.findIndex((entry) => entry.method === method.localName);
    const [failure] = index < 0 ? [] : failures.splice(index, 1);
    if (failure && !failure.afterActing) throw failure.error;
    const reply = await handler(request as never, signal);
    if (failure) throw failure.error;
    return clone(method.output, create(method.output, reply as Message | undefined));
  }

  // Messages are copied on the way in and out, as a socket would.
  const transport: Transport = {
    async unary(method, request, timeoutMs, signal) {
      const received = clone(method.input, request);
      const call = open(method, received, timeoutMs, signal);
      return abortable(serve(method, received, call.signal), call.signal).finally(call.close);
    },
    async *stream(method, request, timeoutMs, signal) {
      const call = open(method, request, timeoutMs, signal);
      try {
        await untilThawed(call.signal);
        if (conditions.get().events === "none") throw unimplemented(method);
        if (conditions.get().events === "closed") return;
        for await (const event of hub.subscribe(call.signal)) {
          await untilThawed(call.signal);
          yield event;
        }
      } finally {
        call.close();
      }
    },
  };

  return {
    client: (settings = {}) => bindClient(transport, clock, settings),
    set(changes) {
      if (changes.availability === "down") {
        hub.clear();
        for (const scope of inFlight) scope.cancel(unavailable());
      }
      conditions.set({ ...conditions.get(), ...changes });
    },
    calls,
    requests: (method) => calls.filter((call) => call.method === method).map(({ request }) => request as never),
    intercept(method, hook) {
      const entry = { method, hook };
      hooks.add(entry);
      return () => void hooks.delete(entry);
    },
    failNext: (method, error, options) => void failures.push({ method, error, ...options }),
    sandboxes: () => [...workloads.sandboxes.values()],
    containers: () => [...workloads.containers.values()],
    exit: workloads.exit,
    killSandbox: workloads.killSandbox,
    publishImage: (reference, image = {}) => images.publish(reference, image),
    loadImage: (reference, image = {}) => void images.load(reference, image),
  };
}
