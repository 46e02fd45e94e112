import type { Cpu } from "../topology/machine.ts";

type Level = Exclude<keyof Cpu, "id">;

export function groupsOf(cpus: readonly Cpu[], level: Level): Map<number, Cpu[]> {
  const groups = new Map<number, Cpu[]>();
  for (const cpu of cpus) {
    const members = groups.get(cpu[level]);
    if (members) members.push(cpu);
    else groups.set(cpu[level], [cpu]);
  }
  return groups;
}

export function without(cpus: readonly Cpu[], gone: readonly Cpu[]): Cpu[] {
  const ids = new Set(gone.map(({ id }) => id));
  return cpus.filter(({ id }) => !ids.has(id));
}

export const threadsPerCore = (machine: readonly Cpu[]): number =>
  Math.floor(machine.length / groupsOf(machine, "core").size);

/** From the top. A socket may hold several NUMA nodes, or a node several sockets. */
export function hierarchyOf(machine: readonly Cpu[]): [Level, Level, "core"] {
  const nodesHoldSockets = groupsOf(machine, "socket").size >= groupsOf(machine, "node").size;
  return nodesHoldSockets ? ["node", "socket", "core"] : ["socket", "node", "core"];
}

/** At each level the fullest group comes first, which leaves the empty ones whole for larger requests. */
export function fullestFirst(free: readonly Cpu[], levels: readonly Level[]): Cpu[] {
  const keys = levels.flatMap((level) => {
    const groups = groupsOf(free, level);
    return [(cpu: Cpu): number => groups.get(cpu[level])?.length ?? 0, (cpu: Cpu): number => cpu[level]];
  });
  return free.toSorted((a, b) => keys.reduce((order, key) => order || key(a) - key(b), 0) || a.id - b.id);
}

/** As many entirely free groups of one level as `count` has room for. */
function wholeGroups(machine: readonly Cpu[], ordered: readonly Cpu[], level: Level, count: number): Cpu[] {
  const complete = groupsOf(machine, level);
  const taken: Cpu[] = [];
  for (const [id, members] of groupsOf(ordered, level)) {
    if (members.length === complete.get(id)?.length && taken.length + members.length <= count) taken.push(...members);
  }
  return taken;
}

/** Whole caches, and then the rest from the first cache whose lowest cores make it up exactly. */
function byCache(machine: readonly Cpu[], free: readonly Cpu[], count: number): Cpu[] {
  const levels = hierarchyOf(machine);
  const ordered = fullestFirst(free, [...levels.slice(0, levels.indexOf("node") + 1), "cache"]);
  const whole = wholeGroups(machine, ordered, "cache", count);
  const [rest, threads] = [count - whole.length, threadsPerCore(machine)];
  const offers = [...groupsOf(without(ordered, whole), "cache").values()].map((members) => {
    const cores = [...groupsOf(members, "core")].toSorted(([a], [b]) => a - b).slice(0, Math.ceil(rest / threads));
    const offer = cores.flatMap(([, cpus]) => cpus).toSorted((a, b) => a.id - b.id);
    return offer.length === rest + 1 && rest % 2 === 1 ? offer.slice(0, rest) : offer;
  });
  return [...whole, ...(offers.find((offer) => offer.length === rest) ?? [])];
}

/** Takes `count` of the free CPUs, of which there must be enough, in the largest whole groups that fit. Pure. */
export function pack(machine: readonly Cpu[], free: readonly Cpu[], count: number, alignCaches = false): Cpu[] {
  const levels = hierarchyOf(machine);
  let taken: Cpu[] = [];
  for (const step of [levels[0], levels[1], ...(alignCaches ? ["cache" as const] : []), levels[2], "thread" as const]) {
    const [left, missing] = [fullestFirst(without(free, taken), levels), count - taken.length];
    if (missing === 0) break;
    if (step === "thread") taken = [...taken, ...left.slice(0, missing)];
    else
      taken = [
        ...taken,
        ...(step === "cache" ? byCache(machine, left, missing) : wholeGroups(machine, left, step, missing)),
      ];
  }
  return taken;
}
