import { KubeletError } from "@kubelet-ts/base";
import type { Network } from "@kubelet-ts/host";
import { GrpcError, type CallOptions, type Grpc } from "@kubelet-ts/plugins";
import type { World } from "../world/world.ts";
import { wrapCalls, type Gate } from "./gate.ts";

/** Plugins give up on a call long before the agent's two minutes are over. */
const PLUGIN_HANG_MS = 20_000;
const CONNECT_HANG_MS = 130_000;

const pluginError = (kind: string): Error =>
  kind === "timeout"
    ? new GrpcError("DeadlineExceeded", "injected timeout")
    : new GrpcError("Unavailable", "injected failure");

/** `sockets` collects the paths that the agent listens on, which its death must leave behind. */
export function faultyGrpc({ grpc }: World, gate: Gate, sockets: Set<string>): Grpc {
  return {
    ...grpc,
    async listen(socketPath, load) {
      if (gate.isDead()) throw new Error("the agent is dead");
      sockets.add(socketPath);
      return grpc.listen(socketPath, load);
    },
    dial(socketPath) {
      const connection = grpc.dial(socketPath);
      return {
        close: () => connection.close(),
        client: (service) =>
          wrapCalls(connection.client(service), (name, call) => {
            if (service.method[name]?.methodKind !== "unary") return call;
            return (request: { targetPath?: string; volumeId?: string }, options?: CallOptions) =>
              gate.pass({
                port: "plugin",
                label: `${name} ${request.targetPath ?? request.volumeId ?? ""}`,
                changes: !/get|notify/i.test(name),
                signal: options?.signal,
                hangMs: Math.min(options?.timeoutMs ?? Infinity, PLUGIN_HANG_MS),
                errorOf: pluginError,
                act: () => call(request, options),
              });
          }),
      };
    },
  };
}

export function faultyNetwork({ network }: World, gate: Gate): Network {
  return {
    ...network,
    dial: (address, signal) =>
      gate.pass({
        port: "network",
        label: `dial ${JSON.stringify(address)}`,
        changes: true,
        signal,
        hangMs: CONNECT_HANG_MS,
        errorOf: (kind) => new KubeletError(kind === "timeout" ? "ETIMEDOUT" : "ECONNREFUSED", "injected failure"),
        act: () => network.dial(address, signal),
        discard: (connection) => connection.close(),
      }),
  };
}
