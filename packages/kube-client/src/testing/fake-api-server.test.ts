import { createVirtualClock } from "@kubelet-ts/base/testing";
import { test } from "vitest";
import { apiContract, createFakeApiServer } from "./index.ts";

test.for(apiContract)("$name", async (rule) => {
  const clock = createVirtualClock();
  await clock.drive(rule.run({ client: createFakeApiServer({ clock }).client(), namespace: "default" }));
});
