import { join, resolve } from "node:path";
import { Failure } from "./failure.ts";

export const repositoryRoot: string = resolve(import.meta.dirname, "../../..");

/** A path in the cache folder, which the shell bootstrap chooses. */
export function cachePath(...parts: string[]): string {
  const folder = process.env["KUBELET_TS_CACHE"];
  if (!folder) throw new Failure("KUBELET_TS_CACHE is not set: start this program with ./dev");
  return join(folder, ...parts);
}
