import { KubeletError } from "@kubelet-ts/base";

/** Reads a connection by lines and by counts. Bytes are held as Latin-1 text, one character each. */
export interface ReplyReader {
  /** With its line ending, which the last line of the stream may lack. Empty at the end. */
  line(): Promise<string>;
  /** Fewer bytes only at the end. */
  take(count: number): Promise<string>;
}

export function createReplyReader(incoming: AsyncIterable<Uint8Array>, maxBytes: number): ReplyReader {
  const chunks = incoming[Symbol.asyncIterator]();
  let unread = "";
  let received = 0;

  async function refill(): Promise<boolean> {
    if (received >= maxBytes) throw new KubeletError("EFBIG", `the reply is longer than ${maxBytes} bytes`);
    const { done, value } = await chunks.next();
    if (done) return false;
    received += value.length;
    unread = Buffer.from(value.buffer, value.byteOffset, value.length).toString("latin1");
    return true;
  }

  function consume(count: number): string {
    const part = unread.slice(0, count);
    unread = unread.slice(part.length);
    return part;
  }

  return {
    async line() {
      let line = "";
      while (unread !== "" || (await refill())) {
        const end = unread.indexOf("\n");
        if (end >= 0) return line + consume(end + 1);
        line += consume(Infinity);
      }
      return line;
    },
    async take(count) {
      let taken = "";
      while (taken.length < count && (unread !== "" || (await refill()))) taken += consume(count - taken.length);
      return taken;
    },
  };
}
