/** Far above any kernel's limit, and low enough that a mistyped range costs nothing. */
const MAX_ID = 65_535;

/** Reads the kernel's list format for CPUs and NUMA nodes, such as `0-3,8`. The ids come ascending, each once. */
export function parseCpuList(text: string): number[] | undefined {
  const ranges: [number, number][] = [];
  for (const part of text.trim() === "" ? [] : text.split(",")) {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(part.trim()) ?? [];
    if (!(Number(first) <= Number(last) && Number(last) <= MAX_ID)) return undefined;
    ranges.push([Number(first), Number(last)]);
  }
  const ids: number[] = [];
  for (const [first, last] of ranges.toSorted(([a], [b]) => a - b)) {
    for (let id = Math.max(first, (ids.at(-1) ?? -1) + 1); id <= last; id++) ids.push(id);
  }
  return ids;
}

export function formatCpuList(ids: Iterable<number>): string {
  const ranges: { first: number; last: number }[] = [];
  for (const id of [...new Set(ids)].toSorted((a, b) => a - b)) {
    const open = ranges.at(-1);
    if (open?.last === id - 1) open.last = id;
    else ranges.push({ first: id, last: id });
  }
  return ranges.map(({ first, last }) => (first === last ? first : `${first}-${last}`)).join(",");
}
