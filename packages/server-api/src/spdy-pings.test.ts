import { createVirtualClock } from "@kubelet-ts/base/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { holdingPings } from "./spdy-pings.ts";

const PING = Buffer.from("800300060000000400000001", "hex");

function dataFrame(payload: Uint8Array) {
  const header = Buffer.from("0000000100000000", "hex");
  header.writeUIntBE(payload.length, 5, 3);
  return Buffer.concat([header, payload]);
}

function setUp() {
  const clock = createVirtualClock();
  const written: Uint8Array[] = [];
  async function* incoming() {
    yield Buffer.from("output");
  }
  const runtime = {
    incoming: incoming(),
    write: async (bytes: Uint8Array) => void written.push(bytes),
    end() {},
    close() {},
  };
  const life = new AbortController();
  return {
    clock,
    life,
    connection: holdingPings(runtime, clock, life.signal),
    atRuntime: () => Buffer.concat(written),
  };
}

test("a ping waits while a client is slow to take its output, and input does not", async () => {
  const { clock, connection, atRuntime } = setUp();
  const output = connection.incoming[Symbol.asyncIterator]();
  await output.next();
  const input = dataFrame(Buffer.from("\x03"));
  await connection.write(Buffer.concat([PING, input]));
  await clock.advance(60_000);
  expect(atRuntime()).toEqual(input);

  await output.next();
  await clock.advance(2000);
  expect(atRuntime()).toEqual(Buffer.concat([input, PING]));
});

test("a held ping goes with its stream", async () => {
  const { clock, life, connection, atRuntime } = setUp();
  await connection.write(PING);
  life.abort();
  await clock.advance(60_000);
  expect(atRuntime()).toHaveLength(0);
});

test("however frames are cut, the others arrive unchanged and a ping never lands inside one", async () => {
  const payloads = fc.array(fc.oneof(fc.uint8Array({ maxLength: 40 }), fc.constant(PING)), { maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(payloads, payloads, fc.integer({ min: 1, max: 50 }), async (before, after, chunkBytes) => {
      const { clock, connection, atRuntime } = setUp();
      const [first, last] = [before.map(dataFrame), after.map(dataFrame)];
      const sent = Buffer.concat([...first, PING, ...last]);
      for (let at = 0; at < sent.length; at += chunkBytes) {
        await connection.write(sent.subarray(at, at + chunkBytes));
        await clock.advance(400);
      }
      await clock.advance(2000);
      const places = [...last, undefined].map((_, index) =>
        Buffer.concat([...first, ...last.toSpliced(index, 0, PING)]),
      );
      expect(places).toContainEqual(atRuntime());
    }),
  );
});
