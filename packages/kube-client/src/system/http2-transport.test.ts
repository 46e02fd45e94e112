import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { constants, createSecureServer } from "node:http2";
import { createServer as createHttpsServer } from "node:https";
import { connect, createServer } from "node:net";
import { createNotifier, createScope } from "@kubelet-ts/base";
import { createSeededRandom, createVirtualClock } from "@kubelet-ts/base/testing";
import { systemNetwork } from "@kubelet-ts/host";
import { expect, onTestFinished, test } from "vitest";
import { createHttp2Transport } from "../index.ts";
import { readText } from "../replies.ts";

const { signal } = createScope(new AbortController().signal);
const [serving, alice, bob] = await Promise.all(
  ["api", "alice", "bob"].map((name) =>
    systemNetwork.selfSignedCertificate({ commonName: name, dnsNames: [name], ips: ["127.0.0.1"] }),
  ),
);

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** A server behind a relay that can go silent or be cut. `/watch` never ends, `/hang` never begins, and the rest echoes. */
async function setUp({ maxConcurrentStreams = 100, path = "", ...options } = {}) {
  const clock = createVirtualClock();
  const state = {
    credentials: () => ({ ca: serving.cert, ...alice }),
    reads: 0,
    refusals: 0,
    sessions: [],
    streams: [],
    sockets: [],
  };
  const server = createSecureServer({
    ...serving,
    requestCert: true,
    rejectUnauthorized: false,
    settings: { maxConcurrentStreams },
  });
  server.on("session", (session) => state.sessions.push(session));
  server.on("stream", (stream, headers) => {
    state.streams.push(stream.on("error", () => {}));
    if (state.refusals-- > 0) return stream.close(constants.NGHTTP2_REFUSED_STREAM);
    if (headers[":path"] === "/hang") return;
    stream.respond({ ":status": headers[":path"] === "/401" ? 401 : 200, "retry-after": "3" });
    if (headers[":path"] === "/watch") return;
    const client = stream.session.socket.getPeerCertificate().subject?.CN;
    void readText(stream.iterator({ destroyOnReturn: false }), 1e7).then((body) =>
      stream.end(JSON.stringify({ ...headers, client, body })),
    );
  });
  const serverPort = await listen(server);
  const relay = createServer((near) => {
    const far = connect(serverPort, "127.0.0.1");
    state.sockets.push(...[near, far].map((socket) => socket.on("error", () => {})));
    if (!state.isSilent) near.pipe(far).pipe(near);
  });
  const transport = createHttp2Transport({
    server: `https://127.0.0.1:${await listen(relay)}${path}`,
    credentials: async () => (state.reads++, state.credentials()),
    clock,
    random: createSeededRandom(1),
    environment: {},
    ...options,
  });
  const cut = () => state.sockets.splice(0).forEach((socket) => socket.destroy());
  onTestFinished(() => (transport.close(), cut()));
  const send = (to, own = signal) => transport.send({ method: "GET", path: to }, own);
  const outcome = (response) => readText(response.body, 1e7).catch((error) => error);
  return {
    clock,
    state,
    server,
    relay,
    transport,
    cut,
    send,
    outcome,
    echo: async (request = { method: "GET", path: "/" }) =>
      JSON.parse(await outcome(await transport.send(request, signal))),
  };
}

test("a request carries its body, credentials and user agent, under the server's path", async () => {
  const { state, echo } = await setUp({ path: "/cluster/" });
  state.credentials = () => ({ ca: serving.cert, ...alice, token: "t" });
  const text = "é".repeat(500_000);
  expect(await echo({ method: "PATCH", path: "/api?a=1", body: { type: "text/x", text } })).toMatchObject({
    ":method": "PATCH",
    ":path": "/cluster/api?a=1",
    "content-type": "text/x",
    "user-agent": expect.stringMatching(/^kubelet\//),
    authorization: "Bearer t",
    client: "alice",
    body: text,
  });
});

test("watches and calls share one connection", async () => {
  const { state, send, echo } = await setUp();
  const [watch] = await Promise.all([send("/watch"), send("/watch"), echo(), echo()]);
  expect([state.sessions.length, state.reads, watch.retryAfter]).toEqual([1, 1, "3"]);
});

test("watches that fill a connection do not starve a call", async () => {
  const { state, send, echo } = await setUp({ maxConcurrentStreams: 4 });
  await Promise.all(Array.from({ length: 12 }, () => send("/watch")));
  for (let call = 0; call < 5; call++) expect((await echo()).client).toBe("alice");
  expect(state.sessions).toHaveLength(4);
});

test("cancelling a request frees its stream, before its reply or during it", async () => {
  const { state, server, send, outcome, echo } = await setUp({ maxConcurrentStreams: 2 });
  const controller = new AbortController();
  const watch = outcome(await send("/watch", controller.signal));
  const hung = send("/hang", controller.signal).catch((error) => error);
  await once(server, "stream");
  controller.abort("enough");
  expect(await Promise.all([watch, hung])).toEqual(["enough", "enough"]);
  await expect.poll(() => state.streams.every(({ closed }) => closed)).toBe(true);
  await Promise.all([echo(), echo()]);
  expect(state.sessions).toHaveLength(1);
});

test("a connection that answers pings is kept, and one that goes silent is dropped within 20 s", async () => {
  const { clock, state, send, outcome, echo } = await setUp();
  const watch = outcome(await send("/watch"));
  for (let round = 0; round < 3; round++) {
    await Promise.all([once(state.sessions[0], "ping"), clock.advance(10_000)]);
    await echo();
  }
  for (const socket of state.sockets) socket.unpipe();
  await clock.advance(20_000);
  expect((await watch).message).toBe("no answer to a ping within 10s");
  await echo();
  expect(state.sessions).toHaveLength(2);
});

test("a reply that is cut short fails, and the next request connects again", async () => {
  const { state, cut, send, outcome, echo } = await setUp();
  const watch = outcome(await send("/watch"));
  cut();
  expect(await watch).toBeInstanceOf(Error);
  await echo();
  expect(state.reads).toBe(2);
});

test("after GOAWAY new requests take a new connection, and a watch is moved off the old one", async () => {
  const { clock, state, send, outcome, echo } = await setUp();
  const watch = outcome(await send("/watch"));
  state.sessions[0].goaway();
  await echo();
  expect(state.sessions).toHaveLength(2);
  await clock.advance(30_000);
  expect((await watch).message).toBe("the connection was replaced");
});

test("a request that the server turned away unread is sent again, but not for ever", async () => {
  const { state, send, echo } = await setUp();
  state.refusals = 2;
  expect((await echo()).client).toBe("alice");
  state.refusals = 3;
  await expect(send("/")).rejects.toThrow("turned away");
});

test("after a 401 the credentials are read again, and a new certificate gets a new connection", async () => {
  const { state, send, outcome, echo } = await setUp();
  await outcome(await send("/401"));
  state.credentials = () => ({ ca: serving.cert, ...bob });
  expect((await echo()).client).toBe("bob");
});

test("credentials are read again after a minute, and the old ones serve if that fails", async () => {
  const { clock, state, echo } = await setUp();
  await echo();
  state.credentials = () => Promise.reject(new Error("half written"));
  for (let round = 0; round < 6; round++) {
    await Promise.all([once(state.sessions[0], "ping"), clock.advance(10_000)]);
    expect((await echo()).client).toBe("alice");
  }
  expect([state.reads, state.sessions.length]).toEqual([2, 1]);
});

test("callers share one attempt to connect, which times out, and the next attempt waits", async () => {
  const { clock, state, relay, send } = await setUp();
  state.isSilent = true;
  const attempts = Promise.allSettled([send("/"), send("/")]);
  await once(relay, "connection");
  await clock.advance(10_000);
  for (const { reason } of await attempts) expect(reason.message).toMatch(/^https:\/\/127.*timed out after 10s$/);
  state.isSilent = false;
  const next = send("/");
  await clock.advance(49);
  expect(state.reads).toBe(1);
  await clock.advance(26);
  expect((await next).status).toBe(200);
});

test("the server's certificate must come from the authority and bear the name, unless told otherwise", async () => {
  const strangers = { credentials: async () => ({ ca: bob.cert }) };
  await expect((await setUp(strangers)).send("/")).rejects.toThrow("self-signed certificate");
  await expect((await setUp({ serverName: "other" })).send("/")).rejects.toThrow("does not match");
  expect((await (await setUp({ serverName: "api" })).send("/")).status).toBe(200);
  expect((await (await setUp({ ...strangers, insecure: true })).send("/")).status).toBe(200);
});

test("a plain HTTP address is refused before anything is sent", () => {
  expect(() => createHttp2Transport({ server: "http://127.0.0.1:1", credentials: async () => ({}) })).toThrow(
    "only over TLS",
  );
});

test("closing ends what runs, refuses what follows and leaves no timer", async () => {
  const { clock, transport, send, outcome } = await setUp();
  const watch = outcome(await send("/watch"));
  transport.close();
  expect((await watch).message).toBe("the transport was closed");
  await expect(send("/")).rejects.toThrow("the transport was closed");
  await expect.poll(() => clock.pendingTimers()).toBe(0);
});

test("new credentials are used from the next request on, while a watch goes on over the old connection", async () => {
  const news = createNotifier();
  const { state, send, echo } = await setUp({ onNewCredentials: news.subscribe });
  await send("/watch");
  state.credentials = () => ({ ca: serving.cert, ...bob });
  news.notify();
  expect((await echo()).client).toBe("bob");
  expect(state.streams[0].closed).toBe(false);
});

/** Joins a proxy's client to the loopback port that it asked for, whatever the host. */
function splice(near, port, greeting) {
  const far = connect(port, "127.0.0.1");
  for (const socket of [near, far]) onTestFinished(() => void socket.on("error", () => {}).destroy());
  near.write(greeting);
  near.pipe(far).pipe(near);
}

async function behindProxy(proxy) {
  const { relay } = await setUp();
  const server = `https://api:${relay.address().port}`;
  return setUp({ server, environment: { HTTPS_PROXY: proxy } });
}

test.for(["http", "https"])("an %s proxy is given the server's name and the password", async (scheme) => {
  const asked = [];
  const proxy = (scheme === "http" ? createHttpServer() : createHttpsServer(serving)).on(
    "connect",
    ({ url, headers }, socket) => {
      asked.push(url, atob(headers["proxy-authorization"].slice(6)));
      splice(socket, new URL(`https://${url}`).port, "HTTP/1.1 200 OK\r\n\r\n");
    },
  );
  const { echo } = await behindProxy(`${scheme}://me:p%40ss@127.0.0.1:${await listen(proxy)}`);
  expect((await echo()).client).toBe("alice");
  expect(asked).toEqual([expect.stringMatching(/^api:\d+$/), "me:p@ss"]);
});

test("a SOCKS proxy is given the server's name", async () => {
  const asked = [];
  const proxy = createServer((socket) =>
    socket.once("data", () => {
      socket.write(Uint8Array.of(5, 0));
      socket.once("data", (request) => {
        asked.push(request.subarray(5, -2).toString());
        splice(socket, request.readUInt16BE(request.length - 2), Uint8Array.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
      });
    }),
  );
  const { echo } = await behindProxy(`socks5://127.0.0.1:${await listen(proxy)}`);
  expect([(await echo()).client, asked]).toEqual(["alice", ["api"]]);
});

test("a proxy's refusal is told, and its password is not", async () => {
  const proxy = createHttpServer().on("connect", (_, socket) => socket.end("HTTP/1.1 407 Who Is It\r\n\r\n"));
  const { echo } = await behindProxy(`http://me:hush@127.0.0.1:${await listen(proxy)}`);
  await expect(echo()).rejects.toThrow(/\d: the proxy 127.0.0.1:\d+: it answered 407 Who Is It$/);
});
