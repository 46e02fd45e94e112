import { codeOf, messageOf } from "@kubelet-ts/base";
import type { ContainerStats, LinuxPodSandboxStats, PsiData, PsiStats } from "@kubelet-ts/cri-client/api";
import type { Context } from "./options.ts";
import type { InterfaceUsage, Pressure, Pressures, Stall, Timed, Usage } from "./readings.ts";
import type { PodSubject, Subject } from "./subjects.ts";

/** A runtime that hangs on one pod must not cost the scrape of all the others. */
const TIMEOUT_MS = 2000;

/** What the runtime says of a pod whose cgroups tell nothing. */
export interface RuntimeReport {
  readonly usage: ReadonlyMap<Subject, Timed<Usage>>;
  readonly pressures: ReadonlyMap<Subject, Timed<Pressures>>;
  readonly interfaces?: Timed<InterfaceUsage[]>;
  readonly processes?: number;
}

type Figures = Partial<Pick<ContainerStats, "cpu" | "memory" | "swap" | "io">>;

export function numberOf(wrapped: { value: bigint } | undefined): number | undefined {
  return wrapped && Number(wrapped.value);
}

function usageOf({ cpu, memory, swap }: Figures): Usage {
  const [workingSetBytes, availableBytes] = [numberOf(memory?.workingSetBytes), numberOf(memory?.availableBytes)];
  const [swapBytes, swapAvailableBytes] = [numberOf(swap?.swapUsageBytes), numberOf(swap?.swapAvailableBytes)];
  const cpuNs = cpu?.usageCoreNanoSeconds?.value;
  if (!memory || workingSetBytes === undefined) return { cpuNs };
  return {
    cpuNs,
    memory: {
      workingSetBytes,
      // containerd gives zero for "no limit".
      limitBytes: availableBytes ? workingSetBytes + availableBytes : undefined,
      usageBytes: numberOf(memory.usageBytes),
      rssBytes: numberOf(memory.rssBytes),
      pageFaults: numberOf(memory.pageFaults),
      majorPageFaults: numberOf(memory.majorPageFaults),
      swapBytes,
      swapLimitBytes: swapAvailableBytes === undefined ? undefined : swapAvailableBytes + (swapBytes ?? 0),
    },
  };
}

function stallOf({ Total, Avg10, Avg60, Avg300 }: PsiData): Stall {
  // The CRI counts nanoseconds.
  return { total: Number(Total / 1000n), avg10: Avg10, avg60: Avg60, avg300: Avg300 };
}

function pressureOf(psi: PsiStats | undefined): Pressure | undefined {
  return psi?.Full && psi.Some && { full: stallOf(psi.Full), some: stallOf(psi.Some) };
}

function interfacesOf({ network }: Partial<LinuxPodSandboxStats>): InterfaceUsage[] {
  const byName = new Map([network?.defaultInterface, ...(network?.interfaces ?? [])].map((each) => [each?.name, each]));
  return [...byName.values()]
    .filter((each) => each !== undefined)
    .map(({ name, rxBytes, rxErrors, txBytes, txErrors }) => ({
      name,
      rxBytes: numberOf(rxBytes),
      rxErrors: numberOf(rxErrors),
      txBytes: numberOf(txBytes),
      txErrors: numberOf(txErrors),
    }));
}

async function fetchStats(
  { runtime, logger }: Context,
  podSandboxId: string,
  signal: AbortSignal,
): Promise<Partial<LinuxPodSandboxStats>> {
  const options = { signal, timeoutMs: TIMEOUT_MS };
  const note = (error: unknown): undefined => {
    logger.debug(2, "The runtime gave no stats", { podSandboxID: podSandboxId, err: messageOf(error) });
  };
  const whole = (await runtime.podSandboxStats({ podSandboxId }, options).catch(note))?.stats?.linux;
  if (whole?.containers.length) return whole;
  const listed = await runtime.listContainerStats({ filter: { podSandboxId } }, options).catch(note);
  return { ...whole, containers: listed?.stats };
}

export async function askRuntime(context: Context, pod: PodSubject, signal: AbortSignal): Promise<RuntimeReport> {
  const stats = await fetchStats(context, pod.sandbox.id, signal);
  const nowMs = context.clock.nowMs();
  const usage = new Map<Subject, Timed<Usage>>();
  const pressures = new Map<Subject, Timed<Pressures>>();

  function note(subject: Subject, figures: Figures = {}): void {
    const { cpu, memory, io } = figures;
    if (!cpu && !memory) return;
    const atMs = Number((cpu?.timestamp ?? 0n) / 1_000_000n) || nowMs;
    usage.set(subject, { value: usageOf(figures), atMs });
    const value = { cpu: pressureOf(cpu?.psi), memory: pressureOf(memory?.psi), io: pressureOf(io?.psi) };
    pressures.set(subject, { value, atMs });
  }

  note(pod, stats);
  for (const container of pod.containers) {
    const figures = stats.containers?.find(({ attributes }) => attributes?.id === container.id);
    note(container, figures);
  }
  const interfaces = stats.network && { value: interfacesOf(stats), atMs: nowMs };
  return { usage, pressures, interfaces, processes: numberOf(stats.process?.processCount) };
}

export interface RuntimeMetric {
  readonly name: string;
  readonly labels: readonly (readonly [name: string, value: string])[];
  readonly value: number;
}

/** The runtime's own cAdvisor-style metrics, by the id of a container or a sandbox. Few runtimes have any. */
export async function askRuntimeMetrics(
  { runtime, logger }: Context,
  signal: AbortSignal,
): Promise<Map<string, RuntimeMetric[]>> {
  const options = { signal, timeoutMs: TIMEOUT_MS };
  try {
    const { descriptors } = await runtime.listMetricDescriptors({}, options);
    const { podMetrics } = await runtime.listPodSandboxMetrics({}, options);
    const keysOf = new Map(descriptors.map(({ name, labelKeys }) => [name, labelKeys]));
    const owners = podMetrics.flatMap(({ podSandboxId, metrics, containerMetrics }) => [
      { containerId: podSandboxId, metrics },
      ...containerMetrics,
    ]);
    return new Map(
      owners.map(({ containerId, metrics }) => [
        containerId,
        metrics.map(({ name, labelValues, value }) => ({
          name,
          labels: (keysOf.get(name) ?? []).map((key, index) => [key, labelValues[index] ?? ""] as const),
          value: numberOf(value) ?? 0,
        })),
      ]),
    );
  } catch (error) {
    if (codeOf(error) !== "UNIMPLEMENTED") logger.debug(2, "The runtime gave no metrics", { err: messageOf(error) });
    return new Map();
  }
}

/** The CRI has no field for it, but containerd and CRI-O both name it in their verbose status. */
export async function askSandboxImage(
  { runtime }: Context,
  podSandboxId: string,
  signal: AbortSignal,
): Promise<string> {
  const { info } = await runtime.podSandboxStatus({ podSandboxId, verbose: true }, { signal });
  const { image } = JSON.parse(info.info ?? "{}") as { image?: unknown };
  return typeof image === "string" ? image : "";
}
