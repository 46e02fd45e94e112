import { formatTime } from "@kubelet-ts/base";
import { createVirtualClock } from "@kubelet-ts/base/testing";
import { makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { checkDeadline } from "./deadline.ts";

test("the deadline counts from the pod's start, even one before this agent's", async () => {
  const clock = createVirtualClock();
  const check = () => checkDeadline(makePod("p", { activeDeadlineSeconds: 60 }), startTime, clock);
  const startTime = formatTime(clock.nowMs() - 45_000);
  expect(check()).toMatchObject({ kind: "waiting", waits: [{ retryAtMs: 15_000 }] });
  await clock.advance(15_000);
  expect(check()).toMatchObject({ kind: "done", value: { reason: "DeadlineExceeded" } });
});

test("a pod without a deadline has nothing to wait for", () => {
  expect(checkDeadline(makePod(), undefined, createVirtualClock())).toEqual({ kind: "waiting", waits: [] });
});
