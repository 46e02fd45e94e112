import { create } from "@bufbuild/protobuf";
import { ContainerConfigSchema, type ContainerConfig } from "@kubelet-ts/cri-client/api";
import {
  createExpander,
  CRI_LABELS,
  isStaticPod,
  latestInstance,
  podLabels,
  type Container,
  type ObservedPod,
  type Pod,
} from "@kubelet-ts/kube-model";
import type { Context } from "../context.ts";
import type { ReadyImage } from "../options.ts";
import { configError } from "./config-error.ts";
import { environmentOf } from "./environment.ts";
import { addGrant } from "./grant.ts";
import { containerAnnotations } from "./metadata.ts";
import { prepareMounts } from "./mounts.ts";
import { containerResources } from "./resources.ts";
import type { SandboxRequest } from "./sandbox.ts";
import { containerSecurity } from "./security.ts";
import { volumeDevicesOf } from "./volume-devices.ts";

export interface ContainerSources {
  readonly pod: Pod;
  readonly observed: ObservedPod;
  readonly sandbox: SandboxRequest;
  readonly podIps: readonly string[];
  readonly image: ReadyImage;
  readonly volumeImages: ReadonlyMap<string, string>;
  readonly restartCount: number;
}

function targetIdOf({ pod, observed }: ContainerSources, container: Container): string | undefined {
  const target = pod.spec.ephemeralContainers?.find(({ name }) => name === container.name)?.targetContainerName;
  if (!target) return undefined;
  const instance = latestInstance(observed, target);
  if (instance) return instance.id;
  throw configError(`unable to find target container ${target}`);
}

function environmentFor(
  { objects, node }: Context,
  { pod, podIps }: ContainerSources,
  container: Container,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const { namespace } = pod.metadata;
  // A static pod may be the API server itself, so it cannot wait for one.
  if (!objects.services.synced.get() && !isStaticPod(pod)) {
    throw configError("services have not yet been read at least once, cannot construct envvars");
  }
  return environmentOf(
    {
      pod,
      podIps,
      services: objects.services.list(),
      nodeIps: node.ips(),
      allocatable: node.allocatable(),
      configMap: (name) => objects.configMap(namespace, name, signal),
      secret: (name) => objects.secret(namespace, name, signal),
    },
    container,
  );
}

/** The request that creates a container. It also makes the files that the container mounts. */
export async function prepareContainerConfig(
  context: Context,
  container: Container,
  sources: ContainerSources,
  signal: AbortSignal,
): Promise<ContainerConfig> {
  const { settings, node, layout } = context;
  const { pod, sandbox, image, restartCount } = sources;
  const kernel = await context.kernel();
  const securityContext = containerSecurity(pod, container, {
    image,
    kernel,
    idMapping: sandbox.idMapping,
    targetId: targetIdOf(sources, container),
    volumeGroups: context.volumes.groupsOf(pod.metadata.uid),
    seccompDefault: settings.seccompDefault,
    seccompDir: layout.seccompDir,
  });
  const environment = await environmentFor(context, sources, container, signal);
  const grant = await context.hardware.grant(pod, container, signal);
  const variables = new Map([...Object.entries(grant.environment ?? {}), ...environment]);
  const exclusiveCpus = context.hardware.hasExclusiveCpus(pod, container.name);
  const sandboxIps = sources.observed.sandboxes[0]?.ips ?? [];
  const expanded = createExpander((name) => variables.get(name));
  const config = create(ContainerConfigSchema, {
    metadata: { name: container.name, attempt: restartCount },
    image: { image: image.imageRef, userSpecifiedImage: container.image },
    command: container.command?.map(expanded),
    args: container.args?.map(expanded),
    workingDir: container.workingDir,
    envs: [...variables].map(([key, value]) => ({ key, value })),
    mounts: await prepareMounts(context, pod, container, { ...sources, sandboxIps, environment }, signal),
    devices: volumeDevicesOf(context, pod, container),
    labels: { ...podLabels(pod), [CRI_LABELS.containerName]: container.name },
    annotations: containerAnnotations(pod, container, restartCount),
    logPath: `${container.name}/${restartCount}.log`,
    stdin: container.stdin,
    stdinOnce: container.stdinOnce,
    tty: container.tty,
    linux: {
      securityContext,
      resources: containerResources(pod, container, { settings, kernel, capacity: node.capacity(), exclusiveCpus }),
    },
  });
  return addGrant(config, grant);
}
