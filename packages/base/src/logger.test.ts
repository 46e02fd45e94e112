import { expect, test } from "vitest";
import { createLogger } from "./logger.ts";
import { createVirtualClock } from "./testing/index.ts";

function capture(format: "text" | "json", verbosity = 0) {
  const lines: string[] = [];
  const write = (line: string) => void lines.push(line);
  return {
    lines,
    logger: createLogger({ format, verbosity: () => verbosity, write, clock: createVirtualClock(), pid: 7 }),
  };
}

test("text has klog's header, and a user's newline cannot forge a line", () => {
  const { lines, logger } = capture("text");
  logger.named("pleg").error("Failed", new Error("a\nb"), { pod: 'x"y', count: 2, absent: undefined });
  expect(lines).toEqual(['E0101 00:00:00.000000       7 pleg:0] "Failed" err="a\\nb" pod="x\\"y" count=2\n']);
});

test("JSON has the Go kubelet's keys", () => {
  const { lines, logger } = capture("json", 2);
  logger.debug(2, "Hello", { bytes: 2n ** 60n });
  expect(JSON.parse(lines[0]!)).toEqual({
    ts: 1_735_689_600_000,
    caller: "kubelet",
    msg: "Hello",
    v: 2,
    bytes: "1152921504606846976",
  });
});

test("lines above the verbosity are left out", () => {
  const { lines, logger } = capture("text", 2);
  logger.debug(4, "Detail");
  expect(lines).toEqual([]);
});
