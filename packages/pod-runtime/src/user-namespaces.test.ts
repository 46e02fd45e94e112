import { createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { createLayout } from "@kubelet-ts/kube-model";
import { expect, test } from "vitest";
import { createUserNamespaces } from "./user-namespaces.ts";

const UNIT = 65_536;

function setUp() {
  const host = createFakeHost({ clock: createVirtualClock() });
  const layout = createLayout();
  for (const uid of ["a", "b", "c"]) host.put(`${layout.podDir(uid)}/etc-hosts`, "");
  return { host, start: (idsPerPod: number) => createUserNamespaces(host.files, layout, idsPerPod) };
}

test("after idsPerPod has grown a pod keeps its range, and a new range begins at a multiple of its length", async () => {
  const { start } = setUp();
  const old = await start(UNIT).rangeOf("a");
  expect(old).toEqual({ hostId: UNIT, containerId: 0, length: UNIT });
  const { rangeOf } = start(4 * UNIT);
  expect(await rangeOf("a")).toEqual(old);
  expect(await rangeOf("b")).toEqual({ hostId: 4 * UNIT, containerId: 0, length: 4 * UNIT });
});

test("the kubelet's subordinate ids bound the ranges, and a released one is used again", async () => {
  const { host, start } = setUp();
  host.put("/etc/subuid", `me:100000:65536\nkubelet:${10 * UNIT}:${5 * UNIT}\n`);
  const { rangeOf, release } = start(2 * UNIT);
  expect([(await rangeOf("a")).hostId, (await rangeOf("b")).hostId]).toEqual([10 * UNIT, 12 * UNIT]);
  await expect(rangeOf("c")).rejects.toMatchObject({ code: "NO_FREE_IDS" });
  release("a");
  expect((await rangeOf("c")).hostId).toBe(10 * UNIT);
});

test("no range holds the id that means none", async () => {
  await expect(
    setUp()
      .start(2 ** 31)
      .rangeOf("a"),
  ).rejects.toMatchObject({ code: "NO_FREE_IDS" });
});
