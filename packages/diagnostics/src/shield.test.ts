import { createRecordingLogger } from "@kubelet-ts/base/testing";
import { expect, test } from "vitest";
import { joinObservers } from "./observers.ts";
import { shieldObservers } from "./shield.ts";

const broken = (): never => {
  throw new Error("no such label");
};

test("an observer that throws, at the beginning or at the end, is logged once and harms nobody", () => {
  const logger = createRecordingLogger();
  const { workers, runtime } = shieldObservers(
    { workers: { onStep: (): (() => void) => broken() }, runtime: { onAction: () => broken } },
    logger,
  );
  for (const hook of [workers.onStep, workers.onStep, runtime.onAction]) hook()();
  expect(logger.lines).toEqual([
    '"An observer has failed" err="no such label" name="workers.onStep"',
    '"An observer has failed" err="no such label" name="runtime.onAction"',
  ]);
});

test("a sound observer hears everything", () => {
  const heard: string[] = [];
  const onStep = (step: string) => (outcome: string) => void heard.push(`${step} ${outcome}`);
  shieldObservers({ workers: { onStep } }, createRecordingLogger()).workers.onStep("admit")("done");
  expect(heard).toEqual(["admit done"]);
});

test("an observer that throws does not keep the news from one that is joined to it", () => {
  const heard: number[] = [];
  const logger = createRecordingLogger();
  const { podStatus } = joinObservers(
    shieldObservers({ podStatus: { onWrite: broken as (write: { delayMs: number }) => void } }, logger),
    shieldObservers({ podStatus: { onWrite: ({ delayMs }: { delayMs: number }) => void heard.push(delayMs) } }, logger),
  );
  podStatus.onWrite({ delayMs: 7 });
  expect(heard).toEqual([7]);
});
