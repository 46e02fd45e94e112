import { createVirtualClock } from "@kubelet-ts/base/testing";
import { expect, test } from "vitest";
import { createRuntimeClasses, runtimeClasses } from "./index.ts";
import { createFakeApiServer } from "./testing/index.ts";

test("a class is looked up afresh, and its last answer stands while the server is away", async () => {
  const api = createFakeApiServer({ clock: createVirtualClock() });
  const classes = createRuntimeClasses({ client: api.client() });
  const handler = (name) => classes.handler(name, new AbortController().signal);
  expect(await handler("vm")).toEqual({ kind: "missing" });
  api.create(runtimeClasses, { metadata: { name: "vm" }, handler: "kata" });
  expect(await handler("vm")).toEqual({ kind: "found", object: "kata" });
  api.setDown(true);
  expect(await handler("vm")).toEqual({ kind: "found", object: "kata" });
  expect((await handler("other")).kind).toBe("unknown");
});
