import { ContainerState, PodSandboxState, type Container as ListedContainer } from "@kubelet-ts/cri-client/api";
import {
  CRI_ANNOTATIONS,
  CRI_LABELS,
  namelessPod,
  type Container,
  type Pod,
  type PodUid,
} from "@kubelet-ts/kube-model";
import { unlessAbsent } from "./absent.ts";
import type { Context } from "./context.ts";
import { hasNetwork, hostPortsIn, type Ports } from "./held-ports.ts";

/** A pod that has left traces on this node. */
export interface FoundPod {
  /** As much of it as the traces tell, which is enough to stop and remove it. */
  readonly pod: Pod;
  /** A sandbox of it is ready, so it was admitted and has been running since. */
  readonly running: boolean;
  /** The host ports that lead to it now, through a sandbox's network or to a container that runs. */
  readonly heldPorts: NonNullable<Container["ports"]>;
}

type Identity = Pod["metadata"];
type Traces = { pod: Pod; running: boolean; heldPorts: Ports };

function identityOf(labels: Readonly<Record<string, string>>): Identity | undefined {
  const [name, namespace, uid] = [CRI_LABELS.podName, CRI_LABELS.podNamespace, CRI_LABELS.podUid].map(
    (key) => labels[key],
  );
  return name && namespace && uid ? { name, namespace, uid } : undefined;
}

/** A kubelet wrote it, but a damaged one must not keep a pod from being stopped. */
function jsonAnnotation<T>(text: string | undefined): T | undefined {
  try {
    return text === undefined ? undefined : (JSON.parse(text) as T);
  } catch {
    return undefined;
  }
}

function recover(pod: Pod, { labels, annotations }: ListedContainer): void {
  const name = labels[CRI_LABELS.containerName];
  if (!name || pod.spec.containers.some((container) => container.name === name)) return;
  pod.spec.containers.push({
    name,
    ports: jsonAnnotation<Container["ports"]>(annotations[CRI_ANNOTATIONS.ports]),
    lifecycle: { preStop: jsonAnnotation(annotations[CRI_ANNOTATIONS.preStopHandler]) },
  });
  const grace = Number(annotations[CRI_ANNOTATIONS.terminationGracePeriod]);
  if (Number.isInteger(grace)) pod.spec.terminationGracePeriodSeconds = grace;
}

/** Every pod with a sandbox, a container, logs or a folder. What lacks a kubelet's labels is not ours, and is left. */
export async function discoverPods(context: Context, signal: AbortSignal): Promise<FoundPod[]> {
  const { runtime, host, layout } = context;
  const folders = async (path: string): Promise<string[]> =>
    ((await unlessAbsent(host.files.list(path))) ?? [])
      .filter(({ kind }) => kind === "directory")
      .map(({ name }) => name);
  const [{ items }, { containers }, logFolders, podFolders] = await Promise.all([
    runtime.listPodSandbox({}, { signal }),
    runtime.listContainers({}, { signal }),
    folders(layout.podLogsDir),
    folders(layout.podsDir),
  ]);

  const found = new Map<PodUid, Traces>();
  const entryOf = (metadata: Identity): Traces => {
    const entry = found.get(metadata.uid) ?? {
      pod: { metadata, spec: { containers: [] } },
      running: false,
      heldPorts: [],
    };
    found.set(metadata.uid, entry);
    return entry;
  };
  for (const sandbox of items.toSorted((a, b) => Number(a.createdAt - b.createdAt))) {
    const { labels, annotations, state } = sandbox;
    const identity = identityOf(labels);
    if (!identity) continue;
    const entry = entryOf({ ...identity, annotations });
    entry.running ||= state === PodSandboxState.SANDBOX_READY;
    const ports = hostPortsIn(jsonAnnotation(annotations[CRI_ANNOTATIONS.hostPorts]));
    if (ports.length > 0 && (await hasNetwork(context, sandbox, signal))) entry.heldPorts.push(...ports);
  }
  for (const container of containers) {
    const identity = identityOf(container.labels);
    if (!identity) continue;
    const entry = entryOf(identity);
    recover(entry.pod, container);
    // The Go kubelet's sandboxes do not name their ports.
    if (entry.running || container.state === ContainerState.CONTAINER_RUNNING)
      entry.heldPorts.push(...hostPortsIn(jsonAnnotation(container.annotations[CRI_ANNOTATIONS.ports])));
  }
  for (const folder of logFolders) {
    const [, namespace, name, uid] = /^([^_]+)_([^_]+)_([\w-]+)$/.exec(folder) ?? [];
    if (namespace && name && uid) entryOf({ name, namespace, uid });
  }
  for (const uid of podFolders) entryOf(namelessPod(uid).metadata);
  return [...found.values()];
}

export type RunningPod = Identity & { readonly annotations: Readonly<Record<string, string>> };

export async function runningPods({ runtime }: Context, signal: AbortSignal): Promise<RunningPod[]> {
  const filter = { state: { state: PodSandboxState.SANDBOX_READY } };
  const { items } = await runtime.listPodSandbox({ filter }, { signal });
  return items.flatMap(({ labels, annotations }) => {
    const identity = identityOf(labels);
    return identity ? [{ ...identity, annotations }] : [];
  });
}
