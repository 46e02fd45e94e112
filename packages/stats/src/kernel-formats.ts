import type { DiskIo, InterfaceUsage, Pressure, Stall } from "./readings.ts";

/** The content of a kernel file, or undefined if there is none. */
export type Text = string | undefined;

/** v1 writes "no limit" as a number near 2^63. */
const UNLIMITED = 2 ** 62;

export function scaled(value: number | undefined, factor: number): number | undefined {
  return value === undefined ? undefined : value * factor;
}

export function divided(value: number | undefined, divisor: number): number | undefined {
  return value === undefined ? undefined : value / divisor;
}

/** The number that starts a text. `max` and -1 give undefined. */
export function numberIn(text: Text): number | undefined {
  const value = Number.parseInt(text ?? "", 10);
  return Number.isFinite(value) && value >= 0 ? value : undefined;
}

export function limitIn(text: Text): number | undefined {
  const value = numberIn(text);
  return value !== undefined && value < UNLIMITED ? value : undefined;
}

/** For nanoseconds, which pass 2^53 after 104 days of one core. */
export function bigintIn(text: Text): bigint | undefined {
  const digits = /^\d+/.exec(text ?? "")?.[0];
  return digits === undefined ? undefined : BigInt(digits);
}

/** What follows the key in a file of `key value` lines. It splits nothing: a scrape looks up thousands. */
export function valueOf(text: Text, key: string): Text {
  if (text === undefined) return undefined;
  for (let start = text.indexOf(key); start >= 0; start = text.indexOf(key, start + 1)) {
    const end = start + key.length;
    if ((start > 0 && text[start - 1] !== "\n") || text[end] !== " ") continue;
    const lineEnd = text.indexOf("\n", end);
    return text.slice(end + 1, lineEnd < 0 ? undefined : lineEnd);
  }
  return undefined;
}

export function fieldOf(text: Text, key: string): number | undefined {
  return numberIn(valueOf(text, key));
}

/** A figure of `/proc/meminfo`, in bytes. */
export function meminfoBytes(text: Text, key: string): number | undefined {
  return scaled(fieldOf(text, `${key}:`), 1024);
}

export function rowsOf(text: Text): string[][] {
  return (text ?? "").split("\n").flatMap((line) => (line.trim() === "" ? [] : [line.trim().split(/\s+/)]));
}

const STALL = /^avg10=(\d+\.\d+) avg60=(\d+\.\d+) avg300=(\d+\.\d+) total=(\d+)/;
const NO_STALL: Stall = { total: 0, avg10: 0, avg60: 0, avg300: 0 };

function parseStall(line: Text): Stall | undefined {
  const found = STALL.exec(line ?? "");
  if (!found) return undefined;
  return { total: Number(found[4]), avg10: Number(found[1]), avg60: Number(found[2]), avg300: Number(found[3]) };
}

export function parsePressure(text: Text): Pressure | undefined {
  const some = parseStall(valueOf(text, "some"));
  // Before Linux 5.13 the CPU has no `full` line.
  return some && { full: parseStall(valueOf(text, "full")) ?? NO_STALL, some };
}

/** `/proc/net/dev`. Older kernels leave no space between the name's colon and a long first number. */
export function parseInterfaces(text: Text): InterfaceUsage[] {
  return [...(text ?? "").matchAll(/^ *(\S+): *(\d+(?: +\d+){15})$/gm)].map(([, name = "", counters = ""]) => {
    const [rxBytes, rxPackets, rxErrors, rxDropped, , , , , txBytes, txPackets, txErrors, txDropped] = counters
      .split(/ +/)
      .map(numberIn);
    return { name, rxBytes, rxPackets, rxErrors, rxDropped, txBytes, txPackets, txErrors, txDropped };
  });
}

function blkioByDevice(text: Text): Map<string, Record<string, number>> {
  const devices = new Map<string, Record<string, number>>();
  for (const [, device = "", operation = "", count] of (text ?? "").matchAll(/^(\d+:\d+) ([A-Z]\w*) (\d+)$/gm)) {
    devices.set(device, { ...devices.get(device), [operation]: Number(count) });
  }
  return devices;
}

/** v1's two files with lines such as `8:0 Read 4096`. */
export function parseBlkio(bytesText: Text, countsText: Text): DiskIo[] {
  const counts = blkioByDevice(countsText);
  return [...blkioByDevice(bytesText)].map(([device, bytes]) => ({
    device,
    bytes,
    reads: counts.get(device)?.Read,
    writes: counts.get(device)?.Write,
  }));
}

/** v2's `io.stat`. A device with no traffic has a line without figures, and the next may follow on that line. */
export function parseIoStat(text: Text): DiskIo[] {
  return [...(text ?? "").matchAll(/(?<!\d)(\d+:\d+) rbytes=(\d+) wbytes=(\d+) rios=(\d+) wios=(\d+)/g)].map(
    ([, device = "", read, written, reads, writes]) => ({
      device,
      bytes: { Read: Number(read), Write: Number(written) },
      reads: Number(reads),
      writes: Number(writes),
    }),
  );
}

export interface Disk {
  /** Such as `/dev/sda1`. */
  readonly path: string;
  /** The kernel's fields, in its order: reads, merged reads, sectors read, milliseconds reading, and so on. */
  readonly counters: readonly (number | undefined)[];
}

/** `/proc/diskstats`, by `major:minor`. */
export function parseDisks(text: Text): Map<string, Disk> {
  const rows = rowsOf(text).filter((row) => row.length >= 14);
  return new Map(
    rows.map(([major, minor, name, ...rest]) => [
      `${major}:${minor}`,
      { path: `/dev/${name}`, counters: rest.map(numberIn) },
    ]),
  );
}

/** A process's cgroup, from `/proc/PID/cgroup`: that of v1's memory controller, or else that of v2. */
export function parseOwnCgroup(text: Text): string | undefined {
  return (/^\d+:(?=[\w,]*\bmemory\b)[\w,]*:(\/.*)$/m.exec(text ?? "") ?? /^0::(\/.*)$/m.exec(text ?? ""))?.[1];
}
