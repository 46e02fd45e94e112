import { onAbort, type Cancel, type Clock } from "@kubelet-ts/base";
import type { Connection } from "@kubelet-ts/host";

/** Every SPDY frame starts with eight bytes, of which the last three give the length of the rest. */
const HEADER_BYTES = 8;
const PING_HEADER = Buffer.from("8003000600000004", "hex");
const PING_BYTES = 12;
const QUIET_MS = 1000;

/** Takes the pings out of a stream of frames, however it is cut into chunks. */
function createPingSieve(onPing: (ping: Buffer) => void): {
  sift(chunk: Uint8Array): Buffer;
  isInPayload(): boolean;
} {
  let unfinished = Buffer.alloc(0);
  let payloadLeft = 0;
  return {
    sift(chunk) {
      const passed: Buffer[] = [];
      let rest = Buffer.concat([unfinished, chunk]);
      while (rest.length >= (payloadLeft > 0 ? 1 : HEADER_BYTES)) {
        if (payloadLeft === 0 && PING_HEADER.equals(rest.subarray(0, HEADER_BYTES))) {
          if (rest.length < PING_BYTES) break;
          onPing(rest.subarray(0, PING_BYTES));
          rest = rest.subarray(PING_BYTES);
          continue;
        }
        payloadLeft ||= HEADER_BYTES + rest.readUIntBE(5, 3);
        const piece = rest.subarray(0, payloadLeft);
        passed.push(piece);
        payloadLeft -= piece.length;
        rest = rest.subarray(piece.length);
      }
      unfinished = rest;
      return Buffer.concat(passed);
    },
    isInPayload: () => payloadLeft > 0,
  };
}

/**
 * A runtime closes its socket as soon as it has written a command's last output, megabytes of which may still be in
 * its send buffer. A byte that reaches it then makes the kernel discard them, and the client takes the shortened
 * output for a success. Clients ping every five seconds, so a ping is held back until no output is on its way.
 */
export function holdingPings(runtime: Connection, clock: Clock, signal: AbortSignal): Connection {
  let outputMayBeWaiting = false;
  let isDelivering = false;
  let cancelHeld: Cancel | undefined;
  onAbort(signal, () => cancelHeld?.());

  /** A client awaits the answer before it pings again, so one ping is all there is to hold. */
  function hold(ping: Buffer): void {
    cancelHeld?.();
    outputMayBeWaiting = isDelivering;
    cancelHeld = clock.after(QUIET_MS, () => {
      if (outputMayBeWaiting || sieve.isInPayload()) hold(ping);
      // Whoever reads the connection learns that it is broken.
      else runtime.write(ping).catch(() => {});
    });
  }
  const sieve = createPingSieve(hold);

  async function* incoming(): AsyncGenerator<Uint8Array> {
    for await (const chunk of runtime.incoming) {
      outputMayBeWaiting = isDelivering = true;
      yield chunk;
      isDelivering = false;
    }
  }

  return {
    incoming: incoming(),
    async write(chunk) {
      const frames = sieve.sift(chunk);
      if (frames.length > 0) await runtime.write(frames);
    },
    end() {
      cancelHeld?.();
      runtime.end();
    },
    close: () => runtime.close(),
  };
}
