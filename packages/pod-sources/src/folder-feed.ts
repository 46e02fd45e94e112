import { posix } from "node:path";
import { abortable, codeOf, createWakeup, messageOf, sleep, type Clock, type Logger } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import { DOCUMENT_LIMITS } from "@kubelet-ts/kube-model/documents";
import type { Content, Feed, Reading } from "./feed.ts";
import { createFolderWatch, type FolderWatch } from "./folder-watch.ts";
import { createSettler, SETTLE_MS } from "./settler.ts";

export interface FolderFeedOptions {
  /** A folder of manifests, or one manifest. It need not exist yet. */
  path: string;
  rescanMs: number;
  files: Files;
  clock: Clock;
  logger: Logger;
}

/** One save is several events. */
const GATHER_MS = 20;
const NEVER_A_MANIFEST = ["EFBIG", "EINVAL", "ELOOP", "ENOENT", "ENOTDIR", "ENXIO"];

async function readFile(files: Files, path: string, watch: FolderWatch): Promise<Content | undefined> {
  try {
    const entry = await files.lstat(path);
    if (!entry) return undefined;
    if (entry.kind === "symlink") watch.path(await files.realPath(path));
    const text = await files.readText(path, { maxBytes: DOCUMENT_LIMITS.bytes });
    return { kind: "text", text, modifiedAtMs: Math.max(entry.mtimeMs, (await files.stat(path))?.mtimeMs ?? 0) };
  } catch (error) {
    if (codeOf(error) === "EISDIR") return undefined;
    return {
      kind: "unreadable",
      message: messageOf(error),
      mayHidePods: !NEVER_A_MANIFEST.includes(codeOf(error) ?? ""),
    };
  }
}

/** Each watch is set before what it covers is read, so no change falls in between. */
async function scan(files: Files, root: string, watch: FolderWatch): Promise<Reading> {
  try {
    watch.path(root);
    let paths = [root];
    if ((await files.stat(root))?.kind === "directory") {
      watch.entriesOf(root);
      const entries = await files.list(root);
      paths = entries.filter(({ name }) => !name.startsWith(".")).map(({ name }) => posix.join(root, name));
    } else if ((await files.lstat(root))?.kind === "symlink") {
      // A link that leads nowhere may stand for a folder on a disk that is not mounted yet.
      await files.realPath(root);
    }
    const contents = new Map<string, Content>();
    for (const path of paths) {
      const content = await readFile(files, path, watch);
      if (content) contents.set(path, content);
    }
    return { kind: "read", contents };
  } catch (error) {
    return { kind: "unknown", message: `Cannot read the manifests at ${root}: ${messageOf(error)}` };
  }
}

export function createFolderFeed({ path, rescanMs, files, clock, logger }: FolderFeedOptions): Feed {
  return async function* (known, signal) {
    const wakeup = createWakeup(clock);
    const watch = createFolderWatch(files, wakeup.wake, logger);
    const settler = createSettler(known, clock);

    async function look(): Promise<Reading> {
      watch.close();
      const reading = await abortable(scan(files, path, watch), signal);
      return reading.kind === "read" ? { kind: "read", contents: settler.accept(reading.contents) } : reading;
    }

    try {
      let reading = await look();
      if (settler.nextDueMs() < Infinity) {
        // A manifest changed while the agent was away. Its last good text must not run again in the meantime.
        await sleep(clock, SETTLE_MS, signal);
        reading = await look();
      }
      while (!signal.aborted) {
        yield reading;
        const dueMs = reading.kind === "read" ? settler.nextDueMs() : Infinity;
        await wakeup.wait(signal, Math.min(rescanMs, dueMs));
        await sleep(clock, GATHER_MS, signal);
        reading = await look();
      }
    } finally {
      watch.close();
    }
  };
}
