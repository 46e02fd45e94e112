import { codeOf, messageOf, type Logger } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import { parseDockerConfig } from "./docker-config.ts";
import type { Keyring } from "./keyring.ts";

/** Where the node's own Docker config is looked for, in this order, and last of all under `/`. */
export interface DockerConfigDirs {
  /** The kubelet's root folder. */
  rootDir?: string;
  workingDir?: string;
  homeDir?: string;
}

const MAX_BYTES = 10 * 1024 * 1024;

/** The first usable file wins. It is read for each pull, so a changed login counts at once. */
export async function readNodeKeyring(dirs: DockerConfigDirs, files: Files, logger: Logger): Promise<Keyring> {
  const { rootDir, workingDir, homeDir } = dirs;
  const searches = [
    { format: "config.json", folders: [rootDir, workingDir, homeDir && `${homeDir}/.docker`, "/.docker"] },
    { format: ".dockercfg", folders: [rootDir, workingDir, homeDir, "/"] },
  ] as const;
  for (const { format, folders } of searches) {
    for (const path of folders.flatMap((folder) => (folder ? `${folder.replace(/\/$/, "")}/${format}` : []))) {
      try {
        const parsed = parseDockerConfig(await files.readText(path, { maxBytes: MAX_BYTES }), format);
        if (parsed.kind === "parsed") return parsed.keyring;
        logger.warn("Ignoring a Docker config", { path, err: parsed.message });
      } catch (error) {
        if (codeOf(error) !== "ENOENT") logger.warn("Ignoring a Docker config", { path, err: messageOf(error) });
      }
    }
  }
  return [];
}
