import { createRecordingLogger, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { createLayout } from "@kubelet-ts/kube-model";
import { expect, test, vi } from "vitest";
import { createPodResourcesSocket } from "./socket.ts";

test("a socket that cannot be made is reported once, and made when the disk has room again", async () => {
  const [clock, logger] = [createVirtualClock(), createRecordingLogger()];
  const close = vi.fn<() => Promise<void>>(async () => {});
  let isFull = true;
  const grpc = { listen: () => (isFull ? Promise.reject(new Error("ENOSPC")) : Promise.resolve({ close })) };
  const load = () => Promise.reject(new Error("nobody connects"));
  const host = createFakeHost({ clock });
  const running = start(createPodResourcesSocket({ load, grpc, layout: createLayout(), host, clock, logger }));

  await clock.advance(600_000);
  isFull = false;
  await clock.advance(30_000);
  await running.stop();
  expect(logger.lines).toEqual([expect.stringContaining("Cannot serve the pod resources API")]);
  expect(close).toHaveBeenCalledOnce();
});
