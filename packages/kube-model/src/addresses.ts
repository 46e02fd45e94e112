const isIPv6 = (ip: string): boolean => ip.includes(":");

/** The addresses that count as a pod's: the first of each family, led by the family of the node's first address. */
export function podIpsAmong(sandboxIps: readonly string[], nodeIp = ""): string[] {
  return [isIPv6(nodeIp), !isIPv6(nodeIp)].flatMap((ipv6) => sandboxIps.find((ip) => isIPv6(ip) === ipv6) ?? []);
}
