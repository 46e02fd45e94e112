import type { Pod } from "@kubelet-ts/kube-model";
import { configError } from "./config-error.ts";

const MAX_LABEL_LENGTH = 63;
const MAX_KERNEL_HOSTNAME_LENGTH = 64;

function namesOf({ metadata, spec }: Pod, clusterDomain: string): { short: string; full?: string } {
  const name = spec.hostname || metadata.name;
  const short = name.length > MAX_LABEL_LENGTH ? name.slice(0, MAX_LABEL_LENGTH).replace(/[-.]+$/, "") : name;
  if (!spec.subdomain) return { short };
  return { short, full: `${short}.${spec.subdomain}.${metadata.namespace}.svc.${clusterDomain}` };
}

/** What `hostname` prints inside the pod. Empty on the host network, where the pod has the node's. */
export function kernelHostnameOf(pod: Pod, clusterDomain: string): string {
  if (pod.spec.hostNetwork) return "";
  const { short, full } = namesOf(pod, clusterDomain);
  if (!pod.spec.setHostnameAsFQDN || !full) return short;
  if (full.length <= MAX_KERNEL_HOSTNAME_LENGTH) return full;
  throw configError(
    `failed to construct FQDN from pod hostname and cluster domain, FQDN ${full} is too long ` +
      `(${MAX_KERNEL_HOSTNAME_LENGTH} characters is the max, ${full.length} characters requested)`,
  );
}

const STANDARD_ENTRIES = [
  ["127.0.0.1", "localhost"],
  ["::1", "localhost ip6-localhost ip6-loopback"],
  ["fe00::0", "ip6-localnet"],
  ["fe00::0", "ip6-mcastprefix"],
  ["fe00::1", "ip6-allnodes"],
  ["fe00::2", "ip6-allrouters"],
];

const asLines = (rows: readonly (readonly string[])[]): string => rows.map((row) => `${row.join("\t")}\n`).join("");

function aliasesOf({ spec: { hostAliases = [] } }: Pod): string {
  const rows = hostAliases.map(({ ip, hostnames = [] }) => [ip, hostnames.join("\t")]);
  return rows.length > 0 ? `\n# Entries added by HostAliases.\n${asLines(rows)}` : "";
}

/** The `/etc/hosts` of a pod with a network of its own. Programs look for the first line to tell that it is managed. */
export function podHostsFile(pod: Pod, podIps: readonly string[], clusterDomain: string): string {
  const { short, full } = namesOf(pod, clusterDomain);
  const own = podIps.map((ip) => (full ? [ip, full, short] : [ip, short]));
  return `# Kubernetes-managed hosts file.\n${asLines([...STANDARD_ENTRIES, ...own])}${aliasesOf(pod)}`;
}

export function hostNetworkHostsFile(pod: Pod, nodeHostsFile: string): string {
  return `# Kubernetes-managed hosts file (host network).\n${nodeHostsFile}${aliasesOf(pod)}`;
}
