import { expect, test } from "vitest";
import { versionOf } from "./version.ts";

test("a version is exact past 2^53, and zero if it is absent or no number", () => {
  const versions = ["9007199254740993", "abc", undefined];
  expect(versions.map((resourceVersion) => versionOf({ metadata: { resourceVersion } }))).toEqual([
    9_007_199_254_740_993n,
    0n,
    0n,
  ]);
});
