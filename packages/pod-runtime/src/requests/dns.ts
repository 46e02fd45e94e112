import { isIPv6 } from "node:net";
import type { Pod } from "@kubelet-ts/kube-model";

export interface DnsConfig {
  servers: string[];
  searches: string[];
  options: string[];
}

export interface DnsSources {
  /** The text of the node's resolver file, or undefined if it is configured to have none. */
  readonly resolvConf: string | undefined;
  readonly clusterDns: readonly string[];
  readonly clusterDomain: string;
  readonly nodeIps: readonly string[];
  warn(reason: "MissingClusterDNS" | "DNSConfigForming", message: string): void;
}

// What resolvers read of the file; they ignore or refuse the rest.
const MAX_SERVERS = 3;
const MAX_SEARCHES = 32;
const MAX_SEARCH_LINE_LENGTH = 2048;
const MAX_DOMAIN_LENGTH = 253;

const unique = (values: readonly string[]): string[] => [...new Set(values)];

/** A later option replaces an earlier one of the same name. */
function mergeOptions(options: readonly string[]): string[] {
  return [...new Map(options.map((option) => [option.split(":")[0], option])).values()];
}

export function parseResolvConf(text: string): DnsConfig {
  const config: DnsConfig = { servers: [], searches: [], options: [] };
  for (const line of text.split("\n")) {
    const [keyword, ...values] = line.trim().split(/\s+/);
    if (keyword === "nameserver" && values[0]) config.servers.push(values[0]);
    if (keyword === "search") config.searches = values.map((domain) => domain.replace(/\.$/, "")).filter(Boolean);
    if (keyword === "options") config.options = mergeOptions([...config.options, ...values]);
  }
  return config;
}

function configOfPolicy(pod: Pod, { resolvConf, clusterDns, clusterDomain, nodeIps, warn }: DnsSources): DnsConfig {
  const { dnsPolicy = "ClusterFirst", hostNetwork } = pod.spec;
  if (dnsPolicy === "None") return { servers: [], searches: [], options: [] };
  const node = parseResolvConf(resolvConf ?? "");

  if (dnsPolicy === "ClusterFirstWithHostNet" || (dnsPolicy === "ClusterFirst" && !hostNetwork)) {
    const prefixes = clusterDomain ? [`${pod.metadata.namespace}.svc.`, "svc.", ""] : [];
    const searches = [...prefixes.map((prefix) => prefix + clusterDomain), ...node.searches];
    if (clusterDns.length > 0) return { servers: [...clusterDns], searches, options: ["ndots:5"] };
    warn(
      "MissingClusterDNS",
      'kubelet does not have ClusterDNS IP configured and cannot create Pod using "ClusterFirst" policy. Falling back to "Default" policy.',
    );
  }
  if (resolvConf !== undefined) return node;
  const loopbacks = nodeIps.map((ip) => (isIPv6(ip) ? "::1" : "127.0.0.1"));
  return { servers: loopbacks.length > 0 ? loopbacks : ["127.0.0.1"], searches: ["."], options: [] };
}

function withinLimits({ servers, searches, options }: DnsConfig, warn: DnsSources["warn"]): DnsConfig {
  const keptServers = servers.slice(0, MAX_SERVERS);
  const keptSearches = searches.slice(0, MAX_SEARCHES).filter((domain) => domain.length <= MAX_DOMAIN_LENGTH);
  while (keptSearches.join(" ").length > MAX_SEARCH_LINE_LENGTH) keptSearches.pop();
  if (keptServers.length < servers.length) {
    const applied = `the applied nameserver line is: ${keptServers.join(" ")}`;
    warn("DNSConfigForming", `Nameserver limits were exceeded, some nameservers have been omitted, ${applied}`);
  }
  if (keptSearches.length < searches.length) {
    const applied = `the applied search line is: ${keptSearches.join(" ")}`;
    warn("DNSConfigForming", `Search Line limits were exceeded, some search paths have been omitted, ${applied}`);
  }
  return { servers: keptServers, searches: keptSearches, options };
}

/** The pod's resolver settings: those of its DNS policy, with its `dnsConfig` on top. */
export function dnsConfigOf(pod: Pod, sources: DnsSources): DnsConfig {
  const base = configOfPolicy(pod, sources);
  const { nameservers = [], searches = [], options = [] } = pod.spec.dnsConfig ?? {};
  const ownOptions = options.map(({ name = "", value }) => (value ? `${name}:${value}` : name));
  const merged = {
    servers: unique([...base.servers, ...nameservers]),
    searches: unique([...base.searches, ...searches]),
    options: mergeOptions([...base.options, ...ownOptions]),
  };
  return withinLimits(merged, sources.warn);
}
