import { expect, test } from "vitest";
import { metadataField, resourceField } from "./downward.ts";
import { makeContainer, makePod } from "./testing/index.ts";

test("a map is written sorted, in Go's quoting", () => {
  const pod = makePod("p", {}, { annotations: { b: 'say "é"\n', a: "\x00\u200b" } });
  expect(metadataField(pod, "metadata.annotations")).toBe('a="\\x00\\u200b"\nb="say \\"é\\"\\n"');
});

test("an absent key is empty, even one that every object has", () => {
  expect(metadataField(makePod("p", {}, { labels: {} }), "metadata.labels['constructor']")).toBe("");
});

test.each([
  ["requests.cpu", undefined, "1"],
  ["requests.cpu", "1m", "250"],
  ["limits.cpu", "0", "4"],
  ["limits.memory", "1Mi", "96"],
  ["requests.memory", undefined, "0"],
])("%s in units of %s is %s", (resource, divisor, expected) => {
  const container = makeContainer("main", { resources: { requests: { cpu: "250m" }, limits: { memory: "100M" } } });
  expect(resourceField(makePod(), container, { resource, divisor }, { cpu: "4", memory: "8Gi" })).toBe(expected);
});
