import {
  cpuQuotaMicros,
  cpuShares,
  formatMilliUnits,
  formatQuantity,
  formatWholeUnits,
  milliUnits,
  parseQuantity,
  wholeUnits,
  type Container,
  type ContainerStatus,
  type ObservedContainer,
  type ObservedResources,
} from "@kubelet-ts/kube-model";

type Quantities = Record<string, string>;

/** In the API server's spelling, which a manifest need not use. */
function canonical(list: Quantities = {}): Quantities | undefined {
  const entries = Object.entries(list).map(([name, text]) => [name, formatQuantity(parseQuantity(text))] as const);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

// Shares and quotas are rounded and clamped, so the allocated amount stands for as long as it explains them.

function requestsInForce(requests: Quantities, actual: ObservedResources): Quantities {
  if (!requests.cpu || actual.cpuShares <= 0n || actual.cpuShares === cpuShares(milliUnits(requests.cpu))) {
    return requests;
  }
  return { ...requests, cpu: formatMilliUnits((actual.cpuShares * 1000n + 1023n) / 1024n) };
}

function limitsInForce(limits: Quantities, actual: ObservedResources): Quantities {
  const { cpuQuotaMicros: quota, cpuPeriodMicros: period, memoryLimitBytes: bytes } = actual;
  const inForce = { ...limits };
  if (limits.cpu && quota > 0n && period > 0n && quota !== cpuQuotaMicros(milliUnits(limits.cpu), period)) {
    inForce.cpu = formatMilliUnits((quota * 1000n) / period);
  }
  if (limits.memory && bytes > 0n && bytes !== wholeUnits(limits.memory)) {
    inForce.memory = formatWholeUnits(bytes, "binary");
  }
  return inForce;
}

/**
 * What a container was allocated, and what is in force. They differ while a resize is under way: then `shown`, the
 * resources in this instance's last status, stand for what the runtime cannot tell, such as the memory request.
 */
export function containerResources(
  { resources }: Container,
  instance: ObservedContainer,
  shown?: ContainerStatus["resources"],
): Pick<ContainerStatus, "allocatedResources" | "resources"> {
  const believed = shown ?? resources;
  const [requests, limits] = [canonical(believed?.requests), canonical(believed?.limits)];
  const actual = instance.state === "running" ? instance.resources : undefined;
  return {
    allocatedResources: canonical(resources?.requests),
    resources: {
      requests: requests && actual ? requestsInForce(requests, actual) : requests,
      limits: limits && actual ? limitsInForce(limits, actual) : limits,
      claims: resources?.claims,
    },
  };
}
