import { readFileSync } from "node:fs";
import { join } from "node:path";
import { configurationReference } from "@kubelet-ts/config";
import { expect, test } from "vitest";

test("docs/configuration.md ends with the current table of settings", async () => {
  const path = join(import.meta.dirname, "../../../docs/configuration.md");
  const [written] = readFileSync(path, "utf8").split("-->");
  await expect(`${written}-->\n\n${configurationReference()}`).toMatchFileSnapshot(path);
});
