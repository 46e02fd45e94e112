import {
  ContainerState,
  NamespaceMode,
  PodSandboxState,
  type Container as ListedContainer,
  type ContainerStatus,
  type PodSandbox,
} from "@kubelet-ts/cri-client/api";
import {
  CRI_ANNOTATIONS,
  CRI_LABELS,
  type ObservedContainer,
  type ObservedPod,
  type ObservedSandbox,
  type Pod,
} from "@kubelet-ts/kube-model";
import { unlessAbsent } from "./absent.ts";
import type { Context } from "./context.ts";
import { withLostContainers } from "./lost-containers.ts";
import { terminationMessageOf } from "./termination-message.ts";

/** A sandbox, or a container in it, that a call has just made or started. */
export interface BroughtUp {
  readonly sandboxId: string;
  readonly containerId?: string;
}

export interface Observer {
  /** Lists the pod's sandboxes and containers, and asks for the status of only those that differ from `previous`. */
  observe(pod: Pod, previous: ObservedPod, signal: AbortSignal): Promise<ObservedPod>;
  /** Asks about these alone, and takes the rest from `previous`. It gives nothing if one of them is gone already. */
  amend(
    pod: Pod,
    previous: ObservedPod,
    changes: readonly BroughtUp[],
    signal: AbortSignal,
  ): Promise<ObservedPod | undefined>;
}

function stateOf(state: ContainerState): ObservedContainer["state"] {
  if (state === ContainerState.CONTAINER_CREATED) return "created";
  if (state === ContainerState.CONTAINER_RUNNING) return "running";
  return state === ContainerState.CONTAINER_EXITED ? "exited" : "unknown";
}

const toMs = (nanos: bigint): number => (nanos > 0n ? Number(nanos / 1_000_000n) : 0);

/** Annotations that are read later. The rest would only take up memory. */
function keptAnnotations(annotations: Record<string, string>): Record<string, string> {
  return { [CRI_ANNOTATIONS.hash]: annotations[CRI_ANNOTATIONS.hash] ?? "" };
}

function detailsOf(status: ContainerStatus): Pick<ObservedContainer, "user" | "resources" | "recursiveReadOnlyPaths"> {
  const user = status.user?.linux;
  const resources = status.resources?.linux;
  return {
    user: user && {
      uid: Number(user.uid),
      gid: Number(user.gid),
      supplementalGroups: user.supplementalGroups.map(Number),
    },
    resources: resources && {
      cpuShares: resources.cpuShares,
      cpuQuotaMicros: resources.cpuQuota,
      cpuPeriodMicros: resources.cpuPeriod,
      memoryLimitBytes: resources.memoryLimitInBytes,
    },
    recursiveReadOnlyPaths: status.mounts
      .filter((mount) => mount.recursiveReadOnly)
      .map((mount) => mount.containerPath),
  };
}

const isPresent = <T>(found: T | undefined): found is T => found !== undefined;

function identityOf({
  id,
  metadata,
  createdAt,
}: Pick<PodSandbox, "id" | "metadata" | "createdAt">): Pick<ObservedSandbox, "id" | "attempt" | "createdAtMs"> {
  return { id, attempt: metadata?.attempt ?? 0, createdAtMs: toMs(createdAt) };
}

/** Counts order them, since the clock may have been set back between two instances. */
function assemble(
  pod: Pod,
  previous: ObservedPod,
  sandboxes: ObservedSandbox[],
  present: ObservedContainer[],
): ObservedPod {
  return {
    sandboxes: sandboxes.toSorted((a, b) => b.attempt - a.attempt || b.createdAtMs - a.createdAtMs),
    containers: withLostContainers(present, previous.containers, pod).toSorted(
      (a, b) => b.restartCount - a.restartCount || b.createdAtMs - a.createdAtMs,
    ),
  };
}

export function createObserver(context: Context): Observer {
  const { runtime } = context;
  let runtimeName: string | undefined;

  async function inspectSandbox(id: string, signal: AbortSignal): Promise<ObservedSandbox | undefined> {
    const status = (await unlessAbsent(runtime.podSandboxStatus({ podSandboxId: id }, { signal })))?.status;
    if (!status) return undefined;
    const hostNetwork = status.linux?.namespaces?.options?.network === NamespaceMode.NODE;
    const ips = [status.network?.ip ?? "", ...(status.network?.additionalIps ?? []).map(({ ip }) => ip)];
    const ready = status.state === PodSandboxState.SANDBOX_READY;
    return { ...identityOf({ ...status, id }), ready, hostNetwork, ips: hostNetwork ? [] : ips.filter(Boolean) };
  }

  async function inspectContainer(
    id: string,
    sandboxId: string,
    signal: AbortSignal,
  ): Promise<ObservedContainer | undefined> {
    const status = (await unlessAbsent(runtime.containerStatus({ containerId: id }, { signal })))?.status;
    if (!status) return undefined;
    const state = stateOf(status.state);
    const farewell = state === "exited" ? await terminationMessageOf(context, status, signal) : "";
    return {
      ...detailsOf(status),
      id,
      uri: `${runtimeName}://${id}`,
      sandboxId,
      name: status.labels[CRI_LABELS.containerName] ?? status.metadata?.name ?? "",
      state,
      restartCount: status.metadata?.attempt ?? 0,
      createdAtMs: toMs(status.createdAt),
      startedAtMs: toMs(status.startedAt),
      finishedAtMs: toMs(status.finishedAt),
      exitCode: status.exitCode,
      reason: status.reason,
      message: [status.message, farewell].filter(Boolean).join(": "),
      image: status.image?.image ?? "",
      imageRef: status.imageRef,
      logPath: status.logPath,
      annotations: keptAnnotations(status.annotations),
    };
  }

  return {
    async observe(pod, previous, signal) {
      runtimeName ??= (await runtime.version({}, { signal })).runtimeName;
      const request = { filter: { labelSelector: { [CRI_LABELS.podUid]: pod.metadata.uid } } };
      const [{ items }, listing] = await Promise.all([
        runtime.listPodSandbox(request, { signal }),
        runtime.listContainers(request, { signal }),
      ]);
      const sandboxOf = async (listed: PodSandbox): Promise<ObservedSandbox | undefined> => {
        const ready = listed.state === PodSandboxState.SANDBOX_READY;
        const known = previous.sandboxes.find((other) => other.id === listed.id && other.ready === ready);
        if (known) return known;
        return ready
          ? inspectSandbox(listed.id, signal)
          : { ...identityOf(listed), ready, hostNetwork: false, ips: [] };
      };
      const containerOf = async (listed: ListedContainer): Promise<ObservedContainer | undefined> => {
        const known = previous.containers.find(({ id, state }) => id === listed.id && state === stateOf(listed.state));
        return known ?? inspectContainer(listed.id, listed.podSandboxId, signal);
      };
      const [sandboxes, containers] = await Promise.all([
        Promise.all(items.map(sandboxOf)),
        Promise.all(listing.containers.map(containerOf)),
      ]);
      return assemble(pod, previous, sandboxes.filter(isPresent), containers.filter(isPresent));
    },

    async amend(pod, previous, changes, signal) {
      const [sandboxes, containers] = await Promise.all([
        Promise.all(
          changes.flatMap(({ sandboxId, containerId }) => (containerId ? [] : inspectSandbox(sandboxId, signal))),
        ),
        Promise.all(
          changes.flatMap(({ sandboxId, containerId }) =>
            containerId ? inspectContainer(containerId, sandboxId, signal) : [],
          ),
        ),
      ]);
      if (!sandboxes.every(isPresent) || !containers.every(isPresent)) return undefined;
      const isUntouched = ({ id }: { id: string }): boolean =>
        ![...sandboxes, ...containers].some((each) => each.id === id);
      const others = previous.containers.filter((each) => isUntouched(each) && each.state !== "removed");
      return assemble(
        pod,
        previous,
        [...sandboxes, ...previous.sandboxes.filter(isUntouched)],
        [...containers, ...others],
      );
    },
  };
}
