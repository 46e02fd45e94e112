import { expect, test } from "vitest";
import { createNotifier, createWatched, untilWatched } from "./watched.ts";

test("a listener that is cancelled during a notification is not called", () => {
  const notifier = createNotifier<number>();
  const heard: string[] = [];
  notifier.subscribe(() => cancel());
  const cancel = notifier.subscribe(() => heard.push("second"));
  notifier.notify(1);
  expect(heard).toEqual([]);
});

test("only a change is news", async () => {
  const watched = createWatched(1);
  const heard: number[] = [];
  watched.onChange((value) => heard.push(value));
  const even = untilWatched(watched, (value) => value % 2 === 0, new AbortController().signal);
  for (const value of [1, 3, 3, 4]) watched.set(value);
  expect(heard).toEqual([3, 4]);
  expect(await even).toBe(4);
});
