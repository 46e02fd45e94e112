import { facts } from "@kubelet-ts/dev/cluster";
import type { V1PodSpec } from "@kubernetes/client-node";
import { parseExposition, type MetricFamily } from "./exposition.ts";
import { callKubelet } from "./kubelet-client.ts";
import { container, idle } from "./pods.ts";

type Figures = Record<string, number>;

interface UsageStats {
  cpu?: Figures;
  memory?: Figures;
}

export interface PodStats extends UsageStats {
  podRef: { name: string; namespace: string };
  containers: (UsageStats & { name: string; rootfs?: Figures; logs?: Figures })[];
  network?: Figures;
  volume?: { name: string; usedBytes: number; capacityBytes: number }[];
  "ephemeral-storage"?: Figures;
  process_stats?: Figures;
}

export interface Summary {
  node: UsageStats & { nodeName: string; systemContainers: { name: string }[]; fs?: Figures; rlimit?: Figures };
  pods: PodStats[];
}

async function fetchBody(path: string): Promise<string> {
  const { status, body } = await callKubelet(path);
  if (status !== 200) throw new Error(`${path} of ${facts.nodeName} answered ${status}: ${body}`);
  return body;
}

export async function fetchSummary(query = ""): Promise<Summary> {
  return JSON.parse(await fetchBody(`/stats/summary${query}`)) as Summary;
}

export async function fetchFamilies(path: string): Promise<Map<string, MetricFamily>> {
  return parseExposition(await fetchBody(path));
}

/**
 * A pod of known usage: 50 millicores, 8 MiB in memory, 2 MiB in a volume, 1 MiB in its writable layer, and two
 * processes.
 */
export function knownLoad(): Partial<V1PodSpec> {
  const fill = (path: string, mib: number): string => `dd if=/dev/zero of=${path} bs=1M count=${mib} conv=fsync`;
  const files = [fill("/memory/file", 8), fill("/disk/file", 2), fill("/file", 1), "ln -s /file /disk/link"];
  const spin = idle.replace(/sleep \d+/, "while :; do :; done");
  return {
    containers: [
      container([...files, spin].join("; "), {
        resources: { limits: { cpu: "50m", memory: "64Mi" } },
        volumeMounts: ["memory", "disk"].map((name) => ({ name, mountPath: `/${name}` })),
      }),
    ],
    volumes: [
      { name: "memory", emptyDir: { medium: "Memory", sizeLimit: "16Mi" } },
      { name: "disk", emptyDir: {} },
    ],
  };
}

/** Whether the figures already show all of `knownLoad`. */
export function showsKnownLoad({ containers: [main], volume = [], process_stats }: PodStats): boolean {
  const disk = volume.find(({ name }) => name === "disk");
  return (
    (main?.rootfs?.usedBytes ?? 0) > 2 ** 20 && (disk?.usedBytes ?? 0) > 2 ** 21 && process_stats?.process_count === 2
  );
}
