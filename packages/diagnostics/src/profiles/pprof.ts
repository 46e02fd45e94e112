import { gzipSync } from "node:zlib";
import { Function as PprofFunction, Line, Location, Profile, Sample, StringTable, ValueType } from "pprof-format";
import type { CallTree, Frame, Sampled } from "./profiler.ts";

const SAMPLE_TYPES: Record<Sampled, readonly [type: string, unit: string]> = {
  cpu: ["cpu", "nanoseconds"],
  heap: ["inuse_space", "bytes"],
  allocs: ["alloc_space", "bytes"],
};

const nanosOf = (ms: number): bigint => BigInt(Math.round(ms)) * 1_000_000n;

/** A file that `pprof` opens. */
export function encodeProfile(
  what: Sampled,
  roots: readonly CallTree[],
  startMs: number,
  durationMs: number,
): Uint8Array {
  const stringTable = new StringTable();
  const functions = new Map<string, PprofFunction>();
  const sample: Sample[] = [];

  /** Each function has one location, with the same ID. */
  function idOf({ functionName, url, lineNumber }: Frame): number | bigint {
    const key = JSON.stringify([functionName, url, lineNumber]);
    const known =
      functions.get(key) ??
      new PprofFunction({
        id: functions.size + 1,
        name: stringTable.dedup(functionName || `(anonymous:${url.split("/").at(-1)}:${lineNumber + 1})`),
        filename: stringTable.dedup(url.replace(/^file:\/\//, "")),
        startLine: lineNumber + 1,
      });
    functions.set(key, known);
    return known.id;
  }

  function visit({ frame, amount, children }: CallTree, callers: (number | bigint)[]): void {
    const locationId = [idOf(frame), ...callers];
    if (amount > 0) sample.push(new Sample({ locationId, value: [Math.round(amount)] }));
    for (const child of children) visit(child, locationId);
  }

  for (const root of roots) visit(root, []);
  const [type, unit] = SAMPLE_TYPES[what].map((word) => stringTable.dedup(word));
  const location = [...functions.values()].map(
    ({ id, startLine }) => new Location({ id, line: [new Line({ functionId: id, line: startLine })] }),
  );
  const profile = new Profile({
    sampleType: [new ValueType({ type, unit })],
    periodType: new ValueType({ type, unit }),
    sample,
    location,
    function: [...functions.values()],
    stringTable,
    timeNanos: nanosOf(startMs),
    durationNanos: nanosOf(durationMs),
  });
  return gzipSync(profile.encode());
}
