import { readFileSync } from "node:fs";
import { endianness, hostname, networkInterfaces, release } from "node:os";
import type { Machine } from "../host.ts";

const GO_ARCHITECTURES: Readonly<Record<string, string>> = { x64: "amd64", ia32: "386" };

let cpuCount: number | undefined;
let pageSize: number | undefined;

/** Reads a list such as `0-3,8`. */
function countOnlineCpus(): number {
  const ranges = readFileSync("/sys/devices/system/cpu/online", "latin1").trim().split(",");
  return ranges.reduce((count, range) => {
    const [first = 0, last = first] = range.split("-").map(Number);
    return count + last - first + 1;
  }, 0);
}

/** The kernel hands every program a list of (type, value) pairs of machine words. */
function readPageSize(): number {
  const AT_PAGESZ = 6n;
  const words = new BigUint64Array(new Uint8Array(readFileSync("/proc/self/auxv")).buffer);
  return Number(words[words.findIndex((word, index) => index % 2 === 0 && word === AT_PAGESZ) + 1]);
}

export const systemMachine: Machine = {
  hostname,
  kernelVersion: release,
  interfaceAddresses: () =>
    Object.entries(networkInterfaces()).flatMap(([name, addresses = []]) =>
      addresses.map(({ address, family, internal }) => ({
        name,
        address,
        family: family === "IPv4" ? 4 : 6,
        loopback: internal,
      })),
    ),
  get architecture() {
    if (process.arch === "ppc64" && endianness() === "LE") return "ppc64le";
    return GO_ARCHITECTURES[process.arch] ?? process.arch;
  },
  get cpuCount() {
    return (cpuCount ??= countOnlineCpus());
  },
  get pageSize() {
    return (pageSize ??= readPageSize());
  },
  get pid() {
    return process.pid;
  },
  get uid() {
    return process.geteuid?.() ?? -1;
  },
};
