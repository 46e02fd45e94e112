import { messageOf, silentLogger, type Logger } from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";

export interface StandardFoldersOptions {
  layout: { readonly rootDir: string; readonly podLogsDir: string; readonly containerLogLinksDir: string };
  host?: Pick<Host, "files">;
  logger?: Logger;
}

/**
 * Makes the folders that others take for granted: storage drivers and log shippers mount them with the hostPath type
 * `Directory`, and the runtime writes to `checkpoints`. A full or read-only disk gets a warning, and stops nothing.
 */
export async function makeStandardFolders(options: StandardFoldersOptions): Promise<void> {
  const { layout, host: { files } = systemHost, logger = silentLogger } = options;
  const folders: [path: string, mode: number][] = [
    [`${layout.rootDir}/pods`, 0o750],
    [`${layout.rootDir}/plugins`, 0o750],
    [`${layout.rootDir}/checkpoints`, 0o700],
    [layout.podLogsDir, 0o750],
    [layout.containerLogLinksDir, 0o755],
  ];
  for (const [path, mode] of folders) {
    await files
      .makeDir(path, { mode })
      .catch((error: unknown) => logger.warn("Cannot make a folder", { path, err: messageOf(error) }));
  }
}
