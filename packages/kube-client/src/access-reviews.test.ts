import { createVirtualClock } from "@kubelet-ts/base/testing";
import { expect, test } from "vitest";
import { createAccessReviews, pods } from "./index.ts";
import { createFakeApiServer } from "./testing/index.ts";

const { signal } = new AbortController();
const user = { username: "alice", uid: "1", groups: ["ops"], extra: { scope: ["a"] } };

function setUp(options = {}, clientOptions = {}) {
  const clock = createVirtualClock();
  const api = createFakeApiServer({
    clock,
    authenticate: (token) => (token === "good" ? user : undefined),
    authorize: ({ groups, resourceAttributes }) => groups.includes("ops") && resourceAttributes.verb === "get",
  });
  const client = api.client(clientOptions);
  const reviews = createAccessReviews({ client, clock, ...options });
  const may = (verb, who = user) => reviews.authorize({ user: who, verb, resource: "nodes" }, signal);
  return { clock, api, client, may, whose: (token) => reviews.authenticate(token, signal) };
}

test("a token is reviewed once in two minutes, however many ask at once", async () => {
  const { clock, api, whose } = setUp();
  expect(await Promise.all(["good", "good", "bad", "bad"].map(whose))).toEqual([user, user, undefined, undefined]);
  expect(api.requests).toHaveLength(2);
  await clock.advance(120_000);
  await whose("good");
  expect(api.requests).toHaveLength(3);
});

test("a denial is remembered for less long than a permission", async () => {
  const { clock, api, may } = setUp();
  expect([await may("get"), await may("create")]).toEqual([true, false]);
  expect(api.requests[0].body.spec).toMatchObject({ user: "alice", uid: "1", groups: ["ops"], extra: user.extra });
  await clock.advance(30_000);
  expect([await may("get"), await may("create"), api.requests.length]).toEqual([true, false, 3]);
});

test("an answer is never lent to the same name in other groups", async () => {
  const { may } = setUp();
  expect([await may("get"), await may("get", { ...user, groups: [] })]).toEqual([true, false]);
});

test("a failure is thrown and not remembered, and an expired answer does not stand in", async () => {
  const { api, may } = setUp({ allowedTtlMs: 0 });
  await may("get");
  api.setDown(true);
  await expect(may("get")).rejects.toMatchObject({ code: "Unreachable" });
  api.setDown(false);
  expect(await may("get")).toBe(true);
});

test("made-up tokens cannot grow the cache, nor push out one that is in use", async () => {
  const { api, whose } = setUp({ qps: 0 });
  for (let index = 0; index < 1100; index++) await Promise.all([whose("good"), whose(`bad-${index}`)]);
  await whose("bad-0");
  expect(api.requests).toHaveLength(1102);
});

test("made-up tokens wait only for each other, and not for long", async () => {
  const limit = { qps: 1, burst: 2 };
  const { clock, api, client, may, whose } = setUp(limit, limit);
  const madeUp = Promise.allSettled(Array.from({ length: 50 }, (_, index) => whose(`bad-${index}`)));
  await clock.advance(1);
  expect(api.requests).toHaveLength(2);

  const answered: unknown[] = [];
  const others = [may("get"), client.list(pods)].map(async (call) => answered.push(await call));
  await clock.advance(1);
  expect(answered).toHaveLength(2);

  await clock.advance(10_000);
  await Promise.all(others);
  expect((await madeUp).at(-1)).toMatchObject({ status: "rejected", reason: { code: "TIMEOUT" } });
});
