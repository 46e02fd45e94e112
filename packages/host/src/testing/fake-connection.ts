import { KubeletError } from "@kubelet-ts/base";
import type { Connection } from "../network.ts";

/** One direction of a connection. */
interface Pipe {
  readonly chunks: Uint8Array[];
  ended: boolean;
  failure?: { readonly error: unknown };
  wake?: () => void;
}

export interface FakeConnection extends Connection {
  /** Closes it, and makes a pending read throw. */
  fail(error: unknown): void;
  /** Closes it so that the peer's read throws `ECONNRESET`. */
  reset(): void;
}

function finish(pipe: Pipe, failure?: Pipe["failure"]): void {
  pipe.ended = true;
  pipe.failure ??= failure;
  pipe.wake?.();
}

function endpoint(input: Pipe, output: Pipe, onClose: () => void): FakeConnection {
  function close(): void {
    input.chunks.length = 0;
    finish(input);
    finish(output);
    onClose();
  }

  async function* read(): AsyncGenerator<Uint8Array> {
    let isDrained = false;
    try {
      while (!isDrained) {
        const chunk = input.chunks.shift();
        if (chunk) yield chunk;
        else if (input.failure) throw input.failure.error;
        else if (input.ended) isDrained = true;
        else await new Promise<void>((resolve) => (input.wake = resolve));
      }
    } finally {
      if (!isDrained) close();
    }
  }

  return {
    incoming: read(),
    close,
    end: () => finish(output),
    async write(bytes) {
      if (output.ended) throw new KubeletError("EPIPE", "write EPIPE");
      if (bytes.length > 0) output.chunks.push(Buffer.from(bytes));
      output.wake?.();
    },
    fail(error) {
      finish(input, { error });
      close();
    },
    reset() {
      finish(output, { error: new KubeletError("ECONNRESET", "read ECONNRESET") });
      close();
    },
  };
}

/** The two ends of a connection in memory. `onClose` is told when the first is closed. */
export function createConnectionPair(onClose: () => void = () => {}): [FakeConnection, FakeConnection] {
  const there: Pipe = { chunks: [], ended: false };
  const back: Pipe = { chunks: [], ended: false };
  return [endpoint(back, there, onClose), endpoint(there, back, () => {})];
}
