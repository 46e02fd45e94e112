import { exposition, gauge, labelText, type Family } from "./exposition.ts";
import type { StorageUsage } from "./node-storage.ts";
import type { PodStorageMeter } from "./pod-storage.ts";
import type { PodSubject } from "./subjects.ts";

type Row = readonly [labels: string, usage: Partial<StorageUsage>];

function family(name: string, help: string, field: keyof StorageUsage): Family<Row> {
  return gauge(`kubelet_${name}`, help, ([labels, usage], add) => add(labels, usage[field]));
}

const CLAIM_FAMILIES = [
  family("volume_stats_available_bytes", "Space left in the claim's volume.", "availableBytes"),
  family("volume_stats_capacity_bytes", "Size of the claim's volume.", "capacityBytes"),
  family("volume_stats_inodes", "Inodes that the claim's volume can have.", "inodes"),
  family("volume_stats_inodes_free", "Inodes left in the claim's volume.", "inodesFree"),
  family("volume_stats_inodes_used", "Inodes in use in the claim's volume.", "inodesUsed"),
  family("volume_stats_used_bytes", "Space in use in the claim's volume.", "usedBytes"),
];

const LOG_FAMILY = family("container_log_filesystem_used_bytes", "Space that the container's logs take.", "usedBytes");

async function claimRows(meter: PodStorageMeter, subject: PodSubject): Promise<Row[]> {
  const { namespace } = subject.pod.metadata;
  const claims = await meter.claimsOf(subject);
  return claims.map((usage) => [labelText({ namespace, persistentvolumeclaim: usage.claimName ?? "" }), usage]);
}

function logRows(meter: PodStorageMeter, { pod, containers }: PodSubject): Promise<Row>[] {
  const { namespace, name, uid } = pod.metadata;
  return containers.map(async (container): Promise<Row> => [
    labelText({ container: container.name, namespace, pod: name, uid }),
    { usedBytes: (await meter.logsOf(pod, container))?.value.bytes },
  ]);
}

export async function volumeMetricsText(meter: PodStorageMeter, pods: readonly PodSubject[]): Promise<string> {
  const [claims, logs] = await Promise.all([
    Promise.all(pods.map((pod) => claimRows(meter, pod))),
    Promise.all(pods.flatMap((pod) => logRows(meter, pod))),
  ]);
  // Pods can share a claim.
  const distinctClaims = [...new Map(claims.flat())];
  return [...exposition([LOG_FAMILY], logs), ...exposition(CLAIM_FAMILIES, distinctClaims)].join("");
}
