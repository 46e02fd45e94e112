import { expect, test } from "vitest";
import { run, shellWords } from "./processes.ts";

test("words reach a command through a shell unchanged", async () => {
  const words = ["two words", "it's", '"$HOME" `id` \\', "", "*", "a\nb"];
  expect(await run(["sh", "-c", shellWords(["printf", "%s|", ...words])])).toBe(`${words.join("|")}|`);
});
