import { expect, test, vi } from "vitest";
import { lazy } from "./lazy.ts";

test("lazy work waits to be asked, is tried again after a failure, and never after a success", async () => {
  const work = vi.fn<() => Promise<number>>().mockRejectedValueOnce(new Error("not yet")).mockResolvedValue(7);
  const get = lazy(work);
  expect(work).not.toHaveBeenCalled();
  await expect(get()).rejects.toThrow("not yet");
  expect([...(await Promise.all([get(), get()])), await get()]).toEqual([7, 7, 7]);
  expect(work).toHaveBeenCalledTimes(2);
});
