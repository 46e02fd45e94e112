import { isIPv6 } from "node:net";
import type { KubeService, Pod } from "@kubelet-ts/kube-model";

type Variable = readonly [name: string, value: string];

const asVariableName = (name: string): string => name.replaceAll("-", "_").toUpperCase();

function variablesOf({ metadata, spec }: KubeService): Variable[] {
  const ip = spec?.clusterIP;
  const ports = spec?.ports ?? [];
  if (!ip || ip === "None" || !ports[0]) return [];
  const prefix = asVariableName(metadata?.name ?? "");
  const variables: Variable[] = [
    [`${prefix}_SERVICE_HOST`, ip],
    [`${prefix}_SERVICE_PORT`, String(ports[0].port)],
  ];
  for (const [index, { name, port, protocol = "TCP" }] of ports.entries()) {
    if (name) variables.push([`${prefix}_SERVICE_PORT_${asVariableName(name)}`, String(port)]);
    // The rest are the variables of Docker's container links.
    const url = `${protocol.toLowerCase()}://${isIPv6(ip) ? `[${ip}]` : ip}:${port}`;
    const link = `${prefix}_PORT_${port}_${protocol}`;
    if (index === 0) variables.push([`${prefix}_PORT`, url]);
    variables.push(
      [link, url],
      [`${link}_PROTO`, protocol.toLowerCase()],
      [`${link}_PORT`, String(port)],
      [`${link}_ADDR`, ip],
    );
  }
  return variables;
}

/** The variables that tell a pod where the API server, and the Services of its namespace, are. */
export function serviceLinks(pod: Pod, services: readonly KubeService[]): Map<string, string> {
  const apiServer = services.filter(
    ({ metadata }) => metadata?.namespace === "default" && metadata.name === "kubernetes",
  );
  const neighbours = services.filter(
    ({ metadata }) => pod.spec.enableServiceLinks !== false && metadata?.namespace === pod.metadata.namespace,
  );
  const byName = new Map([...apiServer, ...neighbours].map((service) => [service.metadata?.name, service]));
  return new Map([...byName.values()].flatMap(variablesOf));
}
