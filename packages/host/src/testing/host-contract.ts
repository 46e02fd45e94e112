import assert from "node:assert/strict";
import type { ContractCase } from "@kubelet-ts/base/testing";
import { chunksOf } from "../bytes.ts";
import type { Host } from "../host.ts";

export interface HostSubject {
  readonly host: Host;
  /** The real path of an empty folder that the case may fill. */
  readonly folder: string;
}

const text = (bytes: Uint8Array): string => Buffer.from(bytes).toString();

/** The rules that any user can check. */
export const hostContract: readonly ContractCase<HostSubject>[] = [
  {
    name: "a write replaces the content in place, and an atomic one replaces the file and leaves no other",
    async run({ host: { files }, folder }) {
      const path = `${folder}/a`;
      await files.write(path, "a long first text", { mode: 0o666 });
      const first = await files.stat(path);
      await files.write(path, chunksOf([Buffer.from("sec"), Buffer.from("ond")]));
      assert.equal(await files.readText(path), "second");
      const second = await files.stat(path);
      assert.deepEqual([second?.kind, second?.size, second?.mode, second?.inode], ["file", 6, 0o666, first?.inode]);
      await files.writeAtomic(path, "third");
      const third = await files.stat(path);
      assert.deepEqual([await files.readText(path), third?.mode], ["third", 0o600]);
      assert.notEqual(third?.inode, first?.inode);
      assert.deepEqual(await files.list(folder), [{ name: "a", kind: "file" }]);
    },
  },
  {
    name: "a read takes a file of exactly the limit, and refuses one byte more",
    async run({ host: { files }, folder }) {
      await files.write(`${folder}/a`, "x".repeat(10_000));
      assert.equal((await files.read(`${folder}/a`, { maxBytes: 10_000 })).length, 10_000);
      await assert.rejects(files.read(`${folder}/a`, { maxBytes: 9999 }), { code: "EFBIG" });
    },
  },
  {
    name: "a batch read gives each file whole and in order, with a gap for each that is absent",
    async run({ host: { files }, folder }) {
      const long = "0123456789".repeat(1000);
      await files.write(`${folder}/long`, long);
      await files.write(`${folder}/empty`, "");
      await files.symlink("socket:[7]", `${folder}/link`);
      const paths = ["long", "none", "empty", "long/below"].map((name) => `${folder}/${name}`);
      assert.deepEqual(await files.readKernelFiles(paths), [long, undefined, "", undefined]);
      assert.deepEqual(await files.readKernelLinks([`${folder}/none`, folder]), ["socket:[7]"]);
    },
  },
  {
    name: "disk usage counts what is in a tree, and not what its symlinks lead to",
    async run({ host: { files }, folder }) {
      await files.makeDir(`${folder}/tree/inner`);
      await files.makeDir(`${folder}/outside`);
      await files.write(`${folder}/tree/inner/file`, "x".repeat(100_000));
      await files.write(`${folder}/outside/large`, "x".repeat(1_000_000));
      await files.symlink("../outside", `${folder}/tree/link`);
      const { bytes, inodes } = await files.diskUsage(`${folder}/tree`);
      assert.ok(bytes >= 100_000 && bytes < 500_000, `${bytes} bytes`);
      assert.equal(inodes, 4);
      assert.equal((await files.diskUsage(`${folder}/tree`, { contentOnly: true })).inodes, 3);
      assert.equal((await files.diskUsage(`${folder}/tree/link`)).inodes, 1);
      await assert.rejects(files.diskUsage(`${folder}/none`), { code: "ENOENT" });
    },
  },
  {
    name: "refusals carry the system's codes",
    async run({ host: { files }, folder }) {
      await files.makeDir(`${folder}/full/inner`);
      await files.write(`${folder}/file`, "");
      await files.symlink("loop", `${folder}/loop`);
      await assert.rejects(files.read(`${folder}/none`), { code: "ENOENT" });
      await assert.rejects(files.read(folder), { code: "EISDIR" });
      await assert.rejects(files.read(`${folder}/loop`), { code: "ELOOP" });
      await assert.rejects(files.write(`${folder}/none/a`, ""), { code: "ENOENT" });
      await assert.rejects(files.write(`${folder}/${"n".repeat(256)}`, ""), { code: "ENAMETOOLONG" });
      await assert.rejects(files.list(`${folder}/file`), { code: "ENOTDIR" });
      await assert.rejects(files.makeDir(`${folder}/file`), { code: "EEXIST" });
      await assert.rejects(files.makeDir(`${folder}/file/a`), { code: "ENOTDIR" });
      await assert.rejects(files.symlink("x", `${folder}/file`), { code: "EEXIST" });
      await assert.rejects(files.readLink(`${folder}/file`), { code: "EINVAL" });
      await assert.rejects(files.remove(`${folder}/full`), { code: "ENOTEMPTY" });
      await assert.rejects(files.rename(`${folder}/file`, `${folder}/full`), { code: "EISDIR" });
      assert.throws(() => files.watch(`${folder}/none`, () => {}), { code: "ENOENT" });
    },
  },
  {
    name: "what is absent has no info, and can be removed",
    async run({ host: { files }, folder }) {
      await files.write(`${folder}/file`, "");
      for (const path of [`${folder}/none/a`, `${folder}/file/a`]) {
        assert.equal(await files.stat(path), undefined);
        await files.remove(path);
        await files.removeTree(path);
      }
    },
  },
  {
    name: "new folders get the exact mode, and existing ones keep theirs",
    async run({ host: { files }, folder }) {
      await files.makeDir(`${folder}/a`, { mode: 0o700 });
      await files.makeDir(`${folder}/a/b/c`, { mode: 0o777 });
      await files.makeDir(`${folder}/a/b/c`, { mode: 0o700 });
      const modes = ["a", "a/b", "a/b/c"].map(async (path) => (await files.stat(`${folder}/${path}`))?.mode);
      assert.deepEqual(await Promise.all(modes), [0o700, 0o777, 0o777]);
    },
  },
  {
    name: "renaming a symlink over another switches everything that is reached through it",
    async run({ host: { files }, folder }) {
      for (const version of ["v1", "v2"]) {
        await files.makeDir(`${folder}/${version}`);
        await files.write(`${folder}/${version}/__proto__`, version);
        await files.symlink(version, `${folder}/next`);
        await files.rename(`${folder}/next`, `${folder}/..data`);
        assert.equal(await files.readText(`${folder}/..data/__proto__`), version);
      }
      assert.equal(await files.readLink(`${folder}/..data`), "v2");
      assert.equal(await files.realPath(`${folder}/..data/../v1`), `${folder}/v1`);
      assert.equal((await files.lstat(`${folder}/..data`))?.kind, "symlink");
      const entries = (await files.list(folder)).map(({ name, kind }) => `${name} ${kind}`);
      assert.deepEqual(entries, ["..data symlink", "v1 directory", "v2 directory"]);
    },
  },
  {
    name: "a tree is changed and removed without following its symlinks",
    async run({ host: { files }, folder }) {
      await files.makeDir(`${folder}/tree/a`);
      await files.makeDir(`${folder}/kept`);
      for (const path of ["kept/data", "tree/a/data"]) await files.write(`${folder}/${path}`, "x", { mode: 0o600 });
      await files.symlink(`${folder}/kept`, `${folder}/tree/a/link`);
      await files.setTreeAccess(`${folder}/tree`, ({ mode }) => ({ mode: mode | 0o060 }));
      assert.equal((await files.stat(`${folder}/tree/a/data`))?.mode, 0o660);
      await files.removeTree(`${folder}/tree/a/link/`);
      await files.symlink(`${folder}/kept`, `${folder}/tree/a/link`);
      await files.removeTree(`${folder}/tree`);
      assert.equal(await files.lstat(`${folder}/tree`), undefined);
      assert.equal((await files.stat(`${folder}/kept/data`))?.mode, 0o600);
    },
  },
  {
    name: "a path beneath a root follows symlinks that stay inside, and no others",
    async run({ host: { files }, folder }) {
      const root = `${folder}/root`;
      await files.makeDir(`${root}/real`);
      await files.makeDir(`${root}-sibling`);
      await files.write(`${root}-sibling/secret`, "");
      await files.symlink("real", `${root}/inside`);
      await files.symlink("../root-sibling", `${root}/outside`);
      await files.makeDirBeneath(root, "inside/a/b", { mode: 0o2777 });
      assert.equal((await files.stat(`${root}/real/a/b`))?.mode, 0o2777);
      await files.write(`${root}/real/file`, "ok");
      const file = await files.openBeneath(root, "inside/file");
      assert.equal(text(await file.read(0, 9)), "ok");
      await file.close();
      for (const way of ["outside", "../root-sibling"]) {
        await assert.rejects(files.makeDirBeneath(root, `${way}/new`), { code: "EXDEV" });
        await assert.rejects(files.openBeneath(root, `${way}/secret`), { code: "EXDEV" });
      }
      assert.equal(await files.stat(`${root}-sibling/new`), undefined);
    },
  },
  {
    name: "an open file shows later writes, and outlives its name",
    async run({ host: { files }, folder }) {
      await files.write(`${folder}/log`, "one");
      const file = await files.open(`${folder}/log`);
      await files.write(`${folder}/log`, "one two");
      await files.remove(`${folder}/log`);
      assert.deepEqual([text(await file.read(4, 100)), text(await file.read(7, 100))], ["two", ""]);
      assert.equal((await file.stat()).size, 7);
      await file.close();
    },
  },
  {
    name: "a watch on a folder names the entry that changed, and one on a file reports a write",
    async run({ host: { files }, folder }) {
      for (const path of [folder, `${folder}/a`]) {
        let cancel = (): void => {};
        const changed = new Promise((resolve) => (cancel = files.watch(path, resolve)));
        await files.write(`${folder}/a`, path);
        assert.equal(await changed, "a");
        cancel();
      }
    },
  },
  {
    name: "the machine describes itself",
    async run({ host: { files, machine, mounts }, folder }) {
      assert.match(await files.readText("/proc/meminfo"), /^MemTotal: +\d+ kB$/m);
      assert.ok(machine.cpuCount >= 1 && machine.pageSize % 4096 === 0 && machine.hostname() !== "");
      assert.ok((await mounts.list()).some(({ target }) => target === "/sys/fs/cgroup"));
      const { capacityBytes, availableBytes } = await files.filesystem(folder);
      assert.ok(capacityBytes >= availableBytes && availableBytes > 0);
    },
  },
  {
    name: "a program that does not exist is refused",
    async run({ host: { processes }, folder }) {
      await assert.rejects(processes.run(`${folder}/none`, [], {}, new AbortController().signal), { code: "ENOENT" });
    },
  },
];
