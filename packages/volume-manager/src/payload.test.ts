import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { toPayload } from "./payload.ts";

const cleaned = (path: string) => [...toPayload([{ path, data: "", mode: 0o644 }]).keys()][0];

test.each(["", "/etc/passwd", "a/../b", "..data", "./..data", "a\0", "x".repeat(256), "a/".repeat(2049)])(
  "path %# is refused",
  (path) => {
    expect(() => cleaned(path)).toThrow("invalid path");
  },
);

test("two spellings of one path are one file, and the later wins", () => {
  const payload = toPayload(["a/..b", "./a//..b/"].map((path, mode) => ({ path, data: "", mode })));
  expect([...payload]).toMatchObject([["a/..b", { mode: 1 }]]);
});

test("a path is either refused or names a file inside the volume, apart from its versions", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(".", "..", "/", "a") }), (path) => {
      let outcome;
      try {
        outcome = posix.resolve("/volume", cleaned(path)!);
      } catch (error) {
        outcome = String(error);
      }
      expect(outcome).toMatch(/^Error: invalid path|^\/volume\/(?!\.\.)./);
    }),
  );
});
