import { expect, test } from "vitest";
import { findProblems } from "./import-direction.ts";

function problemsOf(source: string, path = "src/a.ts") {
  const sources = new Map([[path, source]]);
  return findProblems({ name: "pleg", dependencies: ["base", "cri-client"], devDependencies: ["host"], sources });
}

test.each([
  'import { a } from "@kubelet-ts/base";',
  'import type { A } from "@kubelet-ts/cri-client/api";',
  'import { b } from "./b.ts";',
  '// import { a } from "@kubelet-ts/prober";',
])("%s is allowed", (source) => {
  expect(problemsOf(source)).toEqual([]);
});

test.each([
  ['import type { A } from "@kubelet-ts/prober";', "not in a lower layer"],
  ['export {\n  a,\n} from "@kubelet-ts/pod-sync";', "not in a lower layer"],
  ['await import("@kubelet-ts/config");', "not in a lower layer"],
  ['import "../../prober/src/index.ts";', "outside its package"],
  ['import { a } from "@kubelet-ts/base/testing";', "for tests"],
  ['import { a } from "@kubelet-ts/host";', "does not list"],
])("%s is refused", (source, reason) => {
  expect(problemsOf(source)).toEqual([expect.stringContaining(reason)]);
});

test("a test may use fakes and development dependencies", () => {
  expect(problemsOf('import { a } from "@kubelet-ts/host/testing";', "src/a.test.ts")).toEqual([]);
});

test("a manifest is held to the layers too, and a new package must be given one", () => {
  const empty = { dependencies: [], devDependencies: [], sources: new Map() };
  expect(findProblems({ ...empty, name: "host", devDependencies: ["kube-model"] })).toHaveLength(1);
  expect(findProblems({ ...empty, name: "newcomer" })).toEqual([expect.stringContaining("has no layer")]);
});
