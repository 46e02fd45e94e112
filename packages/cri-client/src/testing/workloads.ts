import { create } from "@bufbuild/protobuf";
import { abortable, type Cancel, type Clock } from "@kubelet-ts/base";
import {
  ContainerEventType,
  ContainerState,
  ContainerStatusSchema,
  NamespaceMode,
  PodSandboxNetworkStatusSchema,
  PodSandboxState,
  PodSandboxStatusSchema,
  type ContainerConfig,
  type ContainerStatus,
  type Image,
  type PodSandboxConfig,
  type PodSandboxStatus,
} from "../api.ts";
import { CriError } from "../errors.ts";
import type { ContainerBehaviour } from "./behaviour.ts";
import { sha256 } from "./image-store.ts";

export interface FakeSandbox {
  readonly config: PodSandboxConfig;
  readonly status: PodSandboxStatus;
}

export interface FakeContainer {
  readonly sandboxId: string;
  readonly imageId: string;
  readonly config: ContainerConfig;
  readonly status: ContainerStatus;
}

export interface WorkloadOptions {
  clock: Clock;
  behaviourOf: (container: FakeContainer) => ContainerBehaviour;
  isNetworkReady: () => boolean;
  announce: (type: ContainerEventType, id: string, sandboxId: string) => void;
}

/** Sandboxes and containers, and the moves between their states. */
export interface Workloads {
  readonly sandboxes: ReadonlyMap<string, FakeSandbox>;
  readonly containers: ReadonlyMap<string, FakeContainer>;
  nowNs(): bigint;
  /** These two throw `NOT_FOUND`. */
  sandbox(id: string): FakeSandbox;
  container(id: string): FakeContainer;
  containersOf(sandboxId: string): FakeContainer[];
  runSandbox(config: PodSandboxConfig, runtimeHandler: string): string;
  killSandbox(id: string): void;
  stopSandbox(id: string): void;
  removeSandbox(id: string): void;
  createContainer(sandboxId: string, config: ContainerConfig, image: Image): string;
  startContainer(id: string): void;
  stopContainer(id: string, graceMs: number, signal: AbortSignal): Promise<void>;
  exit(id: string, exitCode: number, reason?: string): void;
  removeContainer(id: string): void;
}

interface Process {
  readonly stopAfterMs: number;
  /** Run when it exits: they cancel its timers and wake those who wait for it. */
  readonly onExit: Cancel[];
}

const KILLED = 137;

function sandboxName({ metadata }: PodSandboxConfig, attempt = metadata?.attempt): string {
  return [metadata?.name, metadata?.namespace, metadata?.uid, attempt].join("_");
}

function describeContainer(sandbox: FakeSandbox, config: ContainerConfig, image: Image): ContainerStatus {
  const { metadata, labels, annotations, mounts, logPath, linux } = config;
  const { logDirectory } = sandbox.config;
  const gid = linux?.securityContext?.runAsGroup?.value ?? 0n;
  const uid = linux?.securityContext?.runAsUser?.value ?? image.uid?.value ?? 0n;
  return create(ContainerStatusSchema, {
    metadata,
    labels,
    annotations,
    mounts,
    image: { image: image.repoTags[0] ?? image.id },
    imageRef: image.repoDigests[0] ?? image.id,
    logPath: logDirectory && logPath ? `${logDirectory}/${logPath}` : "",
    resources: { linux: linux?.resources },
    user: { linux: { uid, gid, supplementalGroups: [gid, ...(linux?.securityContext?.supplementalGroups ?? [])] } },
  });
}

export function createWorkloads({ clock, behaviourOf, isNetworkReady, announce }: WorkloadOptions): Workloads {
  const sandboxes = new Map<string, FakeSandbox>();
  const containers = new Map<string, FakeContainer>();
  const processes = new Map<string, Process>();
  const reservedNames = new Map<string, string>();
  let serial = 0;
  let lastAddress = 1;
  let lastNs = 0n;
  let lastWallNs = 0n;

  /** No two moments are equal, even while virtual time stands still. Like a real runtime's, they follow a clock that is set back. */
  function nowNs(): bigint {
    const wallNs = BigInt(Math.floor(clock.nowMs())) * 1_000_000n;
    lastNs = wallNs === lastWallNs ? lastNs + 1n : wallNs;
    lastWallNs = wallNs;
    return lastNs;
  }

  function reserve(kind: "sandbox" | "container", name: string): string {
    const holder = [...reservedNames].find(([, reserved]) => reserved === name)?.[0];
    const refusal = `failed to reserve ${kind} name "${name}": name "${name}" is reserved for "${holder}"`;
    if (holder) throw new CriError("FAILED_PRECONDITION", refusal);
    const id = sha256(String((serial += 1)));
    reservedNames.set(id, name);
    return id;
  }

  function existing<T>(kind: string, all: ReadonlyMap<string, T>, id: string): T {
    const found = all.get(id);
    if (!found) throw new CriError("NOT_FOUND", `${kind} "${id}": not found`);
    return found;
  }

  function allocateAddress(id: string): string {
    const refusal = `failed to setup network for sandbox "${id}": cni plugin not initialized`;
    if (!isNetworkReady()) {
      reservedNames.delete(id);
      throw new CriError("UNKNOWN", refusal);
    }
    lastAddress += 1;
    return `10.88.${(lastAddress >> 8) & 255}.${lastAddress & 255}`;
  }

  function finish({ status }: FakeContainer, exitCode: number, reason: string): void {
    Object.assign(status, { state: ContainerState.CONTAINER_EXITED, finishedAt: nowNs(), exitCode, reason });
  }

  const self: Workloads = {
    sandboxes,
    containers,
    nowNs,
    sandbox: (id) => existing("sandbox", sandboxes, id),
    container: (id) => existing("container", containers, id),
    containersOf: (id) => [...containers.values()].filter(({ sandboxId }) => sandboxId === id),

    runSandbox(config, runtimeHandler) {
      const { metadata, labels, annotations } = config;
      if (!metadata) throw new CriError("UNKNOWN", "sandbox config must include metadata");
      const id = reserve("sandbox", sandboxName(config));
      const options = config.linux?.securityContext?.namespaceOptions;
      const status = create(PodSandboxStatusSchema, {
        id,
        metadata,
        labels,
        annotations,
        runtimeHandler,
        createdAt: nowNs(),
        network: { ip: options?.network === NamespaceMode.NODE ? "" : allocateAddress(id) },
        linux: { namespaces: { options } },
      });
      sandboxes.set(id, { config, status });
      announce(ContainerEventType.CONTAINER_CREATED_EVENT, id, id);
      announce(ContainerEventType.CONTAINER_STARTED_EVENT, id, id);
      return id;
    },
    killSandbox(id) {
      const { status } = self.sandbox(id);
      if (status.state === PodSandboxState.SANDBOX_NOTREADY) return;
      status.state = PodSandboxState.SANDBOX_NOTREADY;
      announce(ContainerEventType.CONTAINER_STOPPED_EVENT, id, id);
    },
    stopSandbox(id) {
      for (const { status } of self.containersOf(id)) self.exit(status.id, KILLED);
      self.killSandbox(id);
      self.sandbox(id).status.network = create(PodSandboxNetworkStatusSchema);
    },
    removeSandbox(id) {
      if (!sandboxes.has(id)) return;
      self.stopSandbox(id);
      for (const { status } of self.containersOf(id)) self.removeContainer(status.id);
      sandboxes.delete(id);
      reservedNames.delete(id);
      announce(ContainerEventType.CONTAINER_DELETED_EVENT, id, id);
    },

    createContainer(sandboxId, config, image) {
      const sandbox = self.sandbox(sandboxId);
      if (!config.metadata) throw new CriError("UNKNOWN", "container config must include metadata");
      const id = reserve(
        "container",
        `${config.metadata.name}_${sandboxName(sandbox.config, config.metadata.attempt)}`,
      );
      const status = Object.assign(describeContainer(sandbox, config, image), { id, createdAt: nowNs() });
      containers.set(id, { sandboxId, imageId: image.id, config, status });
      announce(ContainerEventType.CONTAINER_CREATED_EVENT, id, sandboxId);
      return id;
    },
    startContainer(id) {
      const container = self.container(id);
      const { status, sandboxId } = container;
      if (status.state !== ContainerState.CONTAINER_CREATED) {
        throw new CriError("UNKNOWN", `container "${id}" has already been started`);
      }
      const { exitAfterMs, exitCode = 0, stopAfterMs = 0, startError } = behaviourOf(container);
      const isSandboxReady = self.sandbox(sandboxId).status.state === PodSandboxState.SANDBOX_READY;
      const failure = isSandboxReady ? startError : `sandbox container "${sandboxId}" is not running`;
      if (failure !== undefined) {
        // As in containerd, no event tells of this.
        finish(container, 128, "StartError");
        status.message = failure;
        throw new CriError("UNKNOWN", failure);
      }
      Object.assign(status, { state: ContainerState.CONTAINER_RUNNING, startedAt: nowNs() });
      const onExit = exitAfterMs === undefined ? [] : [clock.after(exitAfterMs, () => self.exit(id, exitCode))];
      processes.set(id, { stopAfterMs, onExit });
      announce(ContainerEventType.CONTAINER_STARTED_EVENT, id, sandboxId);
    },
    async stopContainer(id, graceMs, signal) {
      const running = processes.get(id);
      if (!running) return;
      if (graceMs <= 0 || running.stopAfterMs === 0) {
        self.exit(id, graceMs <= 0 ? KILLED : 0);
        return;
      }
      // The signal has been sent whatever becomes of the call, but only a caller that stays gets the kill.
      if (running.stopAfterMs !== Infinity)
        running.onExit.push(clock.after(running.stopAfterMs, () => self.exit(id, 0)));
      const cancelKill = clock.after(graceMs, () => self.exit(id, KILLED));
      await abortable(new Promise<void>((resolve) => running.onExit.push(resolve)), signal).finally(cancelKill);
    },
    exit(id, exitCode, reason = exitCode === 0 ? "Completed" : "Error") {
      const container = self.container(id);
      const running = processes.get(id);
      if (!running) return;
      processes.delete(id);
      finish(container, exitCode, reason);
      for (const callback of running.onExit) callback();
      announce(ContainerEventType.CONTAINER_STOPPED_EVENT, id, container.sandboxId);
    },
    removeContainer(id) {
      const container = containers.get(id);
      if (!container) return;
      self.exit(id, KILLED);
      containers.delete(id);
      reservedNames.delete(id);
      announce(ContainerEventType.CONTAINER_DELETED_EVENT, id, container.sandboxId);
    },
  };
  return self;
}
