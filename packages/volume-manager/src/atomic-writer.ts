import { posix } from "node:path";
import { formatTime, type Clock, type Random } from "@kubelet-ts/base";
import type { DirectoryEntry, Files } from "@kubelet-ts/host";
import { allEnded } from "./all-ended.ts";
import { grantToGroup } from "./fs-group.ts";
import type { Payload, PayloadFile } from "./payload.ts";

/*
 * The layout, which programs that watch their configuration rely on:
 *
 *   ..2025_01_01_00_00_00.123/key   one version of the content
 *   ..data -> ..2025_01_01_00_00_00.123
 *   key -> ..data/key
 *
 * One rename of `..data` changes every file at once.
 */
const CURRENT = "..data";
const NEXT = "..data_tmp";

/** Bounds the open files, for an object with thousands of keys. */
const WRITES_AT_ONCE = 32;

export interface AtomicWriter {
  /** Leaves content that is already right untouched, whoever wrote it, and clears what a crash left. */
  write(folder: string, payload: Payload, fsGroup: number | undefined, signal: AbortSignal): Promise<void>;
  /** The current files, or undefined if none were ever written. */
  read(folder: string): Promise<PayloadFile[] | undefined>;
}

export function createAtomicWriter(files: Files, clock: Clock, random: Random): AtomicWriter {
  async function holdsExactly(version: string, payload: Payload): Promise<boolean> {
    let matched = 0;
    async function matches(folder: string): Promise<boolean> {
      for (const { name, kind } of await files.list(posix.join(version, folder))) {
        const path = posix.join(folder, name);
        if (!(await (kind === "directory" ? matches(path) : kind === "file" && isAsWanted(path)))) return false;
      }
      return true;
    }
    async function isAsWanted(path: string): Promise<boolean> {
      const wanted = payload.get(path);
      matched += 1;
      return wanted !== undefined && Buffer.from(wanted.data).equals(await files.read(`${version}/${path}`));
    }
    return (await matches("")) && matched === payload.size;
  }

  async function readVersion(version: string, folder = ""): Promise<PayloadFile[]> {
    const found: PayloadFile[] = [];
    for (const { name } of await files.list(posix.join(version, folder))) {
      const path = posix.join(folder, name);
      const info = await files.lstat(`${version}/${path}`);
      if (info?.kind === "directory") found.push(...(await readVersion(version, path)));
      if (info?.kind === "file")
        found.push({ path, data: await files.read(`${version}/${path}`), mode: info.mode, uid: info.uid });
    }
    return found;
  }

  async function writeVersion(version: string, payload: Payload): Promise<void> {
    async function writeFile({ path, data, mode, uid }: PayloadFile): Promise<void> {
      await files.write(`${version}/${path}`, data, { mode });
      if (uid !== undefined) await files.chown(`${version}/${path}`, uid, -1);
    }
    const folders = new Set([".", ...[...payload.keys()].map(posix.dirname)]);
    for (const folder of folders) await files.makeDir(posix.join(version, folder));
    const unwritten = [...payload.values()];
    while (unwritten.length > 0) await allEnded(unwritten.splice(0, WRITES_AT_ONCE).map(writeFile));
  }

  async function publish(
    folder: string,
    payload: Payload,
    gid: number | undefined,
    signal: AbortSignal,
  ): Promise<string> {
    const stamp = formatTime(clock.nowMs()).slice(0, -1).replace(/\D/g, "_");
    const version = `..${stamp}.${Buffer.from(random.bytes(4)).readUInt32BE()}`;
    try {
      await allEnded([writeVersion(`${folder}/${version}`, payload), files.symlink(version, `${folder}/${NEXT}`)]);
      if (gid !== undefined) await grantToGroup(files, `${folder}/${version}`, { gid, writable: false }, signal);
    } catch (error) {
      // On a full volume, half a version would take the room that the next try needs.
      await files.removeTree(`${folder}/${version}`);
      throw error;
    }
    await files.rename(`${folder}/${NEXT}`, `${folder}/${CURRENT}`);
    return version;
  }

  function tidy(folder: string, before: readonly DirectoryEntry[], version: string, payload: Payload): Promise<void> {
    const wanted = new Set([...payload.keys()].map((path) => path.replace(/\/.*/s, "")));
    const present = new Set(before.map(({ name }) => name));
    const missingLinks = [...wanted].filter((name) => !present.has(name));
    const stale = before.filter(({ name, kind }) =>
      kind === "symlink" ? name !== CURRENT && !wanted.has(name) : name.startsWith("..") && name !== version,
    );
    return allEnded([
      ...missingLinks.map((name) => files.symlink(`${CURRENT}/${name}`, `${folder}/${name}`)),
      ...stale.map(({ name, kind }) =>
        kind === "directory" ? files.removeTree(`${folder}/${name}`) : files.remove(`${folder}/${name}`),
      ),
    ]);
  }

  return {
    async write(folder, payload, fsGroup, signal) {
      const before = await files.list(folder);
      const has = (name: string | undefined): boolean => before.some((entry) => entry.name === name);
      if (has(NEXT)) await files.remove(`${folder}/${NEXT}`);
      const current = has(CURRENT) ? await files.readLink(`${folder}/${CURRENT}`) : undefined;
      const isRight = current !== undefined && has(current) && (await holdsExactly(`${folder}/${current}`, payload));
      await tidy(folder, before, isRight ? current : await publish(folder, payload, fsGroup, signal), payload);
    },
    read: async (folder) =>
      (await files.stat(`${folder}/${CURRENT}`)) ? readVersion(`${folder}/${CURRENT}`) : undefined,
  };
}
