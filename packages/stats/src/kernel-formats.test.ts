import fc from "fast-check";
import { expect, test } from "vitest";
import { CGROUP_V1 } from "./cgroup-v1.ts";
import { CGROUP_V2 } from "./cgroup-v2.ts";
import {
  bigintIn,
  fieldOf,
  limitIn,
  parseBlkio,
  parseDisks,
  parseInterfaces,
  parseIoStat,
  parseOwnCgroup,
  parsePressure,
} from "./kernel-formats.ts";

const count = fc.maxSafeNat();
const counts = (length: number) => fc.array(count, { minLength: length, maxLength: length });
const device = fc.tuple(fc.nat(300), fc.nat(300)).map((numbers) => numbers.join(":"));
const devices = fc.uniqueArray(fc.tuple(device, counts(4)), { selector: ([name]) => name });

test("a key finds its own line, even if it is the start or the end of another key", () => {
  const entries = fc.uniqueArray(fc.tuple(fc.stringMatching(/^[ab_]{1,4}$/), count), { selector: ([key]) => key });
  fc.assert(
    fc.property(entries, (pairs) => {
      const text = pairs.map((pair) => pair.join(" ")).join("\n");
      for (const [key, value] of pairs) expect(fieldOf(text, key)).toBe(value);
      expect(fieldOf(text, "aaaaa")).toBeUndefined();
    }),
  );
});

test("a 64-bit counter keeps every digit", () => {
  fc.assert(fc.property(fc.bigInt(0n, 2n ** 64n - 1n), (value) => bigintIn(`${value}\n`) === value));
});

test.each(["max\n", "-1\n", "9223372036854771712\n", "", undefined])("%j is no limit", (text) => {
  expect(limitIn(text)).toBeUndefined();
});

test("each interface has its own counters, with or without a space after its name", () => {
  const row = fc.tuple(fc.stringMatching(/^[a-z][a-z0-9."@-]{0,14}$/), fc.constantFrom("", "  "), counts(16));
  fc.assert(
    fc.property(fc.array(row), (rows) => {
      const lines = rows.map(([name, gap, values]) => `${name.padStart(6)}:${gap}${values.join("   ")}\n`);
      const parsed = parseInterfaces(`Inter-|   Receive |  Transmit\n face |bytes packets\n${lines.join("")}`);
      expect(
        parsed.map(({ name, rxBytes, rxDropped, txBytes, txErrors }) => [name, rxBytes, rxDropped, txBytes, txErrors]),
      ).toEqual(rows.map(([name, , values]) => [name, values[0], values[3], values[8], values[10]]));
    }),
  );
});

test("the same I/O reads the same in v1's files and in v2's", () => {
  fc.assert(
    fc.property(devices, (rows) => {
      const blkio = (first: number) =>
        `${rows.map(([name, n]) => `${name} Read ${n[first]}\n${name} Write ${n[first + 1]}\n`).join("")}Total 9\n`;
      const stat = rows.map(
        ([name, n]) => `7:999 ${name} rbytes=${n[0]} wbytes=${n[1]} rios=${n[2]} wios=${n[3]} dios=0\n`,
      );
      const expected = rows.map(([name, [Read, Write, reads, writes]]) => ({
        device: name,
        bytes: { Read, Write },
        reads,
        writes,
      }));
      expect(parseBlkio(blkio(0), blkio(2))).toEqual(expected);
      expect(parseIoStat(stat.join(""))).toEqual(expected);
    }),
  );
});

test("pressure without a `full` line has no full stall", () => {
  expect(parsePressure("some avg10=1.50 avg60=0.25 avg300=0.00 total=77\n")).toEqual({
    some: { avg10: 1.5, avg60: 0.25, avg300: 0, total: 77 },
    full: { avg10: 0, avg60: 0, avg300: 0, total: 0 },
  });
});

test("a process's cgroup is that of the memory controller, or else the unified one", () => {
  expect(parseOwnCgroup("5:cpu,cpuacct:/a\n4:memory:/b:c\n0::/d\n")).toBe("/b:c");
  expect(parseOwnCgroup("0::/system.slice/kubelet.service\n")).toBe("/system.slice/kubelet.service");
});

test("no text makes a parser throw, or give something that is not a count", () => {
  const pieces = fc.constantFrom(
    " ",
    "\n",
    ":",
    "-",
    "7",
    "1e9",
    "max",
    "anon ",
    "file ",
    "user ",
    "usage_usec ",
    "some ",
  );
  const texts = fc.array(
    fc.array(pieces).map((parts) => parts.join("")),
    { minLength: 14, maxLength: 14 },
  );
  const readings = [CGROUP_V1, CGROUP_V2].flatMap(({ cpuNs, memory, details }) => [cpuNs, memory, details]);
  fc.assert(
    fc.property(texts, (files) => {
      const others = [parseInterfaces, parseIoStat, parsePressure, parseDisks].map((parse) => parse(files[0]));
      JSON.stringify([readings.map((reading) => reading.parse(files)), others], (_, value: unknown) => {
        if (typeof value === "number") expect(value >= 0 && value < Infinity).toBe(true);
        return typeof value === "bigint" ? null : value;
      });
    }),
  );
});
