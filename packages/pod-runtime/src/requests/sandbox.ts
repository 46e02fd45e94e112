import { create } from "@bufbuild/protobuf";
import { KubeletError } from "@kubelet-ts/base";
import { PodSandboxConfigSchema, Protocol, type PodSandboxConfig } from "@kubelet-ts/cri-client/api";
import { describePod, goQuote, nodeReference, podLabels, podReference, type Pod } from "@kubelet-ts/kube-model";
import type { Context } from "../context.ts";
import type { IdMapping } from "../user-namespaces.ts";
import { dnsConfigOf, type DnsConfig } from "./dns.ts";
import { kernelHostnameOf } from "./hostname.ts";
import { sandboxAnnotations } from "./metadata.ts";
import { sandboxResources } from "./resources.ts";
import { sandboxSecurity } from "./security.ts";

/** What a sandbox and each container in it are made from. */
export interface SandboxRequest {
  readonly config: PodSandboxConfig;
  readonly runtimeHandler: string;
  readonly idMapping?: IdMapping;
}

const MAX_RESOLV_CONF_BYTES = 10 * 2 ** 20;

async function runtimeHandlerOf({ objects }: Context, { spec }: Pod, signal: AbortSignal): Promise<string> {
  if (!spec.runtimeClassName) return "";
  const handler = await objects.runtimeHandler(spec.runtimeClassName, signal);
  if (handler.kind === "found") return handler.object;
  if (handler.kind === "unknown") throw new KubeletError("NO_RUNTIME_CLASS", handler.message);
  throw new KubeletError("NO_RUNTIME_CLASS", `runtimeclass.node.k8s.io ${goQuote(spec.runtimeClassName)} not found`);
}

export function handlerFeatures(
  { node }: Context,
  handler: string,
): { userNamespaces?: boolean; recursiveReadOnlyMounts?: boolean } {
  return node.handlers().find(({ name = "" }) => name === handler)?.features ?? {};
}

async function idMappingOf(context: Context, pod: Pod, handler: string): Promise<IdMapping | undefined> {
  if (pod.spec.hostUsers !== false) return undefined;
  if (handlerFeatures(context, handler).userNamespaces) return context.userNamespaces.rangeOf(pod.metadata.uid);
  const message = `can't set \`spec.hostUsers: false\`, RuntimeClass handler ${goQuote(handler)} does not support user namespaces`;
  throw new KubeletError("NO_USER_NAMESPACES", message);
}

async function dnsOf({ settings, host, node, events }: Context, pod: Pod): Promise<DnsConfig> {
  const { resolvConfPath: path, clusterDns, clusterDomain } = settings;
  return dnsConfigOf(pod, {
    resolvConf: path ? await host.files.readText(path, { maxBytes: MAX_RESOLV_CONF_BYTES }) : undefined,
    clusterDns,
    clusterDomain,
    nodeIps: node.ips(),
    warn(reason, message) {
      if (reason === "DNSConfigForming") return events.record(podReference(pod), "Warning", reason, message);
      events.record(nodeReference(node.name), "Warning", reason, message);
      events.record(podReference(pod), "Warning", reason, `pod: "${describePod(pod)}". ${message}`);
    },
  });
}

function portMappingsOf({
  spec,
}: Pod): { protocol: Protocol; containerPort: number; hostPort: number; hostIp: string }[] {
  const mappings = spec.containers
    .flatMap((container) => container.ports ?? [])
    .map(({ protocol, containerPort, hostPort = 0, hostIP = "" }) => ({
      protocol: protocol === "UDP" || protocol === "SCTP" ? Protocol[protocol] : Protocol.TCP,
      containerPort,
      hostPort,
      hostIp: hostIP,
    }));
  return [...new Map(mappings.map((mapping) => [JSON.stringify(mapping), mapping])).values()];
}

/** A name may use slashes, and then a dot is part of an interface's name. Runtimes want it the other way round. */
function dottedSysctl(name: string): string {
  const slashed = /[./]/.exec(name)?.[0] === "/";
  return slashed ? name.replace(/[./]/g, (separator) => (separator === "." ? "/" : ".")) : name;
}

export async function sandboxRequestOf(
  context: Context,
  pod: Pod,
  attempt: number,
  signal: AbortSignal,
): Promise<SandboxRequest> {
  const { settings, node, layout } = context;
  const { name, namespace, uid, labels } = pod.metadata;
  const runtimeHandler = await runtimeHandlerOf(context, pod, signal);
  const idMapping = await idMappingOf(context, pod, runtimeHandler);
  const sysctls = pod.spec.securityContext?.sysctls ?? [];
  const config = create(PodSandboxConfigSchema, {
    metadata: { name, namespace, uid, attempt },
    hostname: kernelHostnameOf(pod, settings.clusterDomain),
    logDirectory: layout.podLogDir(pod),
    dnsConfig: await dnsOf(context, pod),
    portMappings: portMappingsOf(pod),
    labels: { ...labels, ...podLabels(pod) },
    annotations: sandboxAnnotations(pod),
    linux: {
      ...sandboxResources(pod, { settings, kernel: await context.kernel(), capacity: node.capacity() }),
      cgroupParent: context.cgroupParentOf(pod),
      securityContext: sandboxSecurity(pod, { idMapping, volumeGroups: context.volumes.groupsOf(uid) }),
      sysctls: Object.fromEntries(sysctls.map((sysctl) => [dottedSysctl(sysctl.name), sysctl.value])),
    },
  });
  return { config, runtimeHandler, idMapping };
}
