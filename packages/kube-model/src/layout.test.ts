import { expect, test } from "vitest";
import { containerHash } from "./cri-labels.ts";
import { createLayout } from "./layout.ts";
import { makeContainer, makePod } from "./testing/index.ts";

const layout = createLayout();

test("paths and hashes are the Go kubelet's", () => {
  expect(layout.podLogDir(makePod())).toBe("/var/log/pods/default_web_uid-web");
  expect(layout.containerLogLink(makePod(), "main", "1f")).toBe("/var/log/containers/web_default_main-1f.log");
  expect(containerHash(makeContainer("h"))).toBe("19295f71");
  expect(containerHash(makeContainer("main"))).toBe("8f2cabc");
});

test("a long link name is cut to what a filesystem takes", () => {
  expect(
    layout
      .containerLogLink(makePod("p".repeat(253)), "main", "1f")
      .split("/")
      .at(-1),
  ).toHaveLength(255);
});

test.each(["", ".", "..", "a/../../b", "a\0"])("%j never becomes part of a path", (name) => {
  expect(() => layout.podDir(name)).toThrow("cannot be the name of a file");
  expect(() => layout.volumeDir("uid", "plugin", name)).toThrow("cannot be the name of a file");
});
