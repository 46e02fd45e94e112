import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const documentPath = join(import.meta.dirname, "../../../docs/differences.md");

/** The anchor that GitHub gives a heading. */
function anchorOf(heading: string) {
  return heading
    .trim()
    .toLowerCase()
    .replaceAll(/[^\w -]/g, "")
    .replaceAll(" ", "-");
}

function marks() {
  return readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".e2e.ts"))
    .flatMap((path) => [...readFileSync(join(import.meta.dirname, path), "utf8").matchAll(/\bdiffers\(\s*"([^"]*)"/g)])
    .map(([, key]) => key!);
}

test("every scenario that differs from the Go kubelet names a heading of docs/differences.md", () => {
  const document = readFileSync(documentPath, "utf8");
  const anchors = [...document.matchAll(/^#{2,} (.+)$/gm)].map(([, heading]) => anchorOf(heading!));
  expect(marks()).not.toEqual([]);
  expect(marks().filter((key) => !anchors.includes(key))).toEqual([]);
});
