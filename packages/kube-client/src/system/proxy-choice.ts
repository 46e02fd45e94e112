import { BlockList, isIP } from "node:net";
import { KubeletError } from "@kubelet-ts/base";
import { problemWithProxy, type ConnectionSettings } from "../connection-settings.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Address {
  /** An IPv6 address has no brackets. */
  readonly host: string;
  readonly port: number;
}

const USUAL_PORTS: Readonly<Record<string, number>> = { "http:": 80, "https:": 443, "socks5:": 1080, "socks5h:": 1080 };

export function addressOf({ hostname, port, protocol }: URL): Address {
  return { host: hostname.replace(/^\[|\]$/g, ""), port: Number(port || USUAL_PORTS[protocol]) };
}

/** `range` is an address or a CIDR. Anything else holds nothing. */
function isInRange(ip: string, range: string): boolean {
  const [, base = "", length] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  const [family, bits] = isIP(base) === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  if (!isIP(base) || isIP(base) !== isIP(ip) || Number(length) > bits) return false;
  const list = new BlockList();
  list.addSubnet(base, Number(length ?? bits), family);
  return list.check(ip, family);
}

/** Whether one entry of `NO_PROXY` covers the address. A name covers those below it, and `.name` only those. */
function covers(entry: string, { host, port }: Address): boolean {
  if (entry === "*") return true;
  const [, bracketed, bare, onlyPort] = /^(?:\[(.+)\]|([^:]+)):(\d*)$/.exec(entry) ?? [];
  if (onlyPort && Number(onlyPort) !== port) return false;
  const pattern = (bracketed ?? bare ?? entry).replace(/^\*\./, ".");
  if (isIP(host)) return isInRange(host, pattern);
  return host === pattern || host.endsWith(pattern.startsWith(".") ? pattern : `.${pattern}`);
}

/** The proxy that the settings name, or else the one that a Go program would take from its environment. */
export function chooseProxy(
  { server, proxy }: Pick<ConnectionSettings, "server" | "proxy">,
  environment: Environment,
): string | undefined {
  if (proxy) return checked(proxy, "the proxy's address");
  const read = (name: string): string => environment[name] || environment[name.toLowerCase()] || "";
  const [given, target] = [read("HTTPS_PROXY"), addressOf(new URL(server))];
  if (!given || target.host === "localhost") return undefined;
  const direct = ["127.0.0.0/8", "::1", ...read("NO_PROXY").split(",")].map((entry) => entry.trim().toLowerCase());
  if (direct.some((entry) => entry && covers(entry, target))) return undefined;
  return checked(given.includes("://") ? given : `http://${given}`, "HTTPS_PROXY");
}

function checked(proxy: string, subject: string): string {
  const problem = problemWithProxy(proxy);
  if (problem) throw new KubeletError("INVALID_PROXY", `${subject} ${problem}`);
  return proxy;
}
