import { expect, test } from "vitest";
import { findPackedProblems } from "./packed.ts";

const sound = {
  name: "@kubelet-ts/a",
  description: "A",
  license: "Apache-2.0",
  sideEffects: false,
  exports: { ".": { types: "./dist/index.d.ts", default: "./dist/index.js" } },
  dependencies: { yaml: "^2.0.0" },
};

function problems(fields = {}, changes: Record<string, string | undefined> = {}) {
  const files = {
    LICENSE: "",
    "README.md": "",
    "package.json": JSON.stringify({ ...sound, ...fields }),
    "dist/index.js": 'import "node:fs";\nimport { a } from "yaml/util";\nimport "./chunk.js";',
    ...changes,
  };
  const present = Object.entries(files).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return findPackedProblems(new Map(present)).map((problem) => problem.replace("@kubelet-ts/a: ", ""));
}

test("a sound package has no problems", () => {
  expect(problems()).toEqual([]);
});

test("what only the workspace understands is found", () => {
  const exports = { ".": { "@kubelet-ts/source": "./src/index.ts" } };
  expect(problems({ exports, dependencies: { yaml: "workspace:^" }, scripts: {} })).toEqual([
    "package.json still has @kubelet-ts/source",
    'package.json still has "workspace:',
    'package.json still has "scripts"',
  ]);
});

test("missing and stray files are found", () => {
  expect(problems({}, { LICENSE: undefined, "src/index.ts": "", "dist/a.test.d.ts": "" })).toEqual([
    "LICENSE is missing",
    "src/index.ts should not be packed",
    "dist/a.test.d.ts should not be packed",
  ]);
});

test("an import that a user would not get is found, in code and in types", () => {
  const files = { "dist/b.js": 'await import("yaml-x");', "dist/b.d.ts": 'import type { B } from "@kubelet-ts/b";' };
  expect(problems({}, files)).toEqual([
    "dist/b.js imports yaml-x, which is not a dependency",
    "dist/b.d.ts imports @kubelet-ts/b, which is not a dependency",
  ]);
});
