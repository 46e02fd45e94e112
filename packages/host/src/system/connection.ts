import { connect, isIP, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { connect as connectTls, type ConnectionOptions } from "node:tls";
import { KubeletError, onAbort } from "@kubelet-ts/base";
import type { ClientTls, Connection, DialAddress } from "../network.ts";

const DONE = { done: true, value: undefined } as const;

/** A stream's own iterator costs more than a whole probe, and destroys a socket that is only half closed. */
function incomingOf(socket: Duplex): AsyncIterableIterator<Uint8Array> {
  let isEnded = socket.readableEnded;
  let wake: (() => void) | undefined;
  const notify = (): void => wake?.();
  socket.on("readable", notify).on("error", notify).on("close", notify);
  socket.on("end", () => {
    isEnded = true;
    notify();
  });
  return {
    async next() {
      for (;;) {
        const value: Buffer | null = socket.read();
        if (value) return { done: false, value };
        if (socket.errored && !isEnded) throw socket.errored;
        if (isEnded || socket.destroyed) return DONE;
        await new Promise<void>((resolve) => (wake = resolve));
      }
    },
    async return() {
      socket.destroy();
      return DONE;
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

export function connectionOf(socket: Duplex): Connection {
  return {
    incoming: incomingOf(socket),
    write: (bytes) =>
      new Promise((resolve, reject) => {
        if (!socket.writable) throw socket.errored ?? new KubeletError("EPIPE", "write EPIPE");
        socket.write(bytes, (error) => (error ? reject(error) : resolve()));
      }),
    end: () => void socket.end(),
    close: () => void socket.destroy(),
  };
}

export function clientTlsOptions({ ca, cert, key, insecure }: ClientTls = {}): ConnectionOptions {
  return { ca, cert, key, rejectUnauthorized: !insecure };
}

/** Loading the system's authorities for a connection that checks nothing would only cost time and memory. */
const TRUST_NOBODY: string[] = [];

function open(address: DialAddress): Socket {
  if ("path" in address) return connect({ path: address.path, allowHalfOpen: true });
  const { host, port, tls } = address;
  const options = { host, port, allowHalfOpen: true, noDelay: true };
  if (!tls) return connect(options);
  const trust = tls.insecure ? { ca: TRUST_NOBODY } : {};
  return connectTls({ ...options, ...clientTlsOptions(tls), ...trust, servername: isIP(host) ? undefined : host });
}

export function dial(address: DialAddress, signal: AbortSignal): Promise<Connection> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const socket = open(address);
    const detach = onAbort(signal, () => socket.destroy(signal.reason));
    socket.on("close", detach).on("error", reject);
    socket.on("tls" in address && address.tls ? "secureConnect" : "connect", () => resolve(connectionOf(socket)));
  });
}
