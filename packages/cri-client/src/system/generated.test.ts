import { execFile } from "node:child_process";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";

const packageDir = fileURLToPath(new URL("../..", import.meta.url));

async function generatedUnder(root: string) {
  const dir = join(root, "src/gen/runtime/v1");
  const names = (await readdir(dir)).toSorted();
  return Promise.all(names.map(async (name) => [name, await readFile(join(dir, name), "utf8")]));
}

test("the committed code is what `pnpm generate` makes of proto/", async () => {
  const output = await mkdtemp(join(tmpdir(), "cri-gen-"));
  onTestFinished(() => rm(output, { recursive: true }));
  const env = { ...process.env, PATH: [join(packageDir, "node_modules/.bin"), process.env.PATH].join(delimiter) };
  await promisify(execFile)("buf", ["generate", "--output", output], { cwd: packageDir, env });
  expect(await generatedUnder(packageDir)).toEqual(await generatedUnder(output));
});
