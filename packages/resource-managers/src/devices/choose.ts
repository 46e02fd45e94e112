import { containerRole, isSidecar, type Pod } from "@kubelet-ts/kube-model";
import { hintsFor, type NumaNodes, type TopologyHint } from "../topology/hints.ts";
import { distinct, idsOf, without, type Allotment, type Device } from "./allotment.ts";

/** The devices that one container may have of one resource. */
export interface Supply {
  /** The pod's own, which its init containers are done with. They go first, so a pod holds no more than it asked for. */
  readonly reusable: readonly Device[];
  readonly free: readonly Device[];
}

const isOn = (nodes: NumaNodes | undefined) => (device: Device) => device.nodes.some((node) => nodes?.includes(node));

/** `allotments` are those of the pod's other containers, for one resource. */
export function reusableAmong(pod: Pod, allotments: readonly Allotment[]): Device[] {
  const runsOnce = ({ container: name }: Allotment): boolean =>
    containerRole(pod, name) === "init" &&
    !pod.spec.initContainers?.some((container) => container.name === name && isSidecar(pod, container));
  const devicesOf = (some: readonly Allotment[]): Device[] => distinct(some.flatMap(({ devices }) => devices));
  return without(devicesOf(allotments.filter(runsOnce)), devicesOf(allotments.filter((each) => !runsOnce(each))));
}

/** After the reusable come those on the wanted nodes, and among equals those that the container had before. */
export function choose(
  count: number,
  { reusable, free }: Supply,
  affinity?: NumaNodes,
  former: readonly Device[] = [],
): Device[] | undefined {
  const formerIds = new Set(idsOf(former));
  const rank = (device: Device): number => 2 * Number(isOn(affinity)(device)) + Number(formerIds.has(device.id));
  const best = (devices: readonly Device[]): Device[] => devices.toSorted((a, b) => rank(b) - rank(a));
  const chosen = [...best(reusable), ...best(free)].slice(0, count);
  return chosen.length === count ? chosen : undefined;
}

/** What a plugin is asked to choose from. Nothing that it may answer is worse aligned than `chosen`. */
export function choiceFor(
  chosen: readonly Device[],
  { reusable, free }: Supply,
  affinity?: NumaNodes,
): { fixed: Device[]; open: Device[] } {
  const fresh = without(chosen, reusable);
  const candidates = distinct([...fresh, ...free]);
  if (affinity && fresh.every(isOn(affinity))) {
    return { fixed: without(chosen, fresh), open: candidates.filter(isOn(affinity)) };
  }
  const fixed = [...without(chosen, fresh), ...fresh.filter(isOn(affinity))];
  return { fixed, open: without(candidates, fixed) };
}

/** Makes each of `these` change places with one of `those` in each allotment, which keeps intact what containers share. */
export function exchange(allotments: readonly Allotment[], these: readonly Device[], those: readonly Device[]): void {
  const partners = new Map<string, Device>();
  for (const [index, device] of these.entries()) {
    if (those[index]) partners.set(device.id, those[index]).set(those[index].id, device);
  }
  for (const allotment of allotments) {
    allotment.devices = allotment.devices.map((device) => partners.get(device.id) ?? device);
  }
}

/** Undefined if no device of the resource says where it is. */
export function deviceHints(
  machine: NumaNodes,
  count: number,
  all: readonly Device[],
  { reusable, free }: Supply,
): TopologyHint[] | undefined {
  if (all.every(({ nodes }) => nodes.length === 0)) return undefined;
  const placed = reusable.filter(({ nodes }) => nodes.length > 0);
  return hintsFor(machine, {
    whenEmpty: (nodes) => all.filter(isOn(nodes)).length >= count,
    now: (nodes) => placed.every(isOn(nodes)) && placed.length + free.filter(isOn(nodes)).length >= count,
  });
}
