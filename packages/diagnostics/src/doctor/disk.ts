import { posix } from "node:path";
import type { Files, FilesystemUsage } from "@kubelet-ts/host";
import { failure, orElseOk, warning, type Note } from "./finding.ts";
import type { Context } from "./options.ts";
import type { RuntimeSurvey } from "./runtime.ts";
import { floorsOf, formatBytes, impossibleFloors } from "./thresholds.ts";

interface Place {
  readonly folder: string;
  /** Which eviction thresholds hold for it, if any do. */
  readonly signals?: "nodefs" | "imagefs";
}

/** A folder that the agent has yet to make will be on its parent's filesystem. */
async function nearestExisting(files: Files, path: string): Promise<string> {
  return path === "/" || (await files.stat(path)) ? files.realPath(path) : nearestExisting(files, posix.dirname(path));
}

function shortages({ settings }: Context, { folder, signals }: Place, usage: FilesystemUsage): Note[] {
  const measures = [
    { signal: "available", left: usage.availableBytes, capacity: usage.capacityBytes, shown: formatBytes },
    {
      signal: "inodesFree",
      left: usage.freeInodes,
      capacity: usage.inodes,
      shown: (count: number) => `${count} inodes`,
    },
  ] as const;
  return measures.flatMap(({ signal, left, capacity, shown }) => {
    // A filesystem that makes inodes on demand reports none at all.
    if (capacity === 0) return [];
    const all = `the ${shown(capacity)} of the filesystem of ${folder}`;
    const impossible = signals ? impossibleFloors(settings, `${signals}.${signal}`, capacity, all) : [];
    if (impossible.length > 0) return impossible;
    const state = `The filesystem of ${folder} has ${shown(left)} free`;
    const fix = "Delete files or unused images there, or give it a larger disk.";
    const met = signals && floorsOf(settings, `${signals}.${signal}`, capacity).find(({ units }) => left < units);
    if (!met) return left === 0 ? failure(state, fix) : [];
    const message = `${state}, and pods are evicted below ${shown(met.units)} (${met.name})`;
    return (met.isHard ? failure : warning)(message, fix);
  });
}

export async function checkDisk(context: Context, runtime: RuntimeSurvey): Promise<readonly Note[]> {
  const { settings, host } = context;
  const images = runtime.kind === "answers" && "folder" in runtime.images && runtime.images.folder;
  const places: Place[] = [
    { folder: settings.rootDir, signals: "nodefs" },
    ...(images ? [{ folder: images, signals: "imagefs" } as const] : []),
    { folder: settings.podLogsDir },
  ];
  const mounts = await host.mounts.list();
  const troubles: Note[] = [];
  const spare: string[] = [];
  for (const place of places) {
    const path = await nearestExisting(host.files, place.folder);
    const usage = await host.files.filesystem(path);
    const mount = mounts.findLast(({ target }) => `${path}/`.startsWith(posix.join(target, "/")));
    if (mount?.options.includes("ro")) {
      const fix = `Mount ${mount.target} read-write. If it was, see dmesg for disk errors.`;
      troubles.push(failure(`${place.folder} is on a read-only filesystem`, fix));
    }
    troubles.push(...shortages(context, place, usage));
    spare.push(`${formatBytes(usage.availableBytes)} for ${place.signals === "imagefs" ? "images" : place.folder}`);
  }
  return orElseOk(troubles, `Free: ${spare.join(", ")}`);
}
