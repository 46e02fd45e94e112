import { isExtendedResource, type KubeNode, type ResourceList } from "@kubelet-ts/kube-model";

/** The resources of device plugins. */
export interface DeviceResources {
  readonly capacity: ResourceList;
  readonly allocatable: ResourceList;
  /** Their plugins have gone for good. Each is zero where the Node lists it, and is not put back once someone removes it. */
  readonly retired?: readonly string[];
}

export function withDevices(others: ResourceList, devices?: DeviceResources): DeviceResources {
  const isShown = ([name]: [string, string]): boolean => name in others || !devices?.retired?.includes(name);
  const over = (own: ResourceList = {}): ResourceList => ({
    ...others,
    ...Object.fromEntries(Object.entries(own).filter(isShown)),
  });
  return { capacity: over(devices?.capacity), allocatable: over(devices?.allocatable) };
}

/** For a Node that outlived its machine: no pod should come for a device before this machine's plugin offers it. */
export function withoutExtendedResources(node: KubeNode): KubeNode {
  const zeroed = Object.entries(node.status?.capacity ?? {}).map(([name, amount]) => [
    name,
    isExtendedResource(name) ? "0" : amount,
  ]);
  return { ...node, status: { ...node.status, capacity: Object.fromEntries(zeroed) } };
}
