import { readFileSync } from "node:fs";
import { opendir } from "node:fs/promises";
import { ignoring } from "./file-info.ts";
import { naming, pin, type Pinned } from "./pinned.ts";

// Walks a tree that a container can change meanwhile. Each step goes through its pinned parent, so a swapped symlink
// leads nowhere. Only the top and the present folder are held, so no depth exhausts a path, the stack or descriptors.

/** An entry's path leads through its pinned folder. It is bytes, since a name need not be UTF-8. */
export interface Visitor {
  /** Called for each entry below the top. True asks for it to be entered. */
  visit(entry: Buffer): Promise<boolean>;
  /** Called on arrival in a folder below the top. */
  enter?(folder: Pinned): void;
  /** Called for a folder below the top after its content. */
  leave?(entry: Buffer): Promise<void>;
  entersMounts?: boolean;
  /** Visits several entries at once. Not for a mount that may stop answering, which would then hold every I/O thread. */
  parallel?: boolean;
}

interface Level {
  readonly name: string;
  readonly identity: string;
  /** The folders in it that have yet to be entered. */
  pending: string[];
}

type Held = Awaited<ReturnType<typeof pin>>;

/** Enough to hide the trip through Node's thread pool, and few enough to leave others their turn in it. */
const ENTRIES_AT_ONCE = 16;
const MAX_SHOWN_LEVELS = 32;

/** Latin-1 keeps the bytes of a name. */
const entryOf = (folder: Pinned, name: string): Buffer => Buffer.from(`${folder.path}/${name}`, "latin1");

/** Unlike the device number, this tells a bind mount from the filesystem around it. The kernel answers from memory. */
function mountIdOf({ descriptor }: Pinned): string | undefined {
  return /^mnt_id:\s*(\d+)/m.exec(readFileSync(`/proc/self/fdinfo/${descriptor}`, "utf8"))?.[1];
}

const identityOf = (file: Pinned): string => `${mountIdOf(file)} ${file.info.device} ${file.info.inode}`;

async function visitEntries(folder: Pinned, visitor: Visitor): Promise<string[]> {
  const toEnter: string[] = [];
  const batch: string[] = [];
  async function visitBatch(): Promise<void> {
    const visits = batch.splice(0).map(async (name) => {
      if (await visitor.visit(entryOf(folder, name)).catch(ignoring("ENOENT"))) toEnter.push(name);
    });
    // The folder's descriptor must outlive every call that goes through it, since its number is reused.
    for (const outcome of await Promise.allSettled(visits)) if (outcome.status === "rejected") throw outcome.reason;
  }
  for await (const { name } of (await opendir(folder.path, { encoding: "latin1" }).catch(ignoring("ENOENT"))) ?? []) {
    if (batch.push(name) === (visitor.parallel ? ENTRIES_AT_ONCE : 1)) await visitBatch();
  }
  await visitBatch();
  return toEnter;
}

/** Does nothing if `root` is no folder. What vanishes or is moved during the walk may be left out. */
export async function walkTree(root: string, visitor: Visitor): Promise<void> {
  const top = await pin(root);
  const levels: Level[] = [];
  let here = top;

  /** Stays where it is, and gives false, unless the name leads to a folder that passes the test. */
  async function stepTo(name: string, accepts: (folder: Pinned) => boolean): Promise<boolean> {
    const next = await pin(entryOf(here, name)).catch(ignoring("ENOENT"));
    let accepted = false;
    try {
      accepted = next?.info.kind === "directory" && accepts(next);
    } finally {
      if (accepted && next) moveTo(next);
      else next?.close();
    }
    return accepted;
  }

  function moveTo(next: Held): void {
    const last = here;
    here = next;
    if (last !== top) last.close();
  }

  /** Returns to the last level. If a folder on the way has been moved, it gives up the levels that are out of reach. */
  async function climb(): Promise<boolean> {
    if (await stepTo("..", (folder) => identityOf(folder) === levels.at(-1)?.identity)) return true;
    moveTo(top);
    for (const level of levels.splice(1)) {
      if (!(await stepTo(level.name, (folder) => identityOf(folder) === level.identity))) return false;
      levels.push(level);
    }
    return true;
  }

  async function arrive(name: string): Promise<void> {
    const level: Level = { name, identity: identityOf(here), pending: [] };
    levels.push(level);
    if (here !== top) visitor.enter?.(here);
    level.pending = await visitEntries(here, visitor);
  }

  function shownPath(): string {
    const names = levels.map(({ name }) => name);
    return (names.length > MAX_SHOWN_LEVELS ? [root, "...", ...names.slice(1 - MAX_SHOWN_LEVELS)] : names).join("/");
  }

  try {
    if (top.info.kind !== "directory") return;
    const mountId = mountIdOf(top);
    await arrive(root);
    for (let level = levels.at(-1); level; level = levels.at(-1)) {
      const name = level.pending.pop();
      if (name !== undefined) {
        if (await stepTo(name, (folder) => visitor.entersMounts || mountIdOf(folder) === mountId)) await arrive(name);
        continue;
      }
      levels.pop();
      if (levels.length === 0 || !(await climb())) continue;
      await visitor.leave?.(entryOf(here, level.name)).catch(ignoring("ENOENT"));
    }
  } catch (error) {
    throw naming(error, here, shownPath());
  } finally {
    moveTo(top);
    top.close();
  }
}
