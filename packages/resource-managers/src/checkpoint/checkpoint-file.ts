import { posix } from "node:path";
import { codeOf, messageOf, type Logger } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";

export type Loaded<State> =
  | { readonly kind: "loaded"; readonly state: State }
  | { readonly kind: "absent" | "set-aside" };

export interface CheckpointFile {
  /**
   * `decode` throws to say why the file is of no use: a wrong shape, a wrong checksum, another policy. Such a file is
   * renamed to `PATH.set-aside`, with a warning, and every load says `set-aside` until another has taken its place.
   */
  load<State>(decode: (json: unknown) => State): Promise<Loaded<State>>;
  /** Resolves once this document, or a later one, is on disk. Writes take turns, and a burst shares one. */
  save(document: object): Promise<void>;
}

const asidePathOf = (path: string): string => `${path}.set-aside`;

/** For a checkpoint that is missing: a crash or a full disk may have kept the one set aside from being replaced. */
export async function wasSetAside(path: string, files: Files): Promise<boolean> {
  return (await files.lstat(asidePathOf(path))) !== undefined;
}

export function createCheckpointFile(path: string, files: Files, logger: Logger): CheckpointFile {
  let written: string | undefined;
  let wanted = "";
  let lastTurn: Promise<unknown> = Promise.resolve();

  async function writeLatest(): Promise<void> {
    const text = wanted;
    if (text === written) return;
    if (written === undefined) await files.makeDir(posix.dirname(path), { mode: 0o750 });
    written = undefined;
    await files.writeAtomic(path, text);
    written = text;
  }

  async function setAside(reason: string): Promise<void> {
    const movedTo = asidePathOf(path);
    try {
      await files.removeTree(movedTo);
      await files.rename(path, movedTo);
      logger.warn("Set aside a checkpoint that cannot be used", { path, movedTo, reason });
    } catch (error) {
      // A read-only disk must not keep the agent from tending the pods that run.
      logger.warn("Ignoring a checkpoint that can be neither used nor moved", {
        path,
        reason,
        error: messageOf(error),
      });
    }
  }

  return {
    async load(decode) {
      try {
        const json: unknown = JSON.parse(await files.readText(path));
        const state = decode(json);
        written = JSON.stringify(json);
        return { kind: "loaded", state };
      } catch (error) {
        if (codeOf(error) === "ENOENT") return { kind: (await wasSetAside(path, files)) ? "set-aside" : "absent" };
        await setAside(messageOf(error));
        return { kind: "set-aside" };
      }
    },
    save(document) {
      wanted = JSON.stringify(document);
      const turn = lastTurn.then(writeLatest);
      lastTurn = turn.catch(() => {});
      return turn;
    },
  };
}
