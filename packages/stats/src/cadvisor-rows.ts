import { labelText } from "./exposition.ts";
import type { Disk } from "./kernel-formats.ts";
import type { StorageUsage } from "./node-storage.ts";
import type { Descriptors } from "./processes.ts";
import type { Details, InterfaceUsage, Pressures, Timed, Usage } from "./readings.ts";
import type { RuntimeMetric } from "./runtime-stats.ts";
import type { Sample } from "./sampler.ts";
import type { PodSubject, Subject } from "./subjects.ts";

/** All that `/metrics/cadvisor` says of one cgroup. */
export interface Row {
  readonly labels: string;
  readonly startedAtMs: number;
  readonly usage: Timed<Usage>;
  readonly details?: Timed<Details>;
  readonly pressures?: Timed<Pressures>;
  readonly pids?: Timed<readonly string[]>;
  readonly descriptors?: Descriptors;
  readonly interfaces?: Timed<readonly InterfaceUsage[]>;
  /** The machine's, by `major:minor`. */
  readonly disks: ReadonlyMap<string, Disk>;
  /** On the node's row only, by device. */
  readonly filesystems?: ReadonlyMap<string, StorageUsage>;
  readonly fromRuntime?: readonly RuntimeMetric[];
}

export interface Surroundings {
  readonly disks: ReadonlyMap<string, Disk>;
  readonly filesystems: ReadonlyMap<string, StorageUsage>;
  readonly sandboxImages: ReadonlyMap<Subject, string | undefined>;
}

export async function cadvisorRows(
  sample: Sample,
  { disks, filesystems, sandboxImages }: Surroundings,
): Promise<Row[]> {
  const details = await sample.details();
  const pressures = await sample.pressures();
  const pids = await sample.pids();
  const descriptors = await sample.descriptors();
  const interfaces = await sample.interfaces();
  const runtimeMetrics = await sample.runtimeMetrics();

  function rowsOf(subject: Subject, owner?: PodSubject, extra?: Partial<Row>): Row[] {
    const usage = sample.usage.get(subject);
    if (!usage) return [];
    const labels = labelText({
      container: (owner && subject.name) ?? "",
      id: subject.cgroup ?? `${owner?.cgroup ?? ""}/${subject.id ?? ""}`,
      image: subject.image ?? sandboxImages.get(subject) ?? "",
      name: subject.id ?? "",
      namespace: owner?.pod.metadata.namespace ?? "",
      pod: owner?.pod.metadata.name ?? "",
    });
    const row: Row = {
      labels,
      usage,
      disks,
      startedAtMs: subject.startedAtMs,
      details: details.get(subject),
      pressures: pressures.get(subject),
      pids: pids.get(subject),
      descriptors: descriptors.get(subject),
      fromRuntime: owner && sample.reports.has(owner) ? runtimeMetrics.get(subject.id ?? "") : undefined,
    };
    return [{ ...row, ...extra }];
  }

  function podRows(pod: PodSubject): Row[] {
    // The network is the sandbox's. CRI-O and virtual machines leave no cgroup for that.
    const network = { interfaces: interfaces.get(pod) };
    const sandboxRows = rowsOf(pod.sandbox, pod, network);
    return [
      ...rowsOf(pod, pod, sandboxRows.length === 0 ? network : undefined),
      ...sandboxRows,
      ...pod.containers.flatMap((container) => rowsOf(container, pod)),
    ];
  }

  // System containers can share a cgroup, or be in the root.
  const system = new Map(sample.system.map((subject) => [subject.cgroup, subject]));
  system.delete(sample.node.cgroup);
  return [
    ...rowsOf(sample.node, undefined, { filesystems, interfaces: interfaces.get(sample.node) }),
    ...[...system.values()].flatMap((subject) => rowsOf(subject)),
    ...sample.pods.flatMap(podRows),
  ];
}
