import {
  create,
  type DescMessage,
  type DescService,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import { sleep, type Clock } from "@kubelet-ts/base";
import {
  CgroupDriver,
  ContainerConfigSchema,
  ContainerResourcesSchema,
  ContainerState,
  LinuxContainerResourcesSchema,
  PodSandboxConfigSchema,
  type ImageService,
  type RuntimeService,
} from "../api.ts";
import { CriError } from "../errors.ts";
import type { ExecOutcome } from "./behaviour.ts";
import type { ImageStore } from "./image-store.ts";
import type { FakeContainer, Workloads } from "./workloads.ts";

type Handler<Method> = Method extends { input: infer In extends DescMessage; output: infer Out extends DescMessage }
  ? (
      request: MessageShape<In>,
      signal: AbortSignal,
    ) => MessageInitShape<Out> | void | Promise<MessageInitShape<Out> | void>
  : never;

/** A call with no handler is `UNIMPLEMENTED`, and one that returns nothing has an empty reply. */
type Handlers<Service extends DescService> = { [Name in keyof Service["method"]]?: Handler<Service["method"][Name]> };

export interface RuntimeHandlerOptions {
  clock: Clock;
  workloads: Workloads;
  images: ImageStore;
  runtimeHandlers: readonly string[];
  isNetworkReady: () => boolean;
  exec: (container: FakeContainer, command: readonly string[]) => ExecOutcome;
}

type Labels = Readonly<Record<string, string>>;

const NETWORK_NOT_READY = {
  reason: "NetworkPluginNotReady",
  message: "Network plugin returns error: cni plugin not initialized",
};

function hasLabels(labels: Labels, selector: Labels = {}): boolean {
  return Object.entries(selector).every(([key, value]) => labels[key] === value);
}

export function createRuntimeHandlers(options: RuntimeHandlerOptions): Handlers<typeof RuntimeService> {
  const { clock, workloads, images, runtimeHandlers, isNetworkReady, exec } = options;

  function running(id: string): FakeContainer {
    const container = workloads.container(id);
    if (container.status.state === ContainerState.CONTAINER_RUNNING) return container;
    throw new CriError("UNKNOWN", "container is not running");
  }

  const streamingUrl = (kind: string, id: string): { url: string } => ({ url: `http://127.0.0.1:10010/${kind}/${id}` });

  return {
    version: () => ({ version: "0.1.0", runtimeName: "fake", runtimeVersion: "1.0.0", runtimeApiVersion: "v1" }),
    status: () => ({
      status: {
        conditions: [
          { type: "RuntimeReady", status: true },
          { type: "NetworkReady", status: isNetworkReady(), ...(isNetworkReady() ? {} : NETWORK_NOT_READY) },
        ],
      },
      runtimeHandlers: ["", ...runtimeHandlers].map((name) => ({
        name,
        features: { recursiveReadOnlyMounts: true, userNamespaces: true },
      })),
      features: { supplementalGroupsPolicy: true },
    }),
    runtimeConfig: () => ({ linux: { cgroupDriver: CgroupDriver.CGROUPFS } }),
    updateRuntimeConfig() {},

    runPodSandbox({ config = create(PodSandboxConfigSchema), runtimeHandler }) {
      if (runtimeHandler !== "" && !runtimeHandlers.includes(runtimeHandler)) {
        throw new CriError("UNKNOWN", `no runtime for "${runtimeHandler}" is configured`);
      }
      return { podSandboxId: workloads.runSandbox(config, runtimeHandler) };
    },
    stopPodSandbox({ podSandboxId }) {
      if (workloads.sandboxes.has(podSandboxId)) workloads.stopSandbox(podSandboxId);
    },
    removePodSandbox: ({ podSandboxId }) => workloads.removeSandbox(podSandboxId),
    podSandboxStatus: ({ podSandboxId }) => ({ status: workloads.sandbox(podSandboxId).status }),
    listPodSandbox: ({ filter }) => ({
      items: [...workloads.sandboxes.values()]
        .filter(
          ({ status }) => status.id.startsWith(filter?.id ?? "") && hasLabels(status.labels, filter?.labelSelector),
        )
        .filter(({ status }) => status.state === (filter?.state ?? status).state)
        .map(({ status: { id, metadata, state, createdAt, labels, annotations, runtimeHandler } }) => {
          return { id, metadata, state, createdAt, labels, annotations, runtimeHandler };
        }),
    }),

    createContainer({ podSandboxId, config = create(ContainerConfigSchema) }) {
      const reference = config.image?.image ?? "";
      const image = images.find(reference);
      if (!image) throw new CriError("NOT_FOUND", `failed to resolve image "${reference}": not found`);
      return { containerId: workloads.createContainer(podSandboxId, config, image) };
    },
    startContainer: ({ containerId }) => workloads.startContainer(containerId),
    stopContainer: ({ containerId, timeout }, signal) =>
      workloads.stopContainer(containerId, Number(timeout) * 1000, signal),
    removeContainer: ({ containerId }) => workloads.removeContainer(containerId),
    containerStatus: ({ containerId }) => ({ status: workloads.container(containerId).status }),
    listContainers: ({ filter }) => ({
      containers: [...workloads.containers.values()]
        .filter(
          ({ status }) => status.id.startsWith(filter?.id ?? "") && hasLabels(status.labels, filter?.labelSelector),
        )
        .filter(({ status }) => status.state === (filter?.state ?? status).state)
        .filter(({ sandboxId }) => sandboxId.startsWith(filter?.podSandboxId ?? ""))
        .map(({ sandboxId, imageId, config, status: { id, metadata, state, createdAt, labels, annotations } }) => {
          const image = { image: config.image, imageRef: imageId, imageId };
          return { id, podSandboxId: sandboxId, metadata, state, createdAt, labels, annotations, ...image };
        }),
    }),
    updateContainerResources({ containerId, linux }) {
      const { status } = workloads.container(containerId);
      // A field that is zero keeps its value.
      const changes = Object.entries(linux ?? {}).filter(([, value]) => value !== 0n && value !== "");
      const merged = {
        ...create(LinuxContainerResourcesSchema, status.resources?.linux),
        ...Object.fromEntries(changes),
      };
      status.resources = create(ContainerResourcesSchema, { linux: merged });
    },
    containerStats({ containerId }) {
      const { id, metadata } = running(containerId).status;
      // Every process uses one mebibyte.
      return { stats: { attributes: { id, metadata }, memory: { usageBytes: { value: 2n ** 20n } } } };
    },
    reopenContainerLog: ({ containerId }) => void running(containerId),

    async execSync({ containerId, cmd, timeout }, signal) {
      const { exitCode, stdout = "", stderr = "", durationMs = 0 } = exec(running(containerId), cmd);
      const limitMs = timeout > 0n ? Number(timeout) * 1000 : Infinity;
      if (durationMs > 0) await sleep(clock, Math.min(durationMs, limitMs), signal);
      const timedOut = `failed to exec in container: timeout ${timeout}s exceeded: context deadline exceeded`;
      if (durationMs > limitMs) throw new CriError("DEADLINE_EXCEEDED", timedOut);
      return { exitCode, stdout: Buffer.from(stdout), stderr: Buffer.from(stderr) };
    },
    exec: ({ containerId }) => streamingUrl("exec", running(containerId).status.id),
    attach: ({ containerId }) => streamingUrl("attach", running(containerId).status.id),
    portForward: ({ podSandboxId }) => streamingUrl("portforward", workloads.sandbox(podSandboxId).status.id),
  };
}

export function createImageHandlers(images: ImageStore, nowNs: () => bigint): Handlers<typeof ImageService> {
  return {
    listImages: () => ({ images: images.list() }),
    imageStatus: ({ image }) => ({ image: images.find(image?.image ?? "") }),
    pullImage: async ({ image, auth }, signal) => ({
      imageRef: (await images.pull(image?.image ?? "", auth, signal)).id,
    }),
    removeImage: ({ image }) => images.remove(image?.image ?? ""),
    imageFsInfo: () => ({
      imageFilesystems: [
        {
          timestamp: nowNs(),
          fsId: { mountpoint: "/var/lib/containerd" },
          usedBytes: { value: images.list().reduce((sum, { size }) => sum + size, 0n) },
          inodesUsed: { value: BigInt(images.list().length) },
        },
      ],
    }),
  };
}
