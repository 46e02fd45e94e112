import { lazy } from "@kubelet-ts/base";
import { DISK_FAMILIES } from "./cadvisor-disk-families.ts";
import { CGROUP_FAMILIES } from "./cadvisor-families.ts";
import { cadvisorRows, type Row } from "./cadvisor-rows.ts";
import { exposition, gauge, labelText, type AddSeries, type Family } from "./exposition.ts";
import { parseDisks } from "./kernel-formats.ts";
import { readTopology, type Topology } from "./machine.ts";
import type { NodeStorage } from "./node-storage.ts";
import type { Context } from "./options.ts";
import { askSandboxImage } from "./runtime-stats.ts";
import type { Sample } from "./sampler.ts";
import { createMeasurements } from "./sharing.ts";

interface Machine extends Topology {
  readonly labels: string;
  readonly versionLabels: string;
  readonly cpuCount: number;
  readonly sample: Sample;
}

// prettier-ignore
const MACHINE_FAMILIES: readonly Family<Machine>[] = [
  gauge("cadvisor_version_info", "Always 1, with the versions of the kernel and the system.", ({ versionLabels }, add) => add(versionLabels, 1)),
  gauge("container_scrape_error", "1 if the node's cgroup could not be read.", ({ sample }, add) => add("", Number(!sample.usage.has(sample.node)))),
  gauge("machine_scrape_error", "1 if the processors' topology could not be read.", ({ sockets }, add) => add("", Number(sockets === undefined))),
  gauge("machine_cpu_cores", "Logical processors.", ({ labels, cpuCount }, add) => add(labels, cpuCount)),
  gauge("machine_cpu_physical_cores", "Physical cores.", ({ labels, physicalCores }, add) => add(labels, physicalCores)),
  gauge("machine_cpu_sockets", "Processor sockets.", ({ labels, sockets }, add) => add(labels, sockets)),
  gauge("machine_memory_bytes", "The machine's memory.", ({ labels, sample }, add) => add(labels, sample.machineMemory.totalBytes)),
  gauge("machine_swap_bytes", "The machine's swap.", ({ labels, sample }, add) => add(labels, sample.machineMemory.swapTotalBytes)),
];

/** The labels of a runtime's series that are taken over. The others say whose it is, which the row already does. */
const DIMENSIONS = new Set("cpu device failure_type interface major minor operation scope ulimit".split(" "));

/** Where a row has nothing of its own for the family, it shows what the runtime has under that name. */
function withRuntimeSeries(family: Family<Row>): Family<Row> {
  function collect(row: Row, add: AddSeries): void {
    if (!row.fromRuntime) return family.collect(row, add);
    let hasOwn = false;
    family.collect(row, (labels, value, atMs) => {
      hasOwn ||= value !== undefined;
      add(labels, value, atMs);
    });
    for (const { name, labels, value } of hasOwn ? [] : row.fromRuntime) {
      if (name !== family.name) continue;
      const dimensions = labelText(Object.fromEntries(labels.filter(([key]) => DIMENSIONS.has(key))));
      add(dimensions ? `${row.labels},${dimensions}` : row.labels, value, row.usage.atMs);
    }
  }
  return { ...family, collect };
}

export function createCadvisorMetrics(
  context: Context,
  storage: NodeStorage,
): (sample: Sample) => Promise<Iterable<string>> {
  const { host, nodeInfo } = context;
  const families = [...CGROUP_FAMILIES, ...DISK_FAMILIES].map(withRuntimeSeries);
  const topology = lazy(() => readTopology(host.files));
  const sandboxImage = createMeasurements(context, (id, signal) => askSandboxImage(context, id, signal));

  async function machineOf(sample: Sample): Promise<Machine> {
    const { bootID = "", machineID = "", systemUUID = "", osImage = "" } = nodeInfo?.() ?? {};
    const absent = { cadvisorRevision: "", cadvisorVersion: "", dockerVersion: "" };
    return {
      ...(await topology()),
      sample,
      cpuCount: host.machine.cpuCount,
      labels: labelText({ boot_id: bootID, machine_id: machineID, system_uuid: systemUUID }),
      versionLabels: labelText({ ...absent, kernelVersion: host.machine.kernelVersion(), osVersion: osImage }),
    };
  }

  function* text(rows: readonly Row[], machine: Machine): Generator<string> {
    yield* exposition(families, rows);
    yield* exposition(MACHINE_FAMILIES, [machine]);
  }

  return async (sample) => {
    const sandboxes = sample.pods.map(({ sandbox }) => sandbox).filter((sandbox) => sample.usage.has(sandbox));
    const [[diskstats], filesystems, images] = await Promise.all([
      host.files.readKernelFiles(["/proc/diskstats"]),
      storage.devices(),
      Promise.all(sandboxes.map(async (each) => [each, (await sandboxImage(each.id, Infinity))?.value] as const)),
    ]);
    const surroundings = { disks: parseDisks(diskstats), filesystems, sandboxImages: new Map(images) };
    return text(await cadvisorRows(sample, surroundings), await machineOf(sample));
  };
}
