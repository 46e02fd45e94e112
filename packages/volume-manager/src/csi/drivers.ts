import { codeOf, createBackOff, createWatched, messageOf, sleep, untilWatched, type Tasks } from "@kubelet-ts/base";
import { isDnsSubdomain } from "@kubelet-ts/kube-model";
import type { GrpcClient, PluginHandler } from "@kubelet-ts/plugins";
import { Node, NodeServiceCapability_RPC_Type as Capability } from "@kubelet-ts/plugins/csi";
import { createTurns } from "../turns.ts";
import { announce } from "./announce.ts";
import type { Context } from "./context.ts";

type Client = GrpcClient<typeof Node>;

export type Call = <Method extends keyof Client>(
  method: Method,
  request: Parameters<Client[Method]>[0],
  options: { signal: AbortSignal; migrated?: boolean },
) => ReturnType<Client[Method]>;

export interface Driver {
  readonly name: string;
  readonly call: Call;
  can(capability: keyof typeof Capability): boolean;
}

/** The drivers that are registered now. */
export interface Drivers {
  readonly register: PluginHandler;
  get(name: string): Driver | undefined;
  until(name: string, signal: AbortSignal): Promise<Driver>;
}

const CALL_TIMEOUT_MS = 120_000;
const MAX_NAME_LENGTH = 63;

/** After any other failure, the driver has given up on the call. */
export function mayStillTakeEffect(error: unknown): boolean {
  const code = codeOf(error);
  return !code || ["Canceled", "DeadlineExceeded", "Unavailable", "ResourceExhausted", "Aborted"].includes(code);
}

export function notRegistered(name: string): string {
  return `driver name ${name} not found in the list of registered CSI drivers`;
}

export function createDrivers(context: Context, tasks: Tasks): Drivers {
  const { grpc, node, onCall, clock, logger } = context;
  /** Oldest first. During an upgrade two can have one name, and the newer is used. */
  const registered = createWatched<readonly Driver[]>([]);
  const inTurn = createTurns();
  const get = (name: string): Driver | undefined => registered.get().findLast((driver) => driver.name === name);

  function callerOf(driver: string, client: Client): Call {
    return (async (method, request, { signal, migrated = false }) => {
      const startedAtMs = clock.monotonicMs();
      let code = "OK";
      try {
        return await client[method](request as never, { signal, timeoutMs: CALL_TIMEOUT_MS });
      } catch (error) {
        code = signal.aborted ? "Canceled" : (codeOf(error) ?? "Unknown");
        throw error;
      } finally {
        onCall?.({
          driver,
          method: Node.method[method].name,
          code,
          migrated,
          durationMs: clock.monotonicMs() - startedAtMs,
        });
      }
    }) as Call;
  }

  async function withdraw(name: string, signal: AbortSignal): Promise<void> {
    const backOff = createBackOff({ initialMs: 500, maxMs: 60_000 });
    for (;;) {
      try {
        return await inTurn("", signal, async () =>
          get(name) ? undefined : announce(context, name, undefined, signal),
        );
      } catch (error) {
        signal.throwIfAborted();
        logger.warn("Cannot take a CSI driver off the CSINode yet", { driver: name, err: messageOf(error) });
      }
      await sleep(clock, backOff.nextMs(), signal);
    }
  }

  return {
    get,
    async until(name, signal) {
      for (;;) {
        const driver = get(name);
        if (driver) return driver;
        await untilWatched(registered, () => get(name) !== undefined, signal);
      }
    },
    async register({ name, endpoint, versions }, signal) {
      if (name.length > MAX_NAME_LENGTH || !isDnsSubdomain(name.toLowerCase()))
        throw new Error("that is not a valid name for a CSI driver");
      if (!versions.some((version) => /^v?1\.\d/.test(version)))
        throw new Error(`only version 1 of CSI is supported, and the driver has ${versions.join(", ") || "none"}`);
      const connection = grpc.dial(endpoint);
      const takeOff = (): void => tasks.spawn((untilStop) => withdraw(name, untilStop));
      try {
        const call = callerOf(name, connection.client(Node));
        const info = await call("nodeGetInfo", {}, { signal });
        if (!info.nodeId) throw new Error("NodeGetInfo gave no node ID");
        const { capabilities } = await call("nodeGetCapabilities", {}, { signal });
        const can: Driver["can"] = (wanted) => capabilities.some(({ type }) => type.value?.type === Capability[wanted]);
        const driver = { name, call, can };
        await untilWatched(node, Boolean, signal);
        // All drivers write to the same two objects.
        await inTurn("", signal, async () => {
          await announce(context, name, info, signal).catch((error: unknown) => {
            // Part of it may have been written.
            takeOff();
            throw error;
          });
          registered.set([...registered.get(), driver]);
        });
        return () => {
          connection.close();
          registered.set(registered.get().filter((other) => other !== driver));
          takeOff();
        };
      } catch (error) {
        connection.close();
        throw error;
      }
    },
  };
}
