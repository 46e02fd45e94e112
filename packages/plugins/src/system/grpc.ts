import { once } from "node:events";
import { rm } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { systemClock } from "@kubelet-ts/base";
import { bindConnection } from "../connection.ts";
import type { Grpc } from "../grpc.ts";
import type { Channel } from "./client.ts";

/** Until a call is made or someone connects, it costs a plain listener and no library. */
export const systemGrpc: Grpc = {
  dial(socketPath) {
    let channel: Channel | undefined;
    return bindConnection(
      async function* (method, request, timeoutMs, signal) {
        const { createChannel } = await import("./client.ts");
        signal.throwIfAborted();
        channel ??= createChannel(socketPath);
        yield* channel.exchange(method, request, timeoutMs, signal);
      },
      systemClock,
      () => channel?.close(),
    );
  },

  async listen(socketPath, load) {
    const sockets = new Set<Socket>();
    let serving: Promise<(socket: Socket) => void> | undefined;
    const server = createServer({ pauseOnConnect: true }, (socket) => {
      sockets.add(socket);
      socket.on("error", () => {}).on("close", () => sockets.delete(socket));
      serving ??= Promise.all([import("./server.ts"), load()]).then(([{ serve }, services]) => serve(services));
      serving
        .then((accept) => accept(socket))
        .catch(() => {
          serving = undefined;
          socket.destroy();
        });
    });
    await rm(socketPath, { force: true });
    await once(server.listen(socketPath), "listening");
    // A failed accept, for want of descriptors say, leaves the listener as it was.
    server.on("error", () => {});
    return {
      close: () =>
        new Promise((resolve) => {
          server.close(() => resolve());
          for (const socket of sockets) socket.destroy();
        }),
    };
  },

  whileUp: async (socketPath, onUp, signal) => (await import("./client.ts")).whileUp(socketPath, onUp, signal),
};
