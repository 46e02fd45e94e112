import { fromJson, toJson, type JsonValue } from "@bufbuild/protobuf";
import { ContainerConfigSchema, ContainerState, PodSandboxConfigSchema } from "@kubelet-ts/cri-client/api";
import { pods } from "@kubelet-ts/kube-client";
import type { Pod } from "@kubelet-ts/kube-model";
import { isReady } from "../world/processes.ts";
import { MANIFESTS } from "../world/profile.ts";
import type { World } from "../world/world.ts";

type Entry =
  | { readonly kind: "folder"; readonly mode: number; readonly tmpfs?: true }
  | { readonly kind: "file"; readonly mode: number; readonly text: string }
  | { readonly kind: "link"; readonly to: string }
  | { readonly kind: "bind"; readonly from: string };

type Workload =
  | { readonly kind: "sandbox"; readonly id: string; readonly config: JsonValue; readonly ready: boolean }
  | { readonly kind: "container"; readonly sandboxId: string; readonly config: JsonValue; readonly exitCode?: number };

/** All that an agent leaves to the next: on the disk, in the runtime and in the API server. */
export interface Snapshot {
  readonly takenAtMs: number;
  readonly disk: Readonly<Record<string, Entry>>;
  /** Oldest first, since the in-memory runtime's ids follow from the order. */
  readonly runtime: readonly Workload[];
  readonly pods: readonly Pod[];
}

function* entriesOf(world: World, path: string): Generator<[string, Entry]> {
  const { now } = world.host;
  const info = now.lstat(path);
  const mount = now.mounts.list().find(({ target }) => target === path);
  if (mount && mount.root !== "/" && path !== world.layout.rootDir) yield [path, { kind: "bind", from: mount.root }];
  else if (info?.kind === "symlink") yield [path, { kind: "link", to: now.readLink(path) }];
  else if (info?.kind === "file") yield [path, { kind: "file", mode: info.mode, text: now.readText(path) }];
  // A private key has no place in a repository.
  else if (info?.kind === "directory" && !path.endsWith("/pki")) {
    yield [path, { kind: "folder", mode: info.mode, ...(mount?.type === "tmpfs" && { tmpfs: true }) }];
    for (const { name } of now.list(path)) yield* entriesOf(world, `${path}/${name}`);
  }
}

function workloadsOf({ cri }: World): Workload[] {
  const sandboxes = cri.sandboxes().map((sandbox): [bigint, Workload] => {
    const { id, createdAt } = sandbox.status;
    return [
      createdAt,
      { kind: "sandbox", id, config: toJson(PodSandboxConfigSchema, sandbox.config), ready: isReady(sandbox) },
    ];
  });
  const containers = cri.containers().map(({ sandboxId, config, status }): [bigint, Workload] => {
    const exitCode = status.state === ContainerState.CONTAINER_EXITED ? status.exitCode : undefined;
    return [
      status.createdAt,
      { kind: "container", sandboxId, config: toJson(ContainerConfigSchema, config), exitCode },
    ];
  });
  return [...sandboxes, ...containers].toSorted(([a], [b]) => Number(a - b)).map(([, workload]) => workload);
}

export function takeSnapshot(world: World): Snapshot {
  const { layout, api, clock } = world;
  const roots = [layout.rootDir, layout.podLogsDir, layout.containerLogLinksDir, MANIFESTS];
  const disk = Object.fromEntries(roots.flatMap((root) => [...entriesOf(world, root)]));
  return { takenAtMs: clock.nowMs(), disk, runtime: workloadsOf(world), pods: api.list(pods) };
}

function restoreDisk({ host: { now } }: World, disk: Snapshot["disk"]): void {
  for (const [path, entry] of Object.entries(disk)) {
    if (entry.kind === "link") now.symlink(entry.to, path);
    else if (entry.kind === "file") now.write(path, entry.text, { mode: entry.mode });
    else now.makeDir(path, entry.kind === "folder" ? { mode: entry.mode } : {});
    if (entry.kind === "folder" && entry.tmpfs) now.mounts.mount({ source: "tmpfs", target: path, type: "tmpfs" });
  }
  for (const [target, entry] of Object.entries(disk)) {
    if (entry.kind === "bind") now.mounts.bind({ source: entry.from, target });
  }
}

async function restoreRuntime({ cri }: World, workloads: Snapshot["runtime"]): Promise<void> {
  const { runtime } = cri.client();
  for (const workload of workloads) {
    if (workload.kind === "sandbox") {
      await runtime.runPodSandbox({ config: fromJson(PodSandboxConfigSchema, workload.config) });
      continue;
    }
    const config = fromJson(ContainerConfigSchema, workload.config);
    const { containerId } = await runtime.createContainer({ podSandboxId: workload.sandboxId, config });
    await runtime.startContainer({ containerId });
    if (workload.exitCode !== undefined) cri.exit(containerId, workload.exitCode);
  }
  for (const workload of workloads) {
    if (workload.kind === "sandbox" && !workload.ready) await runtime.stopPodSandbox({ podSandboxId: workload.id });
  }
}

export async function restoreSnapshot(world: World, snapshot: Snapshot): Promise<void> {
  const { api, clock } = world;
  await clock.advance(snapshot.takenAtMs - clock.nowMs());
  restoreDisk(world, snapshot.disk);
  await clock.drive(restoreRuntime(world, snapshot.runtime));
  for (const pod of snapshot.pods)
    api.create(pods, { ...pod, metadata: { ...pod.metadata, resourceVersion: undefined } });
}
