import fc from "fast-check";
import { expect, test } from "vitest";
import { assess, NO_HISTORY } from "./assess.ts";
import { diskReadings } from "./signals.ts";
import { parseThresholds, withContainerFs } from "./thresholds.ts";

test.each([
  [{ evictionHard: { "memory.free": "1Mi" } }, "evictionHard: memory.free is not an eviction signal"],
  [{ evictionHard: { "memory.available": "101%" } }, 'evictionHard: memory.available is "101%"'],
  [{ evictionHard: { "memory.available": "-1" } }, 'evictionHard: memory.available is "-1"'],
  [{ evictionSoft: { "pid.available": "10" } }, "evictionSoftGracePeriod: pid.available needs a duration"],
])("%j is refused by name", (settings, message) => {
  expect(() => parseThresholds(settings)).toThrow(message);
});

test("the hard memory threshold also guards what is allocatable, and 0% is off", () => {
  const thresholds = parseThresholds({
    evictionHard: { "memory.available": "1Ki", "pid.available": "0%" },
    enforceAllocatable: true,
  });
  expect(thresholds.map(({ signal }) => signal)).toEqual(["memory.available", "allocatableMemory.available"]);
});

test("a filesystem that reports no inodes is not out of them", () => {
  const readings = diskReadings(
    { nodeFs: { atMs: 0, capacityBytes: 9, availableBytes: 9, inodes: 0, inodesFree: 0 } },
    0,
  );
  expect([...readings.keys()]).toEqual(["nodefs.available"]);
});

test("writable layers on a disk of their own get nodefs's thresholds, whatever is set for containerfs", () => {
  const disk = (capacityBytes: number) => ({ atMs: 0, capacityBytes, availableBytes: 1 });
  const guarded = (evictionHard: Record<string, string>, containerFsBytes: number) => {
    const readings = diskReadings({ nodeFs: disk(10), imageFs: disk(20), containerFs: disk(containerFsBytes) }, 0);
    const thresholds = withContainerFs(parseThresholds({ evictionHard }), readings);
    return thresholds.filter(({ signal }) => signal.startsWith("containerfs")).map(({ amount }) => amount);
  };
  const nodeFs = { "nodefs.available": "5" };
  expect([10, 20, 30].map((bytes) => guarded(nodeFs, bytes))).toEqual([[], [], [{ kind: "units", units: 5 }]]);
  expect(guarded({ ...nodeFs, "containerfs.available": "7" }, 30)).toEqual([{ kind: "units", units: 5 }]);
});

test.each([
  ["a full XFS, whose count of inodes moves", { device: 1, inodes: 900 }, { device: 1, inodes: 892 }, true],
  ["two disks that are alike", { device: 1, inodes: 900 }, { device: 2, inodes: 900 }, false],
  ["two btrfs subvolumes", { device: 1, inodes: 0 }, { device: 2, inodes: 0 }, true],
  ["equal sizes on unknown devices", { inodes: 900 }, { inodes: 900 }, true],
])("whether nodefs holds the images and layers: %s", (_, nodeFs, imageFs, isOne) => {
  const size = { atMs: 0, capacityBytes: 100, availableBytes: 1 };
  const readings = diskReadings({ nodeFs: { ...size, ...nodeFs }, imageFs: { ...size, ...imageFs } }, 0);
  expect(readings.get("nodefs.available")?.holds).toEqual({ images: isOne, layers: isOne, logsAndVolumes: true });
});

test("a soft threshold is due only after being met at every look of its grace period, and never without its condition", () => {
  const thresholds = parseThresholds({
    evictionSoft: { "pid.available": "50" },
    evictionSoftGracePeriod: { "pid.available": "3s" },
  });
  const policy = { thresholds, transitionPeriodMs: 0, maxPodGraceSeconds: 0, storageLimits: false };
  fc.assert(
    fc.property(fc.array(fc.nat(60), { minLength: 20 }), (availables) => {
      let history = NO_HISTORY;
      for (const [second, available] of availables.entries()) {
        const assessment = assess(
          policy,
          new Map([["pid.available", { available, capacity: 100 }]]),
          history,
          second * 1000,
        );
        history = assessment.history;
        const metThroughout = second >= 3 && availables.slice(second - 3, second + 1).every((value) => value < 50);
        expect(assessment.shortages.length).toBe(Number(metThroughout));
        expect(assessment.pressure.length).toBe(Number(available < 50));
      }
    }),
  );
});
