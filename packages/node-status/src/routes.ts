const REJECT_FLAG = 0x200;

/** The columns of `/proc/net/route` and `/proc/net/ipv6_route`. */
const TABLES = {
  4: { name: 0, destination: 1, flags: 3, metric: 6, mask: 7, metricBase: 10 },
  6: { name: 9, destination: 0, flags: 8, metric: 5, mask: 1, metricBase: 16 },
} as const;

/** The interfaces with a default route in a kernel routing table, the best route first. */
export function defaultRouteInterfaces(table: string, family: 4 | 6): string[] {
  const { name, destination, flags, metric, mask, metricBase } = TABLES[family];
  const metricOf = (row: string[]): number => Number.parseInt(row[metric] ?? "0", metricBase);
  return table
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter((row) => /^0+ 0+$/.test(`${row[destination]} ${row[mask]}`))
    .filter((row) => (Number.parseInt(row[flags] ?? "0", 16) & REJECT_FLAG) === 0)
    .toSorted((a, b) => metricOf(a) - metricOf(b))
    .flatMap((row) => row[name] ?? []);
}
