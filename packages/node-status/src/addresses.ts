import { isIP } from "node:net";
import { KubeletError } from "@kubelet-ts/base";
import type { InterfaceAddress } from "@kubelet-ts/host";
import type { NodeStatus } from "@kubelet-ts/kube-model";

export type NodeAddress = NonNullable<NodeStatus["addresses"]>[number];

export interface AddressSettings {
  nodeName: string;
  /** From `--node-ip`: one address, or one of each family. `0.0.0.0` and `::` only say which family to prefer. */
  nodeIps?: readonly string[];
  /** A cloud controller initializes the Node and owns its addresses. */
  externalCloudProvider?: boolean;
}

/** What the choice of an address rests on. The two lookups are made only if they are needed. */
export interface NetworkView {
  readonly interfaces: readonly InterfaceAddress[];
  resolveName(): Promise<readonly string[]>;
  defaultRouteInterfaces(family: 4 | 6): Promise<readonly string[]>;
}

/** One spelling for each IPv6 address. */
function canonical(ip: string): string {
  return isIP(ip) === 6 && !ip.includes("%") ? new URL(`http://[${ip}]`).hostname.slice(1, -1) : ip;
}

function kindIfUnusable(ip: string): string | undefined {
  if (ip === "0.0.0.0" || ip === "::") return "unspecified";
  if (ip.startsWith("127.") || ip === "::1") return "loopback";
  if (/^(?:169\.254\.|fe[89ab][\da-f]:)/.test(ip)) return "link-local";
  return /^(?:2(?:2[4-9]|3\d)\.|ff[\da-f]{2}:)/.test(ip) ? "multicast" : undefined;
}

/** The addresses that `--node-ip` names outright. */
export function givenIps({ nodeIps = [] }: AddressSettings): string[] {
  return nodeIps.map(canonical).filter((ip) => kindIfUnusable(ip) !== "unspecified");
}

function objectionTo(ip: string, { interfaces }: NetworkView): string | undefined {
  const kind = kindIfUnusable(ip);
  if (kind) return `is a ${kind} address`;
  return interfaces.some(({ address }) => canonical(address) === ip)
    ? undefined
    : "is on none of the host's interfaces";
}

async function addressOnDefaultRoute(view: NetworkView, family: 4 | 6): Promise<string | undefined> {
  const routed = await view.defaultRouteInterfaces(family);
  const usable = view.interfaces.filter((each) => each.family === family && !kindIfUnusable(canonical(each.address)));
  const [onRoute] = routed.flatMap((name) => usable.filter((each) => each.name === name));
  // A host that is reached by a routing protocol has unnumbered links, and its address on the loopback interface.
  const chosen = onRoute ?? (routed.length > 0 ? usable.find(({ loopback }) => loopback) : undefined);
  return chosen && canonical(chosen.address);
}

async function detectIp({ nodeName, nodeIps = [] }: AddressSettings, view: NetworkView): Promise<string> {
  if (isIP(nodeName)) return nodeName;
  const [preferred, other] = isIP(nodeIps[0] ?? "") === 6 ? ([6, 4] as const) : ([4, 6] as const);
  const named = (await view.resolveName()).map(canonical).filter((ip) => !objectionTo(ip, view));
  const ip =
    named.find((each) => isIP(each) === preferred) ??
    named[0] ??
    (await addressOnDefaultRoute(view, preferred)) ??
    (await addressOnDefaultRoute(view, other));
  if (ip) return ip;
  const message = `${nodeName} resolves to no address of this host and no default route has one; set --node-ip`;
  throw new KubeletError("NO_NODE_IP", message);
}

/** The Go kubelet's choice: `--node-ip`, or else what the node's name resolves to, or else the default route's. */
export async function chooseAddresses(settings: AddressSettings, view: NetworkView): Promise<NodeAddress[]> {
  const hostname = { type: "Hostname", address: settings.nodeName };
  if (settings.externalCloudProvider && !settings.nodeIps?.length) return [hostname];
  const given = givenIps(settings);
  for (const ip of given) {
    const objection = objectionTo(ip, view);
    if (objection) throw new KubeletError("NO_NODE_IP", `--node-ip ${ip} ${objection}`);
  }
  const ips = given.length > 0 ? given : [await detectIp(settings, view)];
  return [...ips.map((address) => ({ type: "InternalIP", address })), hostname];
}

/** The addresses that pods see as their host's: the Node's first, and the first of the other family. */
export function hostIps(addresses: readonly NodeAddress[] = []): string[] {
  const [first, ...rest] = ["InternalIP", "ExternalIP"]
    .flatMap((type) => addresses.filter((each) => each.type === type && isIP(each.address)))
    .map(({ address }) => address);
  return first === undefined ? [] : [first, ...rest.filter((ip) => isIP(ip) !== isIP(first)).slice(0, 1)];
}
