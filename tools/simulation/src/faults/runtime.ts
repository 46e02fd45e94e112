import { createScope, createWakeup } from "@kubelet-ts/base";
import { CriError, type CallOptions, type CriCall, type CriClient } from "@kubelet-ts/cri-client";
import type { ContainerEventResponse } from "@kubelet-ts/cri-client/api";
import { RUNTIME_TIMEOUT_MS } from "../world/profile.ts";
import type { World } from "../world/world.ts";
import type { Faults } from "./faults.ts";
import { wrapCalls, type Gate } from "./gate.ts";

interface Request {
  readonly containerId?: string;
  readonly podSandboxId?: string;
  readonly config?: { readonly metadata?: { readonly name?: string; readonly uid?: string } };
  readonly filter?: { readonly labelSelector?: Readonly<Record<string, string>> };
}

const CHANGES = /^(run|create|start|stop|remove|update|pull)/;
const EVENT_CHANCE = 0.15;

const errorOf = (kind: string): Error =>
  kind === "timeout"
    ? new CriError("DEADLINE_EXCEEDED", "injected timeout")
    : new CriError("UNKNOWN", "injected failure");

function subjectOf({ containerId, podSandboxId, config, filter }: Request): string {
  const named = config?.metadata?.uid ?? config?.metadata?.name ?? Object.values(filter?.labelSelector ?? {})[0] ?? "";
  return `${(containerId ?? podSandboxId ?? "").slice(0, 8)} ${named}`;
}

export function faultyRuntime(world: World, faults: Faults, gate: Gate, onCall: (call: CriCall) => void): CriClient {
  const { clock, cri } = world;
  const { runtime, images } = cri.client({ timeoutMs: RUNTIME_TIMEOUT_MS, onCall });

  async function* getContainerEvents(_: unknown, options?: CallOptions): AsyncGenerator<ContainerEventResponse> {
    const scope = createScope(options?.signal ?? new AbortController().signal);
    const queue: ContainerEventResponse[] = [];
    const wakeup = createWakeup(clock);
    let ending: { error?: unknown } | undefined;
    const deliver = (event: ContainerEventResponse): void => {
      queue.push(event);
      wakeup.wake();
    };
    const read = async (): Promise<void> => {
      for await (const event of runtime.getContainerEvents({}, { signal: scope.signal })) {
        const fault = faults.dice.pick(["event: lost", "event: late", "event: repeated"]);
        const fires = faults.roll(fault, 3 * EVENT_CHANCE);
        if (fires) faults.count(fault, event.containerId.slice(0, 8));
        if (!fires || fault === "event: repeated") deliver(event);
        if (fires && fault !== "event: lost")
          clock.after(faults.dice.pick([1, 200, 3000, 12_000]), () => deliver(event));
      }
    };
    void read()
      .then(
        () => (ending = {}),
        (error: unknown) => (ending = { error }),
      )
      .then(wakeup.wake);
    try {
      while (!ending) {
        await wakeup.wait(scope.signal);
        yield* queue.splice(0);
      }
      if (ending.error) throw ending.error;
    } finally {
      scope.cancel();
    }
  }

  const gated = <Calls extends object>(calls: Calls): Calls =>
    wrapCalls(
      calls,
      (name, call) => (request: Request, options?: CallOptions) =>
        gate.pass({
          port: "runtime",
          label: `${name} ${subjectOf(request)}`,
          changes: CHANGES.test(name),
          signal: options?.signal,
          hangMs: options?.timeoutMs ?? RUNTIME_TIMEOUT_MS,
          errorOf,
          act: () => call(request, options),
        }),
    );
  return { runtime: { ...gated(runtime), getContainerEvents }, images: gated(images) };
}
