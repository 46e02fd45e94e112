import { KubeletError, untilAborted } from "@kubelet-ts/base";
import { createRecordingLogger, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost, createFakeNetwork } from "@kubelet-ts/host/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { createExplainSocket, type ListenerOptions } from "../index.ts";
import { roughly } from "../wording.ts";
import { runExplain, type Explanation } from "./index.ts";

function setUp(troubles: Explanation["troubles"] = []) {
  const clock = createVirtualClock();
  const [network, host, logger] = [createFakeNetwork({ clock }), createFakeHost({ clock }), createRecordingLogger()];
  const body = JSON.stringify({ atMs: 0, node: "n1", troubles, pods: [] });
  const load = vi.fn<ListenerOptions["load"]>(async () => async () => ({ status: 200, body }));
  async function listen() {
    const running = start(createExplainSocket({ load, network, host, logger }));
    onTestFinished(() => running.stop());
    await clock.advance(1);
  }
  return { clock, load, logger, listen, run: (...argv: string[]) => clock.drive(runExplain(argv, { network, clock })) };
}

test("the agent's side is loaded by the first question, and a second kubelet leaves the socket alone", async () => {
  const { listen, load, run, logger } = setUp();
  await listen();
  await listen();
  expect(logger.lines.join()).toContain("another kubelet answers there");
  expect(load).not.toHaveBeenCalled();
  expect([(await run()).status, (await run("--json")).status]).toEqual([0, 0]);
  expect(load).toHaveBeenCalledTimes(1);
});

test.for([["--yaml"], ["--json=no"], ["a/b", "c/d"], ["a/b/c"], ["a/"], [""]])(
  "%j is refused with the usage",
  async (argv) => {
    expect(await setUp().run(...argv)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Usage: kubelet explain"),
    });
  },
);

test("it says why there is no answer", async () => {
  const { run, listen, load, clock } = setUp();
  expect((await run()).stderr).toContain("no kubelet answers at /run/kubelet-ts/explain.sock");
  const network = { request: () => Promise.reject(new KubeletError("EACCES", "")) };
  expect((await runExplain([], { network, clock })).stderr).toContain("run this with sudo");
  load.mockResolvedValue(({ signal }) => untilAborted(signal).then(() => ({ status: 500 })));
  await listen();
  expect((await run()).stderr).toContain("timed out after 10s");
});

test("a message cannot steer the terminal, and the JSON still holds it exactly", async () => {
  const error = "\u001B[2Jgone\r\u009B\u202E\nnext";
  const { listen, run } = setUp([{ reason: "R", failing: true, summary: "S", error }]);
  await listen();
  expect((await run()).stdout).toContain("  Error     \\u001b[2Jgone\\u000d\\u009b\\u202e\n            next\n");
  const { stdout } = await run("--json");
  expect(stdout).toMatch(/^[\n -~]*$/);
  expect(JSON.parse(stdout!).troubles[0].error).toBe(error);
});

test("durations are rough", () => {
  const durations = [-5, 999.6, 2540, 9960, 59_600, 200_000, 7_500_000, 3_601_000, 273_600_000];
  expect(durations.map(roughly)).toEqual(["0ms", "1s", "2.5s", "10s", "1m", "3m 20s", "2h 5m", "1h", "3d 4h"]);
});
