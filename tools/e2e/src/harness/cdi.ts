import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { readNode } from "./api.ts";

/** Describes devices to the runtime, each of which sets `CDI_NAME=yes`. Gives the function that qualifies a name. */
export function writeCdiSpec(kind: string, names: readonly string[]): (name: string) => string {
  const devices = names.map((name) => ({ name, containerEdits: { env: [`CDI_${name}=yes`] } }));
  const path = `/run/cdi/${kind}`;
  mkdirSync("/run/cdi", { recursive: true });
  writeFileSync(path, JSON.stringify({ cdiVersion: "0.5.0", kind: `e2e.test/${kind}`, devices }));
  renameSync(path, `${path}.json`);
  return (name) => `e2e.test/${kind}=${name}`;
}

/** A script that prints the names of the container's CDI devices. */
export const printCdiDevices = "echo $(env | sed -n 's/^CDI_\\(.*\\)=yes/\\1/p' | sort)";

/** What that script prints for these devices. Before version 2, containerd ignores them unless it is told otherwise. */
export async function cdiOutput(names: string): Promise<string> {
  return (await readNode()).status?.nodeInfo?.containerRuntimeVersion.includes("://1.") ? "" : names;
}
