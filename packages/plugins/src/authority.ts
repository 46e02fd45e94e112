const PREFACE_BYTES = 24;
const FRAME_HEAD_BYTES = 9;
const HEADERS = 1;
const PADDED = 0x08;
const PRIORITY = 0x20;
/** In the static table of HPACK. */
const AUTHORITY_INDEX = 1;
const HUFFMAN = 0x80;
/** The largest frame that a server must take unless it offers more, which ours does not. */
const MAX_FRAME_BYTES = 16_384;

/** Overwrites each value of `:authority` that a block of HPACK spells out. */
function maskBlock(block: Buffer): void {
  let at = 0;

  function integer(prefixBits: number): number {
    const limit = 2 ** prefixBits - 1;
    let value = (block[at++] ?? 0) & limit;
    for (let weight = 1, isOpen = value === limit; isOpen; weight *= 128) {
      const byte = block[at++] ?? 0;
      value += (byte & 0x7f) * weight;
      isOpen = byte >= 0x80;
    }
    return value;
  }

  function text(isAuthority: boolean): void {
    const start = at;
    const length = integer(7);
    if (isAuthority && at + length <= block.length) {
      block.writeUInt8(block.readUInt8(start) & ~HUFFMAN, start);
      block.fill("x", at, at + length);
    }
    at += length;
  }

  while (at < block.length) {
    const first = block.readUInt8(at);
    if (first >= 0x80) integer(7);
    else if (first >> 5 === 1) integer(5);
    else {
      const nameIndex = integer(first >= 0x40 ? 6 : 4);
      if (nameIndex === 0) text(false);
      text(nameIndex === AUTHORITY_INDEX);
    }
  }
}

/**
 * Older Go clients send a socket's path as `:authority`, and Node's HTTP/2 drops a request with a slash there. This
 * filter, for the bytes that one client sends, makes that value a row of x's of the same size on the wire. It then
 * decodes to no more than the original did, so the server's header table keeps every entry that the client refers to.
 */
export function createAuthorityMask(): (chunk: Uint8Array) => Uint8Array {
  let held = Buffer.alloc(0);
  let passing = PREFACE_BYTES;

  return (chunk) => {
    const bytes = Buffer.concat([held, chunk]);
    let at = passing;
    while (at + FRAME_HEAD_BYTES <= bytes.length) {
      const length = bytes.readUIntBE(at, 3);
      const end = at + FRAME_HEAD_BYTES + length;
      if (bytes[at + 3] === HEADERS && length <= MAX_FRAME_BYTES) {
        if (end > bytes.length) break;
        const flags = bytes.readUInt8(at + 4);
        const payload = bytes.subarray(at + FRAME_HEAD_BYTES, end);
        const start = (flags & PADDED ? 1 : 0) + (flags & PRIORITY ? 5 : 0);
        maskBlock(payload.subarray(start, flags & PADDED ? length - (payload[0] ?? 0) : length));
      }
      at = end;
    }
    passing = Math.max(0, at - bytes.length);
    held = bytes.subarray(at);
    return bytes.subarray(0, at);
  };
}
