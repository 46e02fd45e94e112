import assert from "node:assert/strict";
import { untilAborted } from "@kubelet-ts/base";
import type { ContractCase } from "@kubelet-ts/base/testing";
import { chunksOf, decodeText, readAll } from "../bytes.ts";
import type { ClientTls, Connection, HttpHandler, KeyPair, Network, ServerTls } from "../network.ts";

export interface NetworkSubject {
  readonly network: Network;
  /** The caller aborts it after the case, which ends whatever the case left open. */
  readonly signal: AbortSignal;
}

const host = "127.0.0.1";
const UPGRADE = "GET /exec HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: SPDY/3.1\r\n\r\n";

const textOf = async (body: AsyncIterable<Uint8Array>): Promise<string> => decodeText(await readAll(body, 2 ** 24));

async function listen({ network, signal }: NetworkSubject, handler: HttpHandler, tls?: ServerTls): Promise<number> {
  return (await network.serve({ host, port: 0, tls }, handler, signal)).port;
}

function certify({ network }: NetworkSubject, commonName: string): Promise<KeyPair> {
  return network.selfSignedCertificate({ commonName, organizations: ["a", "b"], dnsNames: [], ips: [host] });
}

/** Sends its name, and then what it was sent once the other side has ended. */
function echoAtEnd(): Connection {
  const received: Uint8Array[] = [];
  const ended = new AbortController();
  async function* incoming(): AsyncGenerator<Uint8Array> {
    yield Buffer.from("echo:");
    await untilAborted(ended.signal);
    yield* received;
  }
  const end = (): void => ended.abort();
  return { incoming: incoming(), write: async (bytes) => void received.push(bytes), end, close: end };
}

export const networkContract: readonly ContractCase<NetworkSubject>[] = [
  {
    name: "HTTP is served and asked for on a Unix socket",
    async run({ network, signal }) {
      const other = await network.serve({ host, port: 0 }, async () => ({ status: 500 }), signal);
      // An abstract socket leaves no file, and the port makes its name unique.
      const path = `\0network-contract-${other.port}`;
      await network.serve({ path }, async ({ url }) => ({ status: 200, body: url }), signal);
      const { status, body } = await network.request(
        { url: `http://${host}:${other.port}/a`, socketPath: path },
        signal,
      );
      assert.deepEqual([status, await textOf(body)], [200, "/a"]);
    },
  },
  {
    name: "a request and its response arrive whole",
    async run(subject) {
      const port = await listen(subject, async ({ method, url, headers, body, remoteAddress }) => ({
        status: 201,
        headers: { "X-Reply": "yes", "X-Absent": undefined },
        body: [method, url, headers["x-ask"], await textOf(body), remoteAddress].join(" "),
      }));
      const request = { url: `http://${host}:${port}/a?b=%20`, method: "POST", headers: { "X-Ask": "1" }, body: "é" };
      const { status, headers, body } = await subject.network.request(request, subject.signal);
      assert.deepEqual([status, headers["x-reply"], await textOf(body)], [201, "yes", `POST /a?b=%20 1 é ${host}`]);
    },
  },
  {
    name: "a port is taken while its server runs, and refuses once it has closed",
    async run({ network, signal }) {
      const life = new AbortController();
      const handler: HttpHandler = async () => ({ status: 200 });
      const { port, closed } = await network.serve({ host, port: 0 }, handler, life.signal);
      await assert.rejects(network.serve({ host, port }, handler, signal), { code: "EADDRINUSE" });
      await network.dial({ host, port }, signal);
      life.abort();
      await closed;
      await assert.rejects(network.dial({ host, port }, signal), { code: "ECONNREFUSED" });
      const health = await network.grpcHealth({ host, port, service: "", userAgent: "test" }, signal);
      assert.equal(health.kind === "failed" && health.code, "UNAVAILABLE");
    },
  },
  {
    name: "a handler that throws answers 500, and a body that throws is never taken for whole",
    async run(subject) {
      async function* broken(): AsyncGenerator<Uint8Array> {
        yield Buffer.from("part");
        throw new Error("lost");
      }
      const port = await listen(subject, async ({ url }) => {
        if (url === "/handler") throw new Error("bug");
        return { status: 200, body: broken() };
      });
      const get = (path: string): ReturnType<Network["request"]> =>
        subject.network.request({ url: `http://${host}:${port}${path}` }, subject.signal);
      assert.equal((await get("/handler")).status, 500);
      await assert.rejects(async () => textOf((await get("/body")).body));
    },
  },
  {
    name: "the head of a quiet stream is sent at once, and its handler learns that the client left",
    async run(subject) {
      const left = new AbortController();
      async function* quiet(signal: AbortSignal): AsyncGenerator<Uint8Array> {
        await untilAborted(signal);
        left.abort();
        yield Buffer.from("too late");
      }
      const port = await listen(subject, async ({ signal }) => ({ status: 200, body: quiet(signal) }));
      const client = new AbortController();
      const { body } = await subject.network.request({ url: `http://${host}:${port}/` }, client.signal);
      client.abort(new Error("bored"));
      await assert.rejects(textOf(body), /bored/);
      await untilAborted(left.signal);
    },
  },
  {
    name: "an abort fails a pending read with its reason",
    async run(subject) {
      const port = await listen(subject, async () => ({ status: 200 }));
      const client = new AbortController();
      const connection = await subject.network.dial({ host, port }, client.signal);
      const reading = textOf(connection.incoming);
      client.abort(new Error("too slow"));
      await assert.rejects(reading, /too slow/);
      await assert.rejects(connection.write(Buffer.from("x")));
    },
  },
  {
    name: "a splice carries early bytes and goes on after a half-close, with and without TLS",
    async run(subject) {
      for (const tls of [undefined, await certify(subject, "server")]) {
        const port = await listen(subject, async () => ({ splice: echoAtEnd() }), tls);
        const connection = await subject.network.dial({ host, port, tls: tls && { ca: tls.cert } }, subject.signal);
        const late = "x".repeat(2 ** 20);
        await connection.write(Buffer.from(`${UPGRADE}early`));
        await connection.write(Buffer.from(late));
        connection.end();
        assert.ok((await textOf(connection.incoming)) === `echo:early${late}`);
      }
    },
  },
  {
    name: "an upgrade can be refused with an ordinary response",
    async run(subject) {
      const port = await listen(subject, async ({ wantsUpgrade }) => ({
        status: 403,
        body: chunksOf([Buffer.from(`upgrade=${wantsUpgrade}`)]),
      }));
      const connection = await subject.network.dial({ host, port }, subject.signal);
      await connection.write(Buffer.from(UPGRADE));
      assert.match(await textOf(connection.incoming), /^HTTP\/1.1 403 .*upgrade=true/s);
    },
  },
  {
    name: "only a client certificate from the current authority names the client",
    async run(subject) {
      const { network, signal } = subject;
      const [own, alice, stranger] = await Promise.all([
        certify(subject, "server"),
        certify(subject, "alice"),
        certify(subject, "alice"),
      ]);
      const handler: HttpHandler = async ({ clientCertificate: who }) => ({
        status: 200,
        body: who ? `${who.commonName} ${who.organizations.join()}` : "nobody",
      });
      const server = await network.serve({ host, port: 0, tls: { ...own, clientCa: alice.cert } }, handler, signal);
      const ask = async (tls: ClientTls): Promise<string> =>
        textOf((await network.request({ url: `https://${host}:${server.port}/`, tls }, signal)).body);
      assert.equal(await ask({ ...alice, ca: own.cert }), "alice a,b");
      assert.equal(await ask({ ...stranger, insecure: true }), "nobody");
      assert.equal(await ask({ insecure: true }), "nobody");
      await assert.rejects(ask({}), { code: "DEPTH_ZERO_SELF_SIGNED_CERT" });
      server.setTls(own);
      assert.equal(await ask({ ...alice, insecure: true }), "nobody");
    },
  },
];
