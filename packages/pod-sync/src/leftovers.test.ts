import { CONFIG_ANNOTATIONS, namelessPod, type PodSourceName } from "@kubelet-ts/kube-model";
import { makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { isOrphan } from "./leftovers.ts";

const from = (source: PodSourceName) => makePod("p", {}, { annotations: { [CONFIG_ANNOTATIONS.source]: source } });

test("a pod is an orphan only once its own source has synced", () => {
  expect(isOrphan(from("file"), new Set(["file"]))).toBe(true);
  expect(isOrphan(from("api"), new Set(["file", "http", "endpoint"]))).toBe(false);
});

test("a leftover of unknown origin waits for every source", () => {
  expect(isOrphan(namelessPod("uid"), new Set(["api", "http"]))).toBe(false);
  expect(isOrphan(namelessPod("uid"), new Set(["api", "file", "http", "endpoint"]))).toBe(true);
});
