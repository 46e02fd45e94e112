import { join } from "node:path";
import { cached } from "./cache.ts";
import { findConda, installFromCondaForge } from "./conda.ts";
import { installRelease, type ReleaseFile } from "./releases.ts";

const site = "nodejs.org/dist/v20.19.0";
const release: ReleaseFile = {
  kind: "archive",
  stripComponents: 1,
  address: `${site}/node-v20.19.0-linux-${process.arch}.tar.gz`,
  checksums: `${site}/SHASUMS256.txt`,
};

/** The folder of `node` and `npm` for Node 20, the oldest that the packages support. */
export async function ensureOldestNode(): Promise<string> {
  const conda = findConda();
  const prefix = await (conda
    ? cached("node-20", "conda-forge", (folder) => installFromCondaForge(conda, ["nodejs>=20.19,<21"], folder))
    : cached("node-20", "its release site", (folder) => installRelease([release], folder)));
  return join(prefix, "bin");
}
