import assert from "node:assert/strict";
import type { ContractCase } from "@kubelet-ts/base/testing";
import type { MountEntry } from "../host.ts";
import type { HostSubject } from "./host-contract.ts";

async function mountTmpfs({ host }: HostSubject, target: string): Promise<void> {
  await host.files.makeDir(target);
  await host.mounts.mount({ source: "tmpfs", target, type: "tmpfs", flags: ["noSuid"], data: "size=64k,mode=0750" });
}

async function entryAt({ host }: HostSubject, target: string): Promise<MountEntry | undefined> {
  return (await host.mounts.list()).findLast((entry) => entry.target === target);
}

/** The rules that take root. On a real machine, run them in a mount namespace of their own. */
export const mountContract: readonly ContractCase<HostSubject>[] = [
  {
    name: "a tmpfs covers its folder until it is unmounted",
    async run(subject) {
      const { files, mounts } = subject.host;
      const target = `${subject.folder}/a \\ name`;
      await files.makeDir(`${target}/under`);
      await mountTmpfs(subject, target);
      assert.deepEqual([await files.list(target), (await files.stat(target))?.mode], [[], 0o750]);
      const entry = await entryAt(subject, target);
      assert.ok(entry?.type === "tmpfs" && entry.options.includes("size=64k") && entry.options.includes("nosuid"));
      await mounts.makeShared(target);
      assert.equal((await entryAt(subject, target))?.shared, true);
      await mounts.unmount(target);
      assert.equal((await files.list(target)).length, 1);
      await assert.rejects(mounts.unmount(target), { code: "EINVAL" });
      await assert.rejects(mounts.unmount(`${target}/none`), { code: "ENOENT" });
    },
  },
  {
    name: "disk usage enters no mount, not even a bind mount from the same filesystem",
    async run(subject) {
      const { host, folder } = subject;
      const { files, mounts } = host;
      const [bound, memory] = [`${folder}/tree/bound`, `${folder}/tree/memory`];
      for (const path of [bound, `${folder}/data`]) await files.makeDir(path);
      await mounts.bind({ source: `${folder}/data`, target: bound });
      await mountTmpfs(subject, memory);
      for (const path of [bound, memory]) await files.write(`${path}/file`, "elsewhere");
      const inodesOf = async (path: string): Promise<number> => (await files.diskUsage(path)).inodes;
      const counts = [await inodesOf(`${folder}/tree`), await inodesOf(memory)];
      for (const path of [bound, memory]) await mounts.unmount(path);
      assert.deepEqual(counts, [1, 2]);
    },
  },
  {
    name: "removing a tree stops at a bind mount from the same filesystem",
    async run({ host: { files, mounts }, folder }) {
      const target = `${folder}/pod/volumes/data`;
      for (const path of [target, `${folder}/data`]) await files.makeDir(path);
      await files.write(`${folder}/data/precious`, "kept");
      await mounts.bind({ source: `${folder}/data`, target });
      for (const path of [`${folder}/pod`, target]) {
        await assert.rejects(files.removeTree(path), { code: "EBUSY", message: /volumes\/data/ });
      }
      await mounts.unmount(target);
      await files.removeTree(`${folder}/pod`);
      assert.equal(await files.readText(`${folder}/data/precious`), "kept");
    },
  },
  {
    name: "a read-only bind mount refuses writes and keeps the other restrictions",
    async run(subject) {
      const { files, mounts } = subject.host;
      const [source, target] = [`${subject.folder}/source`, `${subject.folder}/target`];
      await mountTmpfs(subject, source);
      await files.makeDir(target);
      await mounts.bind({ source, target, readOnly: true });
      await assert.rejects(files.write(`${target}/a`, ""), { code: "EROFS" });
      await files.write(`${source}/a`, "seen");
      assert.equal(await files.readText(`${target}/a`), "seen");
      assert.ok((await entryAt(subject, target))?.options.includes("nosuid"));
      for (const path of [target, source]) await mounts.unmount(path);
    },
  },
  {
    name: "a mount with another inside it is busy, unless it is detached",
    async run(subject) {
      const outer = `${subject.folder}/outer`;
      await mountTmpfs(subject, outer);
      await mountTmpfs(subject, `${outer}/inner`);
      await assert.rejects(subject.host.mounts.unmount(outer), { code: "EBUSY" });
      await subject.host.mounts.unmount(outer, { detach: true });
      assert.equal(await entryAt(subject, `${outer}/inner`), undefined);
    },
  },
  {
    name: "a bind beneath a root takes a file or a folder inside it, and nothing outside",
    async run({ host: { files, mounts }, folder }) {
      const [root, target] = [`${folder}/root`, `${folder}/target`];
      await files.makeDir(`${root}/folder`);
      await files.write(`${root}/folder/file`, "inside");
      await files.symlink("folder/file", `${root}/link`);
      await files.symlink("..", `${root}/up`);
      for (const [relativePath, file] of Object.entries({ folder: `${target}/file`, link: target })) {
        await mounts.bindBeneath({ root, relativePath, target });
        assert.equal(await files.readText(file), "inside");
        await assert.rejects(files.remove(target), { code: "EBUSY" });
        await mounts.unmount(target);
        await files.remove(target);
      }
      await assert.rejects(mounts.bindBeneath({ root, relativePath: "up", target }), { code: "EXDEV" });
      await assert.rejects(mounts.bindBeneath({ root, relativePath: "none", target }), { code: "ENOENT" });
      assert.equal(await files.lstat(target), undefined);
    },
  },
  {
    name: "foreign calls do the same on a filesystem that is not the node's own",
    async run({ host, folder }) {
      const { signal } = new AbortController();
      const [own, other] = [`${folder}/own`, `${folder}/other`];
      for (const each of [own, other]) await host.files.makeDir(each);
      // Any type will do that is not known to be safe, and this one needs no device.
      await host.mounts.mount({ source: "mqueue", target: other, type: "mqueue" });
      await host.files.symlink("other", `${folder}/link`);
      const foreign = host.foreign(own);
      for (const path of [own, `${folder}/link`]) {
        assert.deepEqual(await foreign.stat(path, signal), await host.files.stat(path));
        assert.equal(await foreign.stat(`${path}/none`, signal), undefined);
        assert.equal(await foreign.realPath(path, signal), await host.files.realPath(path));
        await assert.rejects(foreign.realPath(`${path}/none`, signal), { code: "ENOENT" });
        await assert.rejects(foreign.stat(path, AbortSignal.abort(new Error("late"))), /late/);
      }
      await foreign.bind({ source: other, target: own }, signal);
      for (const each of [own, other]) await foreign.unmount(each, signal);
      await assert.rejects(foreign.unmount(other, signal), { code: "EINVAL" });
    },
  },
  {
    name: "touch makes a file, and leaves one that is there as it is",
    async run({ host: { files }, folder }) {
      await files.write(`${folder}/old`, "precious", { mode: 0o600 });
      for (const name of ["old", "new"]) await files.touch(`${folder}/${name}`, { mode: 0o640 });
      const infos = await Promise.all(["old", "new"].map((name) => files.stat(`${folder}/${name}`)));
      assert.deepEqual(
        infos.map((info) => [info?.size, info?.mode]),
        [
          [8, 0o600],
          [0, 0o640],
        ],
      );
    },
  },
  {
    name: "a tree takes a new group, which a setgid folder passes on",
    async run({ host: { files }, folder }) {
      await files.makeDir(`${folder}/tree`);
      await files.write(`${folder}/tree/old`, "");
      await files.setTreeAccess(`${folder}/tree`, ({ kind }) => ({ gid: 7, mode: kind === "file" ? 0o660 : 0o2770 }));
      await files.write(`${folder}/tree/new`, "");
      await files.chown(`${folder}/tree/new`, 5, -1);
      const infos = await Promise.all(["old", "new"].map((name) => files.stat(`${folder}/tree/${name}`)));
      assert.deepEqual(
        infos.map((info) => `${info?.uid}:${info?.gid}`),
        ["0:7", "5:7"],
      );
    },
  },
];
