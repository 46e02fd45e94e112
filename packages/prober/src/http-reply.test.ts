import fc from "fast-check";
import { expect, test } from "vitest";
import { readReply } from "./http-reply.ts";

const OK = "HTTP/1.1 200 OK\r\n";
const CHUNKED = `${OK}Transfer-Encoding: chunked\r\n\r\n`;

async function* inPieces(text: string, size: number) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function read(text: string, size = Infinity): Promise<string> {
  try {
    const reply = await readReply(inPieces(text, size));
    return `${reply.status} ${await reply.readBody().catch((error) => `body error: ${error.message}`)}`;
  } catch (error) {
    expect(error).toHaveProperty("code", expect.stringMatching(/^(MALFORMED|EOF|EFBIG)$/));
    return `refused: ${(error as Error).message}`;
  }
}

test.each([
  ["HTTP/1.1 200\n\nok", "200 ok"],
  ["HTTP/1.0   200 x\nA: b\n c\nBad Name: 1\n\nbody", "200 body"],
  ["HTTP/9.9 503 x\r\n\r\n", "503 "],
  ["HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 204 x\r\n\r\nextra", "204 "],
  ["HTTP/1.1 101 Switching\r\n\r\n", "101 "],
  ["HTTP/1.0 200 x\r\nTransfer-Encoding: gzip\r\n\r\nraw", "200 raw"],
  [`${OK}Content-Length : 5\r\n\r\nab`, "200 ab"],
  [`${OK}A: é\r\nContent-Length: 2\r\nContent-Length: 2\r\n\r\nabcd`, "200 ab"],
  [`${CHUNKED}2;a=b\r\nab\r\n0\r\nTrailer: x\r\n\r\n`, "200 ab"],
])("like Go, it accepts %j", async (text, expected) => {
  expect(await read(text)).toBe(expected);
});

test.each([
  ["", "refused: EOF"],
  ["hello\n", 'refused: malformed HTTP response "hello"'],
  [`\r\n${OK}\r\n`, 'refused: malformed HTTP response ""'],
  ["HTTP/1.1 2000 OK\r\n\r\n", 'refused: malformed HTTP status code "2000"'],
  ["http/1.1 200 OK\r\n\r\n", 'refused: malformed HTTP version "http/1.1"'],
  [OK, "refused: unexpected EOF"],
  [`${OK}A: b`, "refused: unexpected EOF"],
  [`${OK}nocolon\r\n\r\n`, "refused: malformed MIME header: missing colon"],
  [`${OK} lead: x\r\n\r\n`, "refused: malformed MIME header initial line"],
  [`${OK}A: \x01\r\n\r\n`, "refused: malformed MIME header line"],
  [`${OK}: x\r\n\r\n`, "refused: malformed MIME header line"],
  [`${OK}Content-Length: 1\r\nContent-Length: 2\r\n\r\nab`, "refused: bad Content-Length"],
  [`${OK}Content-Length: \r\n\r\n`, "refused: bad Content-Length"],
  [`${OK}Transfer-Encoding: gzip\r\n\r\n`, 'refused: unsupported transfer encoding: "gzip"'],
  [`${OK}Content-Length: 5\r\n\r\nab`, "200 body error: unexpected EOF"],
  [`${CHUNKED}2\nab\n0\n\n`, "200 body error: invalid chunk length"],
  [`${CHUNKED}2\r\nabX\r\n0\r\n\r\n`, "200 body error: malformed chunked encoding"],
])("like Go, it refuses %j", async (text, expected) => {
  expect(await read(text)).toContain(expected);
});

test("only the start of a body is read, and an endless head is refused", async () => {
  expect(await read(`${OK}Content-Length: 99999\r\n\r\n${"x".repeat(20_000)}`)).toHaveLength(4 + 10_240);
  expect(await read(`${CHUNKED}ffffff\r\n${"x".repeat(20_000)}`)).toHaveLength(4 + 10_240);
  expect(await read(`${OK}A:${" ".repeat(2 ** 21)}\r\n\r\n`, 65_536)).toContain("longer than 1048576 bytes");
});

test("a body reads the same under every framing and line ending, however it is split", async () => {
  const parts = fc.array(fc.string({ unit: "grapheme", minLength: 1 }));
  await fc.assert(
    fc.asyncProperty(
      parts,
      fc.constantFrom("\n", "\r\n"),
      fc.integer({ min: 1, max: 50 }),
      async (pieces, eol, size) => {
        const body = pieces.join("");
        const head = (header: string) => ["HTTP/1.1 200 OK", header, "", ""].join(eol);
        const chunks = [...pieces, ""].map((piece) => `${Buffer.byteLength(piece).toString(16)}\r\n${piece}\r\n`);
        for (const text of [
          head("Server: x") + body,
          `${head(`content-length:${Buffer.byteLength(body)}`)}${body}surplus`,
          head("Transfer-Encoding: Chunked") + chunks.join(""),
        ]) {
          expect(await read(text, size)).toBe(`200 ${body}`);
        }
      },
    ),
  );
});

test("any bytes give a reply or a refusal, the same however they are split", async () => {
  const unit = fc.constantFrom(OK, CHUNKED, "\r\n", "\n", "\r", " ", ":", "0", "2", "é", "\0", "Content-Length:");
  await fc.assert(
    fc.asyncProperty(fc.string({ unit }), async (text) => {
      expect(await read(OK + text, 1)).toBe(await read(OK + text));
    }),
  );
});
