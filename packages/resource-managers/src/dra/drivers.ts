import {
  createBackOff,
  createScope,
  createTasks,
  KubeletError,
  messageOf,
  onAbort,
  sleep,
  type Cancel,
  type Service,
} from "@kubelet-ts/base";
import {
  GrpcError,
  type CallOptions,
  type GrpcClient,
  type GrpcConnection,
  type PluginHandler,
} from "@kubelet-ts/plugins";
import { DRAPlugin } from "@kubelet-ts/plugins/dra";
import { DRAPlugin as BetaPlugin } from "@kubelet-ts/plugins/dra-v1beta1";
import { claimError, type Claim, type PreparedDevice } from "./claim.ts";
import type { ClaimContext } from "./options.ts";

/** The registered DRA drivers. A call throws unless it succeeded for every claim. */
export interface Drivers extends Service {
  readonly register: PluginHandler;
  /** Throws if the driver is not registered. */
  require(driver: string): void;
  /** Gives the devices of each claim. */
  prepare(driver: string, claims: readonly Claim[], signal: AbortSignal): Promise<Map<Claim, PreparedDevice[]>>;
  unprepare(driver: string, claims: readonly Claim[], signal: AbortSignal): Promise<void>;
}

interface Endpoint {
  readonly driver: string;
  readonly service: typeof DRAPlugin | typeof BetaPlugin;
  readonly connection: GrpcConnection;
  /** Set while something listens there. */
  leave?: Cancel;
}

/** The preferred one first. */
const SERVICES = new Map<string, Endpoint["service"]>([
  ["v1.DRAPlugin", DRAPlugin],
  ["v1beta1.DRAPlugin", BetaPlugin],
]);
const CALL_TIMEOUT_MS = 45_000;

/** `onArrival` is called when a driver has come, or has come back. */
export function createDrivers({ grpc, slices, onCall, clock, logger }: ClaimContext, onArrival: () => void): Drivers {
  const endpoints = new Set<Endpoint>();
  const tasks = createTasks();

  /** During an upgrade a driver has two. */
  function endpointOf(driver: string): Endpoint {
    const own = [...endpoints].filter((each) => each.driver === driver);
    const endpoint = own.findLast(({ leave }) => leave) ?? own.at(-1);
    if (!endpoint) throw claimError(`DRA driver ${driver} is not registered`);
    return endpoint;
  }

  /** A driver that is killed leaves its sockets behind. Nothing tells when one listens there again, so that is polled. */
  async function monitor(endpoint: Endpoint, socketPath: string, signal: AbortSignal): Promise<void> {
    const { driver } = endpoint;
    const backOff = createBackOff({ initialMs: 250, maxMs: 10_000 });
    const onUp = (): void => {
      endpoint.leave = slices.spare(driver);
      backOff.reset();
      onArrival();
    };
    for (;;) {
      await grpc.whileUp(socketPath, onUp, signal).finally(() => endpoint.leave?.());
      if (endpoint.leave) logger.warn("Lost the connection to a DRA driver", { driver, socketPath });
      endpoint.leave = undefined;
      await sleep(clock, backOff.nextMs(), signal);
    }
  }

  async function call<Result extends { error: string }>(
    { driver, service }: Endpoint,
    method: string,
    claims: readonly Claim[],
    send: (
      request: { claims: Pick<Claim, "uid" | "name" | "namespace">[] },
      options: CallOptions,
    ) => Promise<{ claims: Record<string, Result> }>,
    signal: AbortSignal,
  ): Promise<(readonly [Claim, Result])[]> {
    const startedAtMs = clock.monotonicMs();
    const report = (outcome: "OK" | GrpcError["code"]): void =>
      onCall({
        driver,
        method: `/${service.typeName}/${method}`,
        outcome,
        durationMs: clock.monotonicMs() - startedAtMs,
      });
    const request = { claims: claims.map(({ uid, name, namespace }) => ({ uid, name, namespace })) };
    const reply = await send(request, { signal, timeoutMs: CALL_TIMEOUT_MS }).catch((error: unknown) => {
      report(error instanceof GrpcError ? error.code : "Canceled");
      throw claimError(`${method} of DRA driver ${driver}: ${messageOf(error)}`);
    });
    report("OK");
    return claims.map((claim) => {
      const result = reply.claims[claim.uid];
      if (result && !result.error) return [claim, result];
      const problem = result?.error ?? "its reply skips the claim";
      throw claimError(`${method} of DRA driver ${driver} failed for ResourceClaim ${claim.name}: ${problem}`);
    });
  }

  /** The two versions differ in their names only. */
  const clientOf = ({ connection, service }: Endpoint): GrpcClient<typeof DRAPlugin> =>
    connection.client(service as typeof DRAPlugin);

  return {
    run: tasks.run,
    require: (driver) => void endpointOf(driver),

    async register({ name: driver, endpoint: socketPath, versions }) {
      const [, service] = [...SERVICES].find(([version]) => versions.includes(version)) ?? [];
      if (!service) {
        const message = `it offers ${JSON.stringify(versions)}, and this kubelet speaks ${[...SERVICES.keys()].join(" and ")}`;
        throw new KubeletError("NOT_REGISTERED", message);
      }
      const endpoint: Endpoint = { driver, service, connection: grpc.dial(socketPath) };
      const life = createScope(new AbortController().signal);
      endpoints.add(endpoint);
      tasks.spawn(async (signal) => {
        const detach = onAbort(signal, life.cancel);
        try {
          await monitor(endpoint, socketPath, life.signal);
        } catch (error) {
          if (!life.signal.aborted) throw error;
        } finally {
          detach();
          endpoint.connection.close();
        }
      });
      return () => {
        endpoints.delete(endpoint);
        life.cancel();
      };
    },

    async prepare(driver, claims, signal) {
      const endpoint = endpointOf(driver);
      const results = await call(
        endpoint,
        "NodePrepareResources",
        claims,
        clientOf(endpoint).nodePrepareResources,
        signal,
      );
      return new Map(
        results.map(([claim, { devices }]) => [
          claim,
          devices.map((each) => ({
            pool: each.poolName,
            name: each.deviceName,
            requests: each.requestNames,
            cdiDevices: each.cdiDeviceIds,
          })),
        ]),
      );
    },

    async unprepare(driver, claims, signal) {
      const endpoint = endpointOf(driver);
      await call(endpoint, "NodeUnprepareResources", claims, clientOf(endpoint).nodeUnprepareResources, signal);
    },
  };
}
