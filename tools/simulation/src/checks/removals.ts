import { pods } from "@kubelet-ts/kube-client";
import { CRI_LABELS, isTerminalPhase } from "@kubelet-ts/kube-model";
import { describeRun, type Run } from "../world/processes.ts";
import { MANIFESTS } from "../world/profile.ts";
import { nameOf, type Subject } from "../world/subjects.ts";
import type { HostCall } from "../world/world.ts";
import type { Invariant } from "./check.ts";

const isRemoval = ({ operation }: HostCall): boolean =>
  operation === "remove" || operation === "removeTree" || operation === "unmount";
const isWithin = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);
const mountsOf = ({ container }: Run): string[] => container.config.mounts.map(({ hostPath }) => hostPath);
/** These are only empty folders of the node's disk unless something is mounted on them. */
const MOUNT_POINT = /~csi\/|~secret\/|~projected\/|~empty-dir\/memory|\/volume-subpaths\//;

export const nothingPulledAway: Invariant = ({ cri, host, hostCalls, processes }, fail) => {
  hostCalls.subscribe((call) => {
    if (!isRemoval(call)) return;
    for (const run of processes.running()) {
      const isItsCgroup = call.path.endsWith(run.sandbox.config.linux?.cgroupParent ?? "\0");
      const isUsed = [...mountsOf(run), run.container.status.logPath].some((path) => isWithin(call.path, path));
      if (isItsCgroup || isUsed) fail(`${call.operation} ${call.path} while ${describeRun(run)} runs`);
    }
  });

  function forbid(call: string, affects: (run: Run) => boolean): void {
    const run = processes.running().find(affects);
    if (run) fail(`${call} while ${describeRun(run)} runs`);
  }
  cri.intercept("removeContainer", ({ containerId }) =>
    forbid("RemoveContainer", ({ container }) => container.status.id === containerId),
  );
  for (const method of ["stopPodSandbox", "removePodSandbox"] as const)
    cri.intercept(method, ({ podSandboxId }) => forbid(method, ({ sandbox }) => sandbox.status.id === podSandboxId));

  processes.onStart((run) => {
    const mounted = host.now.mounts.list().map(({ target }) => target);
    const isThere = (path: string): boolean =>
      MOUNT_POINT.test(path) ? mounted.includes(path) : !!host.now.stat(path);
    const missing = mountsOf(run).find((path) => !isThere(path));
    if (missing) fail(`${describeRun(run)} starts without ${missing}`);
  });
};

export const removedOnlyWhenUnwanted: Invariant = ({ api, cri, hostCalls, boots, subjects, layout }, fail) => {
  const asked = new Set<Subject["source"]>();
  boots.subscribe(() => asked.clear());
  api.inject(({ verb, resource }) => {
    if (verb === "list" && resource === pods.plural) asked.add("api");
    return undefined;
  });

  function requireSynced(what: string, uid = ""): void {
    const subject = subjects.withUid(uid);
    if (subject && !asked.has(subject.source)) fail(`${what} of ${nameOf(subject)} before its source was read`);
  }

  function isWanted({ pod, source, wasWithdrawn }: Subject): boolean {
    return !wasWithdrawn && (source === "file" || !isTerminalPhase(api.get(pods, pod.metadata)?.status?.phase));
  }

  for (const method of ["stopContainer", "removeContainer"] as const) {
    cri.intercept(method, ({ containerId }) => {
      const container = cri.containers().find(({ status }) => status.id === containerId);
      requireSynced(method, container?.status.labels[CRI_LABELS.podUid]);
    });
  }
  for (const method of ["stopPodSandbox", "removePodSandbox"] as const) {
    cri.intercept(method, ({ podSandboxId }) =>
      requireSynced(method, cri.sandboxes().find(({ status }) => status.id === podSandboxId)?.status.metadata?.uid),
    );
  }
  hostCalls.subscribe((call) => {
    if (call.operation === "list" && call.path === MANIFESTS) asked.add("file");
    if (!isRemoval(call) || !isWithin(layout.podsDir, call.path)) return;
    const [uid = "", ...rest] = call.path.slice(layout.podsDir.length + 1).split("/");
    requireSynced(`${call.operation} ${call.path}`, uid);
    const subject = subjects.withUid(uid);
    if (rest.length === 0 && subject && isWanted(subject))
      fail(`the folder of ${nameOf(subject)} goes, though it is wanted`);
  });
};
