import { once } from "node:events";
import { connect, getCiphers } from "node:tls";
import { Server, ServerCredentials, status } from "@grpc/grpc-js";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { decodeText, readAll } from "../bytes.ts";
import { networkContract } from "../testing/index.ts";
import { systemNetwork as network } from "./network.ts";
import { opensslCipherName } from "./server-tls.ts";

const host = "127.0.0.1";
const ok = async () => ({ status: 200 });
let life: AbortController;

beforeEach(() => {
  life = new AbortController();
});
afterEach(() => life.abort());

for (const rule of networkContract) test(rule.name, () => rule.run({ network, signal: life.signal }));

test.each([
  "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
  "TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA",
  "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305",
  "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
  "TLS_RSA_WITH_AES_128_CBC_SHA256",
  "TLS_RSA_WITH_AES_256_GCM_SHA384",
])("OpenSSL knows %s", (name) => {
  expect(getCiphers()).toContain(opensslCipherName(name).toLowerCase());
});

test("a server keeps to its versions and cipher suites", async () => {
  const pair = await network.selfSignedCertificate({ commonName: "node@1", dnsNames: ["node"], ips: [host, "::1"] });
  const ciphers = ["TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384"];
  const server = await network.serve({ host, port: 0, tls: { ...pair, ciphers } }, ok, life.signal);
  async function agreed(maxVersion: "TLSv1.2" | "TLSv1.3") {
    const socket = connect({ host, port: server.port, ca: pair.cert, servername: "node", maxVersion });
    onTestFinished(() => void socket.destroy());
    await once(socket, "secureConnect");
    return socket.getCipher();
  }
  expect((await agreed("TLSv1.2")).standardName).toBe(ciphers[0]);
  expect((await agreed("TLSv1.3")).version).toBe("TLSv1.3");
  server.setTls({ ...pair, minVersion: "TLSv1.3" });
  await expect(agreed("TLSv1.2")).rejects.toThrow("protocol version");
  expect(() => server.setTls({ ...pair, clientCa: pair.key })).toThrow("no PEM certificate");
});

test("a head that is too large or too slow is refused", async () => {
  const limits = { maxHeaderBytes: 2048, headersTimeoutMs: 200 };
  const { port } = await network.serve({ host, port: 0, limits }, ok, life.signal);
  async function answerTo(text: string) {
    const connection = await network.dial({ host, port }, life.signal);
    await connection.write(Buffer.from(text));
    return decodeText(await readAll(connection.incoming, 1000));
  }
  expect(await answerTo(`GET / HTTP/1.1\r\nX: ${"x".repeat(3000)}`)).toContain(" 431 ");
  expect(await answerTo("GET / HTTP/1.1\r\n")).toContain(" 408 ");
});

test("a client that leaves ends every answer that it has pipelined, and one that piles them up is cut off", async () => {
  const answers = { begun: 0, ended: 0 };
  async function* endless() {
    answers.begun += 1;
    try {
      for (;;) yield new Uint8Array(65_536);
    } finally {
      answers.ended += 1;
    }
  }
  const { port } = await network.serve({ host, port: 0 }, async () => ({ status: 200, body: endless() }), life.signal);
  const request = "GET / HTTP/1.1\r\nHost: a\r\n\r\n";
  const leaving = await network.dial({ host, port }, life.signal);
  await leaving.write(Buffer.from(request.repeat(2)));
  await expect.poll(() => answers.begun).toBe(2);
  leaving.close();
  await expect.poll(() => answers.ended).toBe(2);

  const piling = await network.dial({ host, port }, life.signal);
  await piling.write(Buffer.from(request.repeat(100)));
  await expect.poll(() => answers).toEqual({ begun: 4, ended: 4 });
});

test("a client certificate that expires on an open connection stops counting", async () => {
  const pair = await network.selfSignedCertificate({ commonName: "admin", dnsNames: [], ips: [host] });
  const { port } = await network.serve(
    { host, port: 0, tls: { ...pair, clientCa: pair.cert } },
    async ({ clientCertificate }) => ({ status: clientCertificate ? 200 : 401 }),
    life.signal,
  );
  const connection = await network.dial({ host, port, tls: { ...pair, insecure: true } }, life.signal);
  async function ask() {
    await connection.write(Buffer.from("GET / HTTP/1.1\r\nHost: a\r\n\r\n"));
    return decodeText((await connection.incoming[Symbol.asyncIterator]().next()).value);
  }
  expect(await ask()).toContain(" 200 ");
  vi.setSystemTime(Date.now() + 400 * 24 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  expect(await ask()).toContain(" 401 ");
});

test("a health check gives the server's status for the named service, or its error", async () => {
  const server = new Server();
  onTestFinished(() => server.forceShutdown());
  const same = (bytes: Buffer) => bytes;
  const replies: Record<string, Buffer> = { "": Buffer.of(8, 1), db: Buffer.of(8, 2), blank: Buffer.of() };
  const check = ({ request }: { request: Buffer }, answer: (error: unknown, reply?: Buffer) => void) => {
    const reply = replies[request.subarray(2).toString()];
    answer(reply ? null : { code: status.NOT_FOUND, details: "unknown service" }, reply);
  };
  server.register("/grpc.health.v1.Health/Check", check, same, same, "unary");
  const port = await new Promise<number>((resolve) =>
    server.bindAsync(`${host}:0`, ServerCredentials.createInsecure(), (_, bound) => resolve(bound)),
  );
  const ask = (service: string) => network.grpcHealth({ host, port, service, userAgent: "test" }, life.signal);
  expect(await Promise.all(["", "db", "blank", "other"].map(ask))).toEqual([
    { kind: "answered", status: "SERVING" },
    { kind: "answered", status: "NOT_SERVING" },
    { kind: "answered", status: "UNKNOWN" },
    { kind: "failed", code: "NOT_FOUND", detail: "unknown service" },
  ]);
});
