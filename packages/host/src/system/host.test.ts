import { execFileSync } from "node:child_process";
import {
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { hostContract } from "../testing/index.ts";
import { systemHost } from "./host.ts";

const { files, mounts, processes } = systemHost;
const { signal } = new AbortController();
let folder: string;

beforeEach(() => {
  folder = realpathSync(mkdtempSync(`${tmpdir()}/host-`));
});
afterEach(() => files.removeTree(folder));

for (const rule of hostContract) test(rule.name, () => rule.run({ host: systemHost, folder }));

test("a pipe is refused, not waited for", async () => {
  execFileSync("mkfifo", [`${folder}/pipe`]);
  await expect(files.read(`${folder}/pipe`)).rejects.toMatchObject({ code: "EINVAL" });
  await expect(files.openBeneath(folder, "pipe")).rejects.toMatchObject({ code: "EINVAL" });
  await expect(files.write(`${folder}/pipe`, "x")).rejects.toMatchObject({ code: "ENXIO" });
});

test("a tree is removed even if it is deeper than the longest path, or has names that are not UTF-8", async () => {
  mkdirSync(`${folder}/tree`);
  writeFileSync(Buffer.concat([Buffer.from(`${folder}/tree/`), Buffer.of(0xff, 0xfe)]), "");
  execFileSync("mkdir", ["-p", `${"d".repeat(200)}/`.repeat(30)], { cwd: `${folder}/tree` });
  await files.removeTree(`${folder}/tree`);
  expect(readdirSync(folder)).toEqual([]);
});

test("disk usage counts a file once for all its names, whatever bytes they hold, and no hole in it", async () => {
  const odd = Buffer.concat([Buffer.from(`${folder}/`), Buffer.of(0xff, 0xfe)]);
  writeFileSync(odd, Buffer.alloc(100_000, 1));
  linkSync(odd, `${folder}/again`);
  execFileSync("truncate", ["--size=1G", `${folder}/sparse`]);
  const { bytes, inodes } = await files.diskUsage(folder, { contentOnly: true });
  expect(inodes).toBe(2);
  expect(bytes).toBeGreaterThanOrEqual(100_000);
  expect(bytes).toBeLessThan(200_000);
});

test("a tree of any depth is measured, given to a group and removed, with a few descriptors", async () => {
  // Each round puts the tree so far at the bottom of 700 new levels, with a file beside every seventh.
  mkdirSync(`${folder}/tree`);
  for (let round = 0; round < 3; round++) {
    mkdirSync(`${folder}/next/${"d/".repeat(699)}`, { recursive: true });
    for (let level = 0; level < 700; level += 7) writeFileSync(`${folder}/next/${"d/".repeat(level)}file`, "");
    renameSync(`${folder}/tree`, `${folder}/next/${"d/".repeat(699)}d`);
    renameSync(`${folder}/next`, `${folder}/tree`);
  }
  expect((await files.diskUsage(`${folder}/tree`)).inodes).toBe(2401);

  const descriptors: number[] = [];
  await files.setTreeAccess(`${folder}/tree`, () => {
    descriptors.push(readdirSync("/proc/self/fd").length);
    return {};
  });
  expect(descriptors).toHaveLength(2401);
  expect(Math.max(...descriptors) - Math.min(...descriptors)).toBeLessThan(20);

  await files.removeTree(`${folder}/tree`);
  expect(readdirSync(folder)).toEqual([]);
}, 120_000);

test("a walk whose folder is moved out of the tree goes on with the rest, and touches nothing around it", async () => {
  for (const path of ["tree/a/x/deep", "tree/a/y/deep", "elsewhere/x", "elsewhere/y"]) {
    mkdirSync(`${folder}/${path}`, { recursive: true, mode: 0o755 });
  }
  let moved: string | undefined;
  await files.setTreeAccess(`${folder}/tree`, ({ inode }) => {
    if (moved) return { mode: 0o700 };
    moved = statSync(`${folder}/tree/a/x/deep`).ino === inode ? "x" : "y";
    renameSync(`${folder}/tree/a/${moved}`, `${folder}/elsewhere/moved`);
    return {};
  });
  const paths = [`tree/a/${moved === "x" ? "y" : "x"}/deep`, "tree/a", "elsewhere", "elsewhere/x", "elsewhere/y"];
  expect(paths.map((path) => statSync(`${folder}/${path}`).mode === 0o40700)).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});

test("an error beneath a root names the path", async () => {
  const name = "n".repeat(256);
  await expect(files.makeDirBeneath(folder, `a/${name}`)).rejects.toThrow(`mkdir '${folder}/a/${name}'`);
});

test("a failed atomic write leaves nothing behind", async () => {
  mkdirSync(`${folder}/taken`);
  await expect(files.writeAtomic(`${folder}/taken`, "x")).rejects.toMatchObject({ code: "EISDIR" });
  expect(readdirSync(folder)).toEqual(["taken"]);
});

test("a system call that fails gives its errno, and a path with a NUL never reaches it", async () => {
  const code = expect.stringMatching(/^(ENOENT|EPERM)$/);
  await expect(mounts.unmount(`${folder}/none`)).rejects.toMatchObject({ code });
  await expect(mounts.unmount(`${folder}/none\0x`)).rejects.toMatchObject({ code: "EINVAL" });
  await expect(processes.setOwnOpenFilesLimit(2 ** 40)).rejects.toMatchObject({ code: "EPERM" });
});

test("a command gets its arguments, input and environment as they are", async () => {
  const script = 'cat; printf %s "$1$GREETING" >&2; exit 3';
  const options = { stdin: "in", env: { GREETING: "hi" } };
  expect(await processes.run("sh", ["-c", script, "sh", "$(x) "], options, signal)).toEqual({
    exitCode: 3,
    stdout: "in",
    stderr: "$(x) hi",
  });
});

test("a command that floods its output is refused", async () => {
  await expect(processes.run("yes", [], { maxOutputBytes: 1000 }, signal)).rejects.toMatchObject({ code: "EFBIG" });
});

test("an abort kills a command's children too", async () => {
  const life = new AbortController();
  const running = processes.run("sh", ["-c", 'sleep 60 & echo $! > "$0"; wait', `${folder}/pid`], {}, life.signal);
  const pid = await vi.waitFor(async () => /\d+(?=\n)/.exec(await files.readText(`${folder}/pid`))![0], 10_000);
  life.abort(new Error("enough"));
  await expect(running).rejects.toThrow("enough");
  const state = () => files.readText(`/proc/${pid}/stat`).catch(() => "gone");
  await vi.waitFor(async () => expect(await state()).toMatch(/^gone$|\) Z /), 10_000);
});

test("a number that is no process id is refused", () => {
  expect(() => processes.kill(0.5)).toThrow("EINVAL");
});
