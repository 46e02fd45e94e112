import { posix } from "node:path";
import type { CgroupName } from "../driver.ts";

// A slice's name holds its whole path, with a dash between the levels. So a dash within a level becomes an underscore.

const SUFFIX = ".slice";

export function sliceOf(name: CgroupName): string {
  return (name.map((level) => level.replaceAll("-", "_")).join("-") || "-") + SUFFIX;
}

/** The folders from the top of the hierarchy, such as `kubepods.slice` and `kubepods-burstable.slice`. */
export function foldersOf(name: CgroupName): string[] {
  return name.map((_, depth) => sliceOf(name.slice(0, depth + 1)));
}

/** Takes a slice or its path. The suffix may be left out, so `/system` is `system.slice`. */
export function nameOfSlice(path: string): CgroupName {
  const levels = posix.basename(path, SUFFIX).split("-").filter(Boolean);
  return levels.map((level) => level.replaceAll("_", "-"));
}

/** The names of the slices among a cgroup's folders. */
export function slicesAmong(folders: readonly string[]): string[] {
  return folders.filter((folder) => folder.endsWith(SUFFIX)).flatMap((folder) => nameOfSlice(folder).slice(-1));
}

/** Whether a unit's name can hold the last level, and gives it back. One that came back changed would seem an orphan. */
export function fitsSlice(name: CgroupName): boolean {
  return /^[A-Za-z0-9:.-]+$/.test(name.at(-1) ?? "");
}
