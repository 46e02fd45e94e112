import { KubeletError } from "@kubelet-ts/base";
import {
  containerRole,
  formatCpuList,
  milliUnits,
  type Container,
  type Pod,
  type Verdict,
} from "@kubelet-ts/kube-model";
import { isPinnable, isPlainInit, peakOf } from "../guaranteed.ts";
import { allOf, type Shares } from "../ledger.ts";
import { allocationFailure, type ReserveRequest } from "../provider.ts";
import { sizedContainers } from "../reserve.ts";
import { hintsFor, type NumaNodes, type TopologyHint } from "../topology/hints.ts";
import type { Cpu } from "../topology/machine.ts";
import { groupsOf, pack, threadsPerCore, without } from "./pack.ts";
import { spread } from "./spread.ts";

export interface CpuSettings {
  /** The CPUs that no container gets for itself, or how many to choose. */
  readonly reserved: readonly number[] | number;
  /** Hands out only whole cores. */
  readonly fullCoresOnly?: boolean;
  /** Keeps the reserved CPUs out of the shared pool too. */
  readonly strictReservation?: boolean;
  readonly spreadAcrossNodes?: boolean;
  readonly alignCaches?: boolean;
}

/** The settings, as they come out on one machine. */
export interface CpuPolicy extends Omit<CpuSettings, "reserved"> {
  readonly machine: readonly Cpu[];
  readonly reserved: readonly Cpu[];
}

export type CpuShares = Shares<readonly Cpu[]>;
export type CpuChoice =
  | { readonly kind: "chosen"; readonly cpus: readonly Cpu[] }
  | { readonly kind: "refused"; readonly verdict: Verdict };

export const listOf = (cpus: readonly Cpu[]): string => formatCpuList(cpus.map(({ id }) => id));
const within = (nodes: NumaNodes, cpus: readonly Cpu[]): Cpu[] => cpus.filter(({ node }) => nodes.includes(node));

function take(policy: Omit<CpuPolicy, "reserved">, free: readonly Cpu[], count: number): Cpu[] {
  const { machine, spreadAcrossNodes, fullCoresOnly, alignCaches } = policy;
  if (!spreadAcrossNodes) return pack(machine, free, count, alignCaches);
  return spread(machine, free, count, fullCoresOnly ? threadsPerCore(machine) : 1);
}

export function cpuPolicy(machine: readonly Cpu[], { reserved, ...options }: CpuSettings): CpuPolicy {
  const policy = { ...options, machine };
  const count = typeof reserved === "number" ? reserved : reserved.length;
  const cpus =
    typeof reserved === "number"
      ? take(policy, machine, Math.min(count, machine.length))
      : machine.filter(({ id }) => reserved.includes(id));
  if (count > 0 && cpus.length === count) return { ...policy, reserved: cpus };
  throw new KubeletError(
    "BAD_RESERVATION",
    `the static CPU policy must reserve at least one of the CPUs ${listOf(machine)}, and no other`,
  );
}

/** How many CPUs a container gets for itself. */
export function exclusiveCount(pod: Pod, { resources }: Container): number {
  const millicores = isPinnable(pod) ? milliUnits(resources?.requests?.["cpu"]) : 0n;
  return millicores % 1000n === 0n ? Number(millicores / 1000n) : 0;
}

export const freeCpus = ({ machine, reserved }: CpuPolicy, shares: CpuShares): Cpu[] =>
  without(machine, [...reserved, ...allOf(shares).flat()]);

export const sharedPool = (policy: CpuPolicy, shares: CpuShares): Cpu[] => [
  ...freeCpus(policy, shares),
  ...(policy.strictReservation ? [] : policy.reserved),
];

/** What the pod holds already, and leaves idle for as long as this container runs. */
function reusableBy(container: Container, pod: Pod, shares: CpuShares): Cpu[] {
  const own = shares.get(pod.metadata.uid);
  const heldBy = (test: (other: Container) => boolean): Cpu[] => [
    ...new Set(
      sizedContainers(pod)
        .filter(test)
        .flatMap(({ name }) => own?.get(name) ?? []),
    ),
  ];
  const runsBeside = (other: Container): boolean =>
    !isPlainInit(pod, other) && !(isPlainInit(pod, container) && containerRole(pod, other.name) === "main");
  return without(
    heldBy((other) => !runsBeside(other)),
    heldBy(runsBeside),
  );
}

export function cpuHints(
  policy: CpuPolicy,
  shares: CpuShares,
  pod: Pod,
  container?: Container,
): TopologyHint[] | undefined {
  const count = container ? exclusiveCount(pod, container) : peakOf(pod, (each) => exclusiveCount(pod, each));
  if (count === 0) return undefined;
  const own = shares.get(pod.metadata.uid);
  const held = container ? own?.get(container.name) : own && [...new Set([...own.values()].flat())];
  // What is held or can be reused ties the request to its nodes.
  const tied = held ?? (container ? reusableBy(container, pod, shares) : []);
  const usable = [...tied, ...freeCpus(policy, shares)];
  return hintsFor(
    [...groupsOf(policy.machine, "node").keys()].toSorted((a, b) => a - b),
    {
      whenEmpty: (nodes) => within(nodes, policy.machine).length >= count,
      now: (nodes) => within(nodes, tied).length === tied.length && within(nodes, usable).length >= count,
    },
  );
}

function objectToSplitCores(policy: CpuPolicy, free: readonly Cpu[], count: number): string | undefined {
  const threads = threadsPerCore(policy.machine);
  if (count % threads !== 0) return `requested ${count} cpus not multiple cpus per core = ${threads}`;
  const { length } = free.filter(({ core }) => !policy.reserved.some((cpu) => cpu.core === core));
  if (count <= length) return undefined;
  return `not enough free physical CPUs: available physical CPUs = ${length}, requested CPUs = ${count}, CPUs per core = ${threads}`;
}

/** The CPUs for a container that holds none: from the nodes of its affinity as far as they go. Pure. */
export function chooseCpus(policy: CpuPolicy, shares: CpuShares, request: ReserveRequest): CpuChoice {
  const { pod, container, affinity, adopted } = request;
  const count = exclusiveCount(pod, container);
  const reusable = reusableBy(container, pod, shares);
  // An init container that ended long ago must not take fresh CPUs out of the pool.
  if (adopted && reusable.length >= count) return { kind: "chosen", cpus: take(policy, reusable, count) };
  const free = freeCpus(policy, shares);
  // As in the Go kubelet, what could be reused does not count here.
  const objection = policy.fullCoresOnly ? objectToSplitCores(policy, free, count) : undefined;
  if (objection)
    return { kind: "refused", verdict: { reason: "SMTAlignmentError", message: `SMT Alignment Error: ${objection}` } };

  const usable = [...free, ...reusable];
  const near = within(affinity?.nodes ?? [], usable);
  const aligned = take(policy, near, Math.min(count, near.length));
  const [rest, missing] = [without(usable, aligned), count - aligned.length];
  if (missing <= rest.length) return { kind: "chosen", cpus: [...aligned, ...take(policy, rest, missing)] };
  const cause = `not enough cpus available to satisfy request: requested=${missing}, available=${rest.length}`;
  return { kind: "refused", verdict: allocationFailure(cause) };
}
