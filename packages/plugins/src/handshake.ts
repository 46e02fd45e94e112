import { KubeletError, messageOf } from "@kubelet-ts/base";
import { Registration } from "./gen/pluginregistration/v1/registration_pb.ts";
import type { Grpc } from "./grpc.ts";

export interface Plugin {
  readonly name: string;
  /** The socket of its own service. */
  readonly endpoint: string;
  readonly versions: readonly string[];
  /** The socket that it registered with. Two can carry one name, as during an upgrade. */
  readonly socketPath: string;
}

/** Called when a plugin's socket goes or is replaced, before any successor registers. Not called when the agent stops. */
export type Deregister = () => void | Promise<void>;

/** Throw to refuse: the plugin is told why, and is tried again later. The signal aborts when the socket goes. */
export type PluginHandler = (plugin: Plugin, signal: AbortSignal) => Promise<Deregister>;

export interface Registered {
  readonly type: string;
  readonly name: string;
  readonly deregister: Deregister;
}

const CALL_TIMEOUT_MS = 10_000;

/** Asks who is behind a socket, offers it to the handler of its type, and tells it the outcome. */
export async function shakeHands(
  grpc: Grpc,
  socketPath: string,
  handlers: ReadonlyMap<string, PluginHandler>,
  signal: AbortSignal,
): Promise<Registered> {
  const connection = grpc.dial(socketPath);
  const plugin = connection.client(Registration);
  const options = { signal, timeoutMs: CALL_TIMEOUT_MS };
  try {
    const { type, name, endpoint, supportedVersions: versions } = await plugin.getInfo({}, options);
    let deregister: Deregister | undefined;
    try {
      const handler = handlers.get(type);
      if (!handler) throw new KubeletError("UNKNOWN_TYPE", "no plugins of that type are used here");
      deregister = await handler({ name, endpoint: endpoint || socketPath, versions, socketPath }, signal);
      await plugin.notifyRegistrationStatus({ pluginRegistered: true }, options);
      return { type, name, deregister };
    } catch (cause) {
      const error = `plugin ${JSON.stringify(name)} of type ${JSON.stringify(type)}: ${messageOf(cause)}`;
      // The refusal is what counts, whether or not the plugin hears of it.
      if (!deregister) await plugin.notifyRegistrationStatus({ error }, options).catch(() => {});
      else if (signal.aborted) return { type, name, deregister };
      else await deregister();
      throw new KubeletError("NOT_REGISTERED", error, { cause });
    }
  } finally {
    connection.close();
  }
}
