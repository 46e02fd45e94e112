import {
  createBackOff,
  createScope,
  createTasks,
  silentLogger,
  sleep,
  systemClock,
  untilAborted,
  type Clock,
  type Logger,
  type Scope,
  type Service,
} from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";
import type { Grpc } from "./grpc.ts";
import { shakeHands, type PluginHandler, type Registered } from "./handshake.ts";
import { watchSockets, type Sockets } from "./socket-watch.ts";
import { systemGrpc } from "./system/grpc.ts";

export interface PluginRegistryOptions {
  /** A kubelet's is `plugins_registry` in its root folder. It is made if it is missing. */
  folder: string;
  grpc?: Grpc;
  host?: Host;
  clock?: Clock;
  logger?: Logger;
}

export interface PluginRegistry extends Service {
  /** Says who takes the plugins of a type, such as `CSIPlugin`. */
  handle(type: string, handler: PluginHandler): void;
  /** Every socket in the folder. */
  sockets(): { socketPath: string; isRegistered: boolean }[];
}

interface Follower {
  /** Undefined once the socket has gone. */
  identity: string | undefined;
  /** Cancelled when the socket goes or is replaced. */
  scope?: Scope;
  isRegistered: boolean;
}

export function createPluginRegistry(options: PluginRegistryOptions): PluginRegistry {
  const { folder, grpc = systemGrpc, host = systemHost, clock = systemClock, logger = silentLogger } = options;
  const handlers = new Map<string, PluginHandler>();
  const followers = new Map<string, Follower>();
  const tasks = createTasks();

  async function register(socketPath: string, signal: AbortSignal): Promise<Registered | undefined> {
    // A socket shows a moment before its server listens, so the first retry is quick.
    const backOff = createBackOff({ initialMs: 100, maxMs: 120_000 });
    while (!signal.aborted) {
      try {
        return await shakeHands(grpc, socketPath, handlers, signal);
      } catch (error) {
        if (signal.aborted) break;
        const retryMs = backOff.nextMs();
        logger.error("Cannot register a plugin", error, { socketPath, retryMs });
        await sleep(clock, retryMs, signal).catch(() => {});
      }
    }
    return undefined;
  }

  /** One loop for each path, so a plugin has left before its successor comes. */
  async function follow(socketPath: string, follower: Follower, signal: AbortSignal): Promise<void> {
    while (follower.identity !== undefined) {
      follower.scope = createScope(signal);
      const plugin = await register(socketPath, follower.scope.signal);
      signal.throwIfAborted();
      if (!plugin) continue;
      const fields = { type: plugin.type, name: plugin.name, socketPath };
      logger.info("Registered a plugin", fields);
      follower.isRegistered = true;
      await untilAborted(follower.scope.signal);
      signal.throwIfAborted();
      follower.isRegistered = false;
      logger.info("A plugin has gone", fields);
      try {
        await plugin.deregister();
      } catch (error) {
        logger.error("Cannot clear up after a plugin", error, fields);
      }
    }
    followers.delete(socketPath);
  }

  function onScan(sockets: Sockets): void {
    for (const [socketPath, follower] of followers) {
      if (follower.identity === sockets.get(socketPath)) continue;
      follower.identity = sockets.get(socketPath);
      follower.scope?.cancel();
    }
    for (const [socketPath, identity] of sockets) {
      if (followers.has(socketPath)) continue;
      const follower = { identity, isRegistered: false };
      followers.set(socketPath, follower);
      tasks.spawn((signal) => follow(socketPath, follower, signal));
    }
  }

  tasks.spawn((signal) => watchSockets(folder, { files: host.files, clock, logger }, onScan, signal));

  return {
    run: tasks.run,
    handle: (type, handler) => void handlers.set(type, handler),
    sockets: () =>
      [...followers]
        .filter(([, { identity }]) => identity !== undefined)
        .map(([socketPath, { isRegistered }]) => ({ socketPath, isRegistered })),
  };
}
