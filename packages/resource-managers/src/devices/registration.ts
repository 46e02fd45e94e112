import { posix } from "node:path";
import { codeOf, KubeletError, messageOf, sleep, type Cancel } from "@kubelet-ts/base";
import { isExtendedResource, isQualifiedName } from "@kubelet-ts/kube-model";
import { implement, type GrpcConnection, type GrpcService, type Plugin, type PluginHandler } from "@kubelet-ts/plugins";
import { DevicePlugin, Registration, type DevicePluginOptions } from "@kubelet-ts/plugins/device-plugin";
import type { Inventory } from "./inventory.ts";
import { PLUGIN_FOLDER } from "./names.ts";
import type { DeviceContext } from "./options.ts";

/** The two ways in which a device plugin can register. */
export interface Doors {
  /** For `kubelet.sock`. */
  readonly registration: GrpcService;
  /** For `plugins_registry`. */
  readonly register: PluginHandler;
}

const VERSION = "v1beta1";
const CONNECT_TIMEOUT_MS = 10_000;
const CONNECT_RETRY_MS = 250;

const refusal = (message: string): Error => new KubeletError("NOT_REGISTERED", message);

export function createDoors({ grpc, clock, logger, onRegistration }: DeviceContext, inventory: Inventory): Doors {
  /** Some plugins register a moment before they listen, and nothing tells when they do. */
  async function optionsOf(connection: GrpcConnection, signal: AbortSignal): Promise<DevicePluginOptions> {
    const untilMs = clock.monotonicMs() + CONNECT_TIMEOUT_MS;
    for (;;) {
      try {
        return await connection
          .client(DevicePlugin)
          .getDevicePluginOptions({}, { signal, timeoutMs: CONNECT_TIMEOUT_MS });
      } catch (error) {
        if (codeOf(error) !== "Unavailable" || clock.monotonicMs() >= untilMs) throw error;
        await sleep(clock, CONNECT_RETRY_MS, signal);
      }
    }
  }

  async function register(plugin: Omit<Plugin, "socketPath">, signal: AbortSignal): Promise<Cancel> {
    const { name: resource, endpoint, versions } = plugin;
    onRegistration({ resource });
    if (!versions.includes(VERSION)) {
      throw refusal(`API version ${JSON.stringify(versions.join())} is not supported: this kubelet speaks ${VERSION}`);
    }
    if (!isExtendedResource(resource) || !isQualifiedName(`requests.${resource}`)) {
      throw refusal(`the ResourceName ${JSON.stringify(resource)} is invalid`);
    }
    const connection = grpc.dial(endpoint);
    try {
      return inventory.attach(resource, connection, await optionsOf(connection, signal));
    } catch (error) {
      connection.close();
      throw refusal(`the device plugin does not answer on ${endpoint}: ${messageOf(error)}`);
    }
  }

  return {
    register,
    registration: implement(Registration, {
      async register({ resourceName: name, endpoint, version }, signal) {
        try {
          await register({ name, endpoint: posix.join(PLUGIN_FOLDER, endpoint), versions: [version] }, signal);
          return {};
        } catch (error) {
          logger.error("Refused a device plugin", error, { resource: name });
          throw error;
        }
      },
    }),
  };
}
