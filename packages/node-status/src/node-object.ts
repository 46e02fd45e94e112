import type { KubeNode, NodeStatus, ResourceList, Taint } from "@kubelet-ts/kube-model";
import { givenIps, type AddressSettings, type NodeAddress } from "./addresses.ts";
import { isHugePages } from "./capacity.ts";
import { isOwnCondition, nodeConditions, type Health } from "./conditions.ts";
import { withDevices, type DeviceResources } from "./extended-resources.ts";
import type { MachineFacts } from "./machine.ts";
import type { NodeImage, RuntimeState } from "./runtime-state.ts";

export interface NodeSettings extends AddressSettings {
  /** Such as `v1.34.3`. */
  kubeletVersion: string;
  /** Where the API server reaches the node for logs and exec. The default is 10250. */
  port?: number;
  /** For a Node that we create. On one that exists, only the well-known labels among them are set. */
  labels?: Readonly<Record<string, string>>;
  /** For a Node that we create. */
  taints?: readonly Taint[];
  providerId?: string;
  /** Whether a controller attaches the node's volumes. The default is true. */
  controllerAttachDetach?: boolean;
  /** The default is 50, and -1 lists all. */
  maxImages?: number;
}

/** The node as it is at one moment. What is absent is not known, and stays as the API has it. */
export interface NodeFacts extends Health {
  readonly machine: MachineFacts;
  readonly addresses: readonly NodeAddress[];
  readonly runtime?: RuntimeState;
  readonly images?: readonly NodeImage[];
  readonly volumesInUse?: readonly string[];
  readonly devices?: DeviceResources;
}

const ATTACH_ANNOTATION = "volumes.kubernetes.io/controller-managed-attach-detach";
const NODE_IP_ANNOTATION = "alpha.kubernetes.io/provided-node-ip";
const CLOUD_TAINT: Taint = {
  key: "node.cloudprovider.kubernetes.io/uninitialized",
  value: "true",
  effect: "NoSchedule",
};
const WELL_KNOWN_LABEL =
  /^(?:kubernetes\.io\/hostname|(?:beta\.)?kubernetes\.io\/(?:os|arch)|(?:beta|node)\.kubernetes\.io\/instance-type|(?:topology|failure-domain\.beta)\.kubernetes\.io\/(?:zone|region))$/;

function pick<T>(record: Readonly<Record<string, T>> = {}, test: (key: string) => boolean): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => test(key)));
}

function platformLabels({ system }: MachineFacts, prefix = ""): Record<string, string> {
  return {
    [`${prefix}kubernetes.io/os`]: system.operatingSystem,
    [`${prefix}kubernetes.io/arch`]: system.architecture,
  };
}

/** The Node to register, without its status. */
export function newNode(settings: NodeSettings, machine: MachineFacts): KubeNode {
  const { nodeName, labels, providerId, externalCloudProvider, controllerAttachDetach = true } = settings;
  const taints = [...(settings.taints ?? []), ...(externalCloudProvider ? [CLOUD_TAINT] : [])];
  return {
    apiVersion: "v1",
    kind: "Node",
    metadata: {
      name: nodeName,
      labels: {
        "kubernetes.io/hostname": nodeName,
        ...platformLabels(machine),
        ...platformLabels(machine, "beta."),
        ...labels,
      },
      annotations: controllerAttachDetach ? { [ATTACH_ANNOTATION]: "true" } : {},
    },
    spec: { providerID: providerId || undefined, taints: taints.length > 0 ? taints : undefined },
  };
}

/** A Node from an earlier run or from an installer, with the few things that a starting kubelet sets again. */
export function reconciled(existing: KubeNode, { metadata: ours }: KubeNode): KubeNode {
  const { labels, annotations } = existing.metadata ?? {};
  return {
    ...existing,
    metadata: {
      ...existing.metadata,
      labels: { ...labels, ...pick(ours?.labels, (key) => WELL_KNOWN_LABEL.test(key)) },
      annotations: { ...pick(annotations, (key) => key !== ATTACH_ANNOTATION), ...ours?.annotations },
    },
  };
}

/** Extended resources that someone put in the capacity. All of such a resource is allocatable. */
function othersResources(capacity: ResourceList | undefined): ResourceList {
  return pick(capacity, (name) => !isHugePages(name) && !["cpu", "memory", "pods", "ephemeral-storage"].includes(name));
}

function statusOf(present: NodeStatus, settings: NodeSettings, facts: NodeFacts, now: string): NodeStatus {
  const { kubeletVersion, port = 10_250, maxImages = 50 } = settings;
  const { machine, runtime, images, volumesInUse } = facts;
  const extended = withDevices(othersResources(present.capacity), facts.devices);
  const answered = runtime?.runtimeName ? runtime : undefined;
  const keepsAddresses = facts.addresses.length === 0 || (settings.externalCloudProvider && present.addresses?.length);
  return {
    ...present,
    capacity: { ...extended.capacity, ...machine.capacity },
    allocatable: { ...extended.allocatable, ...machine.allocatable },
    conditions: nodeConditions(present.conditions ?? [], facts, now),
    addresses: keepsAddresses ? present.addresses : [...facts.addresses],
    daemonEndpoints: { kubeletEndpoint: { Port: port } },
    nodeInfo: {
      ...machine.system,
      kubeletVersion,
      kubeProxyVersion: "",
      containerRuntimeVersion: answered
        ? `${answered.runtimeName}://${answered.runtimeVersion}`
        : (present.nodeInfo?.containerRuntimeVersion ?? ""),
    },
    ...(answered && { runtimeHandlers: answered.handlers, features: answered.features }),
    ...(images && { images: images.slice(0, maxImages < 0 ? undefined : maxImages) }),
    ...(volumesInUse && { volumesInUse: volumesInUse.toSorted() }),
  };
}

/** A Node with our part brought up to date, and all that others wrote left as it is. */
export function withFacts(node: KubeNode, settings: NodeSettings, facts: NodeFacts, now: string): KubeNode {
  const providedIps = settings.externalCloudProvider ? givenIps(settings).join(",") : "";
  return {
    ...node,
    metadata: {
      ...node.metadata,
      labels: { ...node.metadata?.labels, ...platformLabels(facts.machine) },
      annotations: {
        ...pick(node.metadata?.annotations, (key) => key !== NODE_IP_ANNOTATION),
        ...(providedIps && { [NODE_IP_ANNOTATION]: providedIps }),
      },
    },
    status: statusOf(node.status ?? {}, settings, facts, now),
  };
}

export function withHeartbeat(node: KubeNode, now: string): KubeNode {
  const conditions = node.status?.conditions?.map((condition) =>
    isOwnCondition(condition) ? { ...condition, lastHeartbeatTime: now } : condition,
  );
  return { ...node, status: { ...node.status, conditions } };
}
