import { createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { createLayout } from "@kubelet-ts/kube-model";
import { expect, test } from "vitest";
import { createUserNamespaces } from "./user-namespaces.ts";

function setUp() {
  const host = createFakeHost({ clock: createVirtualClock() });
  const layout = createLayout();
  for (const uid of ["a", "b", "c"]) host.now.makeDir(layout.podDir(uid));
  return { host, boot: () => createUserNamespaces(host.files, layout) };
}

test("no range is given out twice, at once or across a restart", async () => {
  const { boot } = setUp();
  const before = await Promise.all(["a", "b"].map(boot().rangeOf));
  const after = await Promise.all(["c", "a"].map(boot().rangeOf));
  expect([...before, ...after].map(({ hostId }) => hostId / 65_536)).toEqual([1, 2, 3, 1]);
});

test("ranges come from the kubelet user's subordinate ids, until those run out", async () => {
  const { host, boot } = setUp();
  host.put("/etc/subuid", "alice:100000:65536\nkubelet:655360:65536\n");
  const namespaces = boot();
  expect((await namespaces.rangeOf("a")).hostId).toBe(655_360);
  await expect(namespaces.rangeOf("b")).rejects.toThrow("could not find an empty slot");
});
