import { expect, onTestFinished, test, vi } from "vitest";
import { formatTally, tallyOf } from "../vitest.ts";
import { readClusterChoices } from "./command.ts";
import { selectRuns } from "./e2e.ts";
import { splitName } from "./run.ts";
import { leaveOutEndToEnd } from "./test.ts";

const files = ["disruptions/runtime.e2e.ts", "scenarios/probes.e2e.ts", "contracts/runtime.e2e.ts"];

test("a filter that matches files runs only those, phase by phase", () => {
  expect(selectRuns(files, ["runtime"])).toEqual([
    { phase: "contracts", args: ["contracts/runtime.e2e.ts"] },
    { phase: "disruptions", args: ["disruptions/runtime.e2e.ts"] },
  ]);
  expect(selectRuns(files, ["tools/e2e/src/scenarios/probes.e2e.ts"])).toHaveLength(1);
});

test("any other filter is a pattern for test names", () => {
  expect(selectRuns(files, ["kill -9"]).map(({ args }) => args.at(-1))).toEqual(
    Array(3).fill("--testNamePattern=kill -9"),
  );
});

test("a path with a folder narrows a pattern to its files", () => {
  expect(selectRuns(files, ["scenarios/probes", "startup"])).toEqual([
    { phase: "scenarios", args: ["scenarios/probes.e2e.ts", "--testNamePattern=startup"] },
  ]);
});

test("a guest runs its own scenarios and the core ones, or what is named; the host never runs the guest's", () => {
  const all = [...files, "scenarios/stats.e2e.ts", "guest/shutdown.e2e.ts"];
  const chosen = (filters, inGuest) => selectRuns(all, filters, inGuest).flatMap(({ args }) => args);
  expect(chosen([], true)).toEqual(["scenarios/stats.e2e.ts", "guest/shutdown.e2e.ts"]);
  expect(chosen(["probes"], true)).toEqual(["scenarios/probes.e2e.ts"]);
  expect(chosen([], false)).not.toContain("guest/shutdown.e2e.ts");
  expect(chosen(["shutdown"], false)).toEqual([]);
});

test("the systemd driver is the default in a guest, and only there", () => {
  expect([{}, { vm: true }].map((values) => readClusterChoices(values).cgroupDriver)).toEqual(["cgroupfs", "systemd"]);
  expect(readClusterChoices({ vm: true, "cgroup-driver": "cgroupfs" }).cgroupDriver).toBe("cgroupfs");
});

test("a wrong choice names the option, the value and what is allowed", () => {
  expect(() => readClusterChoices({ kubelet: "rust" })).toThrow('--kubelet is "rust", but must be one of: ts, go');
  expect(readClusterChoices({ containerd: "2.x" }).containerd).toBe("2");
});

test("only a leading --name is taken from kubectl's arguments", () => {
  expect(splitName(["--name", "a", "get"])).toEqual({ name: "a", rest: ["get"] });
  expect(splitName(["--name=a", "get"])).toEqual({ name: "a", rest: ["get"] });
  expect(splitName(["expose", "--name", "web"])).toEqual({ rest: ["expose", "--name", "web"] });
});

test("leaving out the end-to-end suite fails in CI, and only there", () => {
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => stderr.mockRestore());
  expect([leaveOutEndToEnd({ CI: "true" }).failed, leaveOutEndToEnd({}).failed]).toEqual([1, 0]);
  expect(stderr).toHaveBeenCalledWith(expect.stringContaining("Left out: the end-to-end suite"));
});

test("a test run that crashes never counts as green", () => {
  expect(formatTally(tallyOf({}, 137))).toBe("0 passed, 1 failed");
  expect(formatTally(tallyOf({ numPassedTests: 3, numPendingTests: 2 }, 0))).toBe("3 passed, 0 failed, 2 skipped");
});
