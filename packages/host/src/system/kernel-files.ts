import { closeSync, constants, openSync, readdirSync, readlinkSync, readSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { codeOf } from "@kubelet-ts/base";

// The kernel answers these from memory, in less time than a trip through Node's thread pool takes. So the calls are
// synchronous, and the event loop gets a turn between short runs of them.

const CALLS_PER_TURN = 256;
const MAX_LINE_BYTES = 2000;
/** A cgroup or a process has gone, or the kernel was built without the feature. */
const ABSENT = new Set(["ENOENT", "ENOTDIR", "ENODEV", "ESRCH", "EOPNOTSUPP", "ENOTSUP", "EINVAL", "EACCES"]);

function unlessAbsent<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (ABSENT.has(codeOf(error) ?? "")) return undefined;
    throw error;
  }
}

function readWhole(path: string, scratch: Buffer): string {
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    let text = "";
    for (;;) {
      const length = readSync(descriptor, scratch, 0, scratch.length, null);
      text += scratch.toString("latin1", 0, length);
      // The kernel hands over whole lines until a page is full, so with this much room left there were no more.
      if (length < scratch.length - MAX_LINE_BYTES) return text;
    }
  } finally {
    closeSync(descriptor);
  }
}

export async function readKernelFiles(paths: readonly string[]): Promise<(string | undefined)[]> {
  const scratch = Buffer.allocUnsafe(4000);
  const texts: (string | undefined)[] = [];
  for (const path of paths) {
    if (texts.length % CALLS_PER_TURN === 0) await setImmediate();
    texts.push(unlessAbsent(() => readWhole(path, scratch)));
  }
  return texts;
}

export async function readKernelLinks(folders: readonly string[]): Promise<string[]> {
  const targets: string[] = [];
  let calls = 0;
  for (const folder of folders) {
    if (calls++ % CALLS_PER_TURN === 0) await setImmediate();
    for (const name of unlessAbsent(() => readdirSync(folder)) ?? []) {
      if (calls++ % CALLS_PER_TURN === 0) await setImmediate();
      const target = unlessAbsent(() => readlinkSync(`${folder}/${name}`));
      if (target !== undefined) targets.push(target);
    }
  }
  return targets;
}
