import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { connect as connectTcp, isIP, isIPv6, type Socket } from "node:net";
import { unescape } from "node:querystring";
import { connect as connectTls, type ConnectionOptions } from "node:tls";
import { abortable, messageOf } from "@kubelet-ts/base";
import { addressOf, type Address } from "./proxy-choice.ts";

async function askHttpProxy(socket: Socket, { username, password }: URL, { host, port }: Address): Promise<void> {
  const path = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const login = Buffer.from(unescape(`${username}:${password}`)).toString("base64");
  const headers = { host: path, ...(username && { "proxy-authorization": `Basic ${login}` }) };
  // An `import` of node:http would load Node's whole fetch and WebSocket client with it.
  const { request } = process.getBuiltinModule("node:http");
  const asking = request({ method: "CONNECT", path, headers, createConnection: () => socket }).end();
  const [{ statusCode, statusMessage }] = (await once(asking, "connect")) as [IncomingMessage];
  if (statusCode !== 200) throw new Error(`it answered ${statusCode} ${statusMessage}`);
}

async function askSocksProxy(socket: Socket, proxy: URL, destination: Address): Promise<void> {
  const { SocksClient } = await import("socks");
  await SocksClient.createConnection({
    command: "connect",
    destination,
    existing_socket: socket,
    proxy: { ...addressOf(proxy), type: 5, userId: unescape(proxy.username), password: unescape(proxy.password) },
  });
}

/** A connection to `target`, whose name the proxy resolves. As in Go, an `https` proxy is trusted as the target is. */
export async function openTunnel(
  proxy: URL,
  target: Address,
  trust: ConnectionOptions,
  signal: AbortSignal,
): Promise<Socket> {
  const at = addressOf(proxy);
  const isSecure = proxy.protocol === "https:";
  const socket = isSecure
    ? connectTls({ ...at, ...trust, servername: isIP(at.host) ? undefined : at.host })
    : connectTcp(at);
  // Whoever reads from it is told of an error, and between two readers it must not end the process.
  socket.on("error", () => {});
  try {
    await once(socket, isSecure ? "secureConnect" : "connect", { signal });
    const ask = proxy.protocol.startsWith("socks") ? askSocksProxy : askHttpProxy;
    await abortable(ask(socket, proxy, target), signal);
    return socket;
  } catch (error) {
    socket.destroy();
    // The cause is left out, since the SOCKS library's errors hold the password.
    throw new Error(`the proxy ${proxy.host}: ${messageOf(signal.aborted ? signal.reason : error)}`);
  }
}
