import { codeOf, createBackOff, createWakeup, type Cancel, type Clock, type Logger } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";

/** By path, a text that changes when a socket is replaced. */
export type Sockets = ReadonlyMap<string, string>;

/** Reports the sockets in a folder and below it, at first and after each change, until the signal aborts. */
export async function watchSockets(
  top: string,
  { files, clock, logger }: { files: Files; clock: Clock; logger: Logger },
  onScan: (sockets: Sockets) => void,
  signal: AbortSignal,
): Promise<never> {
  const changed = createWakeup(clock);
  const backOff = createBackOff({ initialMs: 1000, maxMs: 60_000 });

  async function scan(folder: string, found: Map<string, string>, watches: Cancel[]): Promise<void> {
    // The watch comes first, so that nothing falls between it and the list.
    watches.push(files.watch(folder, changed.wake));
    for (const { name, kind } of await files.list(folder)) {
      if (name.startsWith(".") || kind === "file") continue;
      const path = `${folder}/${name}`;
      try {
        const info = kind === "directory" ? await scan(path, found, watches) : await files.stat(path);
        // A filesystem hands a freed inode number to the very next file.
        if (info?.kind === "socket") found.set(path, `${info.inode} ${info.mtimeMs}`);
      } catch (error) {
        if (!["ENOENT", "ENOTDIR", "ELOOP"].includes(codeOf(error) ?? "")) throw error;
      }
    }
  }

  for (;;) {
    const watches: Cancel[] = [];
    let retryMs = Infinity;
    try {
      const found = new Map<string, string>();
      await files.makeDir(top, { mode: 0o750 });
      await scan(top, found, watches);
      backOff.reset();
      onScan(found);
    } catch (error) {
      retryMs = backOff.nextMs();
      logger.error("Cannot look for plugins", error, { folder: top, retryMs });
    }
    await changed.wait(signal, retryMs).finally(() => watches.forEach((cancel) => cancel()));
  }
}
