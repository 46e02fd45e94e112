import { nodes, pods } from "@kubelet-ts/kube-client";
import type { Footprint } from "../agent.ts";
import { CLAIMS, DATA_FILE, DISKS } from "../world/csi-driver.ts";
import { NODE_NAME } from "../world/profile.ts";
import type { World } from "../world/world.ts";

function* pathsBelow(world: World, folder: string, kind?: "directory"): Generator<string> {
  for (const entry of world.host.now.stat(folder) ? world.host.now.list(folder) : []) {
    if (!kind || entry.kind === kind) yield `${folder}/${entry.name}`;
    if (entry.kind === "directory") yield* pathsBelow(world, `${folder}/${entry.name}`, kind);
  }
}

/** What a node that has no pods still holds of those that it had. */
export function* leftovers(world: World): Generator<string> {
  const { api, cri, host, layout } = world;
  for (const { metadata } of api.list(pods)) yield `the pod ${metadata.name}`;
  for (const { status } of cri.sandboxes()) yield `a sandbox of ${status.metadata?.uid}`;
  for (const { target } of host.now.mounts.list())
    if (target.startsWith(`${layout.rootDir}/`)) yield `the mount ${target}`;
  for (const folder of [layout.podsDir, layout.podLogsDir, layout.containerLogLinksDir])
    yield* pathsBelow(world, folder);
  for (const path of pathsBelow(world, layout.stateDir)) if (path.includes("/", layout.stateDir.length + 1)) yield path;
  for (const path of pathsBelow(world, `${layout.rootDir}/plugins/kubernetes.io/csi`))
    if (/\/[0-9a-f]{64}/.test(path)) yield path;
  for (const path of pathsBelow(world, "/sys/fs/cgroup", "directory"))
    if (path.includes("/pod")) yield `the cgroup ${path}`;
  for (const name of api.get(nodes, { name: NODE_NAME })?.status?.volumesInUse ?? []) yield `${name} in volumesInUse`;
}

export function lostData({ host }: World): string | undefined {
  const emptied = CLAIMS.find((name) => !host.now.stat(`${DISKS}/${name}/${DATA_FILE}`));
  return emptied && `the data on ${emptied} is gone`;
}

export function excess(footprint: Footprint, allowed: Footprint): string | undefined {
  const kind = (Object.keys(footprint) as (keyof Footprint)[]).find((each) => footprint[each] > allowed[each]);
  return kind && `${footprint[kind]} ${kind} instead of ${allowed[kind]}`;
}
