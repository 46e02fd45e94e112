import { posix } from "node:path";
import { codeOf, messageOf, type Cancel, type Logger } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";

/** Watches that are made anew for each scan, since a watch stays with a folder even when its path moves on. */
export interface FolderWatch {
  /** Reports any change among the entries of a folder. */
  entriesOf(folder: string): void;
  /** Reports when something at this path changes, appears or goes, even if the folders above it are yet to be made. */
  path(path: string): void;
  close: Cancel;
}

export function createFolderWatch(files: Files, onChange: () => void, logger: Logger): FolderWatch {
  const cancels: Cancel[] = [];

  /** False if the folder is not there. */
  function watch(folder: string, only?: string): boolean {
    try {
      cancels.push(
        files.watch(folder, (name) => {
          if (only === undefined || name === undefined || name === only || name === posix.basename(folder)) onChange();
        }),
      );
    } catch (error) {
      if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return false;
      logger.debug(2, "Cannot watch for manifests; changes wait for the next rescan", {
        folder,
        err: messageOf(error),
      });
    }
    return true;
  }

  return {
    entriesOf: (folder) => void watch(folder),
    path(path) {
      let below = path;
      while (below !== posix.dirname(below) && !watch(posix.dirname(below), posix.basename(below))) {
        below = posix.dirname(below);
      }
    },
    close() {
      for (const cancel of cancels.splice(0)) cancel();
    },
  };
}
