import { codeOf, KubeletError, messageOf } from "@kubelet-ts/base";
import { goQuote, type Container } from "@kubelet-ts/kube-model";

export interface Address {
  readonly host: string;
  readonly port: number;
}

/** Go's words for the errors of a socket, which people search their events for. */
const GO_ERRORS: ReadonlyMap<string | undefined, string> = new Map([
  ["ECONNREFUSED", "connection refused"],
  ["ECONNRESET", "connection reset by peer"],
  ["EHOSTUNREACH", "no route to host"],
  ["ENETUNREACH", "network is unreachable"],
  ["ETIMEDOUT", "connection timed out"],
  ["EINVAL", "invalid argument"],
  ["EPIPE", "broken pipe"],
]);

/** The node ran out of something, which is no fault of the container. */
const OWN_SHORTAGES = new Set<string | undefined>(["EMFILE", "ENFILE", "ENOMEM", "ENOBUFS"]);

export const isOwnShortage = (error: unknown): boolean => OWN_SHORTAGES.has(codeOf(error));

export function formatAddress({ host, port }: Address): string {
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Throws if the port is not one, or if there is no host. */
export function resolveAddress(
  { host, port }: { host?: string; port: number | string },
  container: Container,
  podIp: string | undefined,
): Address {
  const named = container.ports?.find(({ name }) => name === port)?.containerPort;
  if (named === undefined && !/^[+-]?\d+$/.test(String(port))) {
    throw new KubeletError("BAD_PORT", `container ${container.name} has no port named ${goQuote(String(port))}`);
  }
  const number = named ?? Number(port);
  if (number < 1 || number > 65_535) throw new KubeletError("BAD_PORT", `invalid port number: ${number}`);
  const target = host || podIp;
  if (!target) throw new KubeletError("NO_ADDRESS", "the pod has no IP address");
  return { host: target, port: number };
}

export function describeDialError(error: unknown, address: Address): string {
  const code = codeOf(error);
  if (code === "ENOTFOUND") return `dial tcp: lookup ${address.host}: no such host`;
  const cause = code === "TIMEOUT" ? "i/o timeout" : `connect: ${GO_ERRORS.get(code) ?? messageOf(error)}`;
  return `dial tcp ${formatAddress(address)}: ${cause}`;
}

export function describeReadError(error: unknown, address: Address): string {
  const cause = GO_ERRORS.get(codeOf(error));
  return cause ? `read tcp ${formatAddress(address)}: read: ${cause}` : messageOf(error);
}
