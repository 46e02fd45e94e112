import { closeSync, openSync, truncateSync, writeFileSync } from "node:fs";
import { run } from "../harness/index.ts";

export interface LoopDevice {
  readonly path: string;
  release(): void;
}

/** Makes a block device out of a new file. It belongs to the whole machine, so it lasts no longer than this process. */
export async function attachLoop(file: string, bytes: number): Promise<LoopDevice> {
  writeFileSync(file, "");
  truncateSync(file, bytes);
  const path = (await run(["losetup", "--find", "--show", file])).trim();
  const descriptor = openSync(path, "r");
  // The kernel puts this off until the last user has closed the device.
  await run(["losetup", "--detach", path]);
  return { path, release: () => closeSync(descriptor) };
}

/** The loop devices whose backing file has this text in its path. */
export async function loopsOf(text: string): Promise<string[]> {
  const lines = (await run(["losetup", "--list", "--noheadings", "--output=NAME,BACK-FILE"])).split("\n");
  return lines.filter((line) => line.includes(text)).map((line) => line.replace(/ .*/, ""));
}

/** For the loop devices of a kubelet that a failed scenario has kept from detaching them. */
export async function detachLoops(text: string): Promise<void> {
  for (const device of await loopsOf(text)) await run(["losetup", "--detach", device]);
}
