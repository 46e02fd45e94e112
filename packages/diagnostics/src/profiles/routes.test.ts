import { gunzipSync } from "node:zlib";
import { createVirtualClock } from "@kubelet-ts/base/testing";
import type { Call } from "@kubelet-ts/server-api";
import { Profile } from "pprof-format";
import { expect, test } from "vitest";
import type { CallTree, Profiler } from "./profiler.ts";
import { createProfileHandler } from "./routes.ts";

const tree = (functionName: string, amount: number, ...children: CallTree[]): CallTree => ({
  frame: { functionName, url: "file:///main.js", lineNumber: 0 },
  amount,
  children,
});

function setUp() {
  const clock = createVirtualClock();
  const profiler: Profiler = {
    sample: (_what, during) => during().then(() => [tree("outer", 0, tree("inner", 5, tree("outer", 7)))]),
  };
  const handle = createProfileHandler({ profiler, clock });
  const ask = async (name: string, query = "", signal = new AbortController().signal) =>
    (await handle({ rest: [name], query: new URLSearchParams(query), request: { signal } } as unknown as Call)) as {
      status: number;
      body: string | Uint8Array;
    };
  return { clock, ask };
}

test("a profile has each stack innermost first, and each function once", async () => {
  const { clock, ask } = setUp();
  const profile = Profile.decode(gunzipSync((await clock.drive(ask("profile", "seconds=3"))).body));
  const nameOf = (id: number | bigint) => profile.stringTable.strings[Number(profile.function[Number(id) - 1]!.name)];
  expect(profile.sample.map(({ locationId, value }) => [...locationId.map(nameOf), ...value])).toEqual([
    ["inner", "outer", 5],
    ["outer", "inner", "outer", 7],
  ]);
  expect(profile.function).toHaveLength(2);
  expect(Number(profile.durationNanos)).toBe(3e9);
});

test("one profile is taken at a time, and a caller that leaves frees the profiler", async () => {
  const { clock, ask } = setUp();
  const leaving = new AbortController();
  const first = ask("profile", "", leaving.signal);
  expect((await ask("heap")).status).toBe(429);
  leaving.abort(new Error("gone"));
  await expect(first).rejects.toThrow("gone");
  expect((await clock.drive(ask("heap"))).status).toBe(200);
});

test("a bad duration or an unknown profile is refused", async () => {
  const { ask } = setUp();
  for (const seconds of ["0", "601", "-1", "1e2", ""]) {
    expect(await ask("profile", `seconds=${seconds}`)).toMatchObject({
      status: 400,
      body: expect.stringContaining("seconds"),
    });
  }
  for (const name of ["goroutine", "__proto__"]) expect((await ask(name)).status).toBe(404);
});
