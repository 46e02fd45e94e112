import fc from "fast-check";
import { expect, test } from "vitest";
import { createAuthorityMask } from "./authority.ts";

const PREFACE = Buffer.from("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");

function frame(type: number, flags: number, ...parts: (string | number[])[]) {
  const payload = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([0, payload.length >> 8, payload.length & 255, type, flags, 0, 0, 0, 1]), payload]);
}

function conversation(short: string, long: string, huffman: number) {
  return Buffer.concat([
    PREFACE,
    frame(4, 0),
    frame(1, 4, [0x3f, 0xe1, 0x1f, 0x83, 0x44, 4], "/a/b", [0x41, huffman | 7], short, [0x40, 2], "te", [3], "a/b"),
    frame(0, 0, [0x41, 3], "a/b"),
    frame(1, 0x2c, [2, 0, 0, 0, 0, 9, 0xbe, 0x01, 0x7f, 73], long, [0, 0]),
  ]);
}

function filtered(bytes: Buffer, cuts: number[]) {
  const mask = createAuthorityMask();
  const edges = [0, ...cuts.toSorted((a, b) => a - b), bytes.length];
  return Buffer.concat(edges.slice(1).map((end, index) => mask(bytes.subarray(edges[index], end))));
}

test("only the authority changes, however the bytes are cut", () => {
  const sent = conversation("/a.sock", "/a".repeat(100), 0x80);
  const wanted = conversation("xxxxxxx", "x".repeat(200), 0);
  fc.assert(fc.property(fc.array(fc.nat(sent.length)), (cuts) => filtered(sent, cuts).equals(wanted)));
});

test("a header block of any bytes passes at its own length", () => {
  fc.assert(
    fc.property(fc.nat(255), fc.array(fc.nat(255), { size: "medium" }), (flags, block) => {
      const sent = Buffer.concat([PREFACE, frame(1, flags, block)]);
      expect(filtered(sent, [])).toHaveLength(sent.length);
    }),
  );
});
