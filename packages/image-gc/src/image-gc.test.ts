import { sleep } from "@kubelet-ts/base";
import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeRuntime } from "@kubelet-ts/cri-client/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import type { Pod } from "@kubelet-ts/kube-model";
import { createRecordedEvents, makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { createImageGc, type ImageGcOptions } from "./index.ts";

const HOUR_MS = 3_600_000;
const signal = new AbortController().signal;
const using = (image: string) => makePod(image, { containers: [makeContainer("main", { image })] });

async function setUp(maxAgeMs = 0) {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const runtime = createFakeRuntime({ clock });
  const cri = runtime.client();
  const events = createRecordedEvents();
  const pods: Pod[] = [];
  for (const name of ["a", "b", "c"]) runtime.loadImage(`${name}:1`);
  host.now.makeDir((await cri.images.imageFsInfo({})).imageFilesystems[0]!.fsId!.mountpoint);
  const policy = () => ({ highThresholdPercent: 85, lowThresholdPercent: 80, minAgeMs: 120_000, maxAgeMs });
  return {
    ...{ clock, runtime, cri, events, pods },
    boot: (options: Partial<ImageGcOptions> = {}) =>
      createImageGc({ cri, policy, pods: () => pods, nodeName: "node", events, host, clock, ...options }),
    fillDisk: () => (host.usage = { ...host.usage, capacityBytes: 1e12, availableBytes: 0 }),
    present: async () => (await cri.images.listImages({})).images.map(({ repoTags }) => repoTags[0]!.split("/").at(-1)),
  };
}

test("a full disk takes the unused images, keeps a starting pod's, and says that this was not enough", async () => {
  const { clock, pods, events, boot, fillDisk, present } = await setUp();
  onTestFinished(start(boot()).stop);
  pods.push(using("b:1"));
  await clock.advance(HOUR_MS);
  expect(await present()).toEqual(["a:1", "b:1", "c:1"]);
  fillDisk();
  await clock.advance(300_000);
  expect([await present(), events.reasons()]).toEqual([["b:1"], ["FreeDiskSpaceFailed"]]);
});

test.each([
  [7000, 7000],
  [Infinity, 300_000],
])(
  "with pods known after %d ms, the first collection is at %d ms, and takes what was there",
  async (readyMs, dueMs) => {
    const { clock, boot, fillDisk, present } = await setUp();
    fillDisk();
    onTestFinished(start(boot({ ready: (waiting) => sleep(clock, readyMs, waiting) })).stop);
    await clock.advance(dueMs - 1);
    expect(await present()).toHaveLength(3);
    await clock.advance(1);
    expect(await present()).toEqual([]);
  },
);

test("an image that came since the last collection is kept for the minimum age", async () => {
  const { clock, runtime, boot, present } = await setUp();
  const gc = boot();
  await gc.collect({}, signal);
  runtime.loadImage("new:1");
  await gc.collect({ all: true }, signal);
  expect(await present()).toEqual(["new:1"]);
  await clock.advance(120_000);
  await gc.collect({ all: true }, signal);
  expect(await present()).toEqual([]);
});

test("a pod that came and went between two collections counts as a use, also after a restart", async () => {
  const { clock, boot } = await setUp();
  const gc = boot();
  await gc.collect({}, signal);
  for (const image of ["b:1", "a:1"]) {
    await clock.advance(1000);
    gc.noteUse(using(image));
  }
  await gc.collect({}, signal);
  const { removals } = await boot().collect({ all: true, dryRun: true }, signal);
  expect(removals.map(({ image }) => image.names[0]!.split("/").at(-1))).toEqual(["c:1", "b:1", "a:1"]);
});

test("when an image was last used survives a restart, and a dry run changes nothing", async () => {
  const { clock, pods, boot, present } = await setUp(2 * HOUR_MS);
  const first = boot();
  await first.collect({}, signal);
  await clock.advance(HOUR_MS);
  pods.push(using("a:1"));
  await first.collect({}, signal);
  pods.pop();
  await clock.advance(1.5 * HOUR_MS);
  const { removals } = await boot().collect({ dryRun: true }, signal);
  expect(removals.map(({ image, reason }) => `${image.names[0]} ${reason}`)).toEqual([
    "docker.io/library/b:1 age",
    "docker.io/library/c:1 age",
  ]);
  expect(await present()).toHaveLength(3);
});

test("an image is kept for a pod that comes during the collection, and for a container of any owner", async () => {
  const { clock, runtime, cri, pods, boot, present } = await setUp();
  const gc = boot();
  await gc.collect({}, signal);
  await clock.advance(HOUR_MS);
  const sandboxConfig = { metadata: { name: "other", namespace: "n", uid: "u" } };
  const { podSandboxId } = await cri.runtime.runPodSandbox({ config: sandboxConfig });
  await cri.runtime.createContainer({
    podSandboxId,
    sandboxConfig,
    config: { metadata: { name: "x" }, image: { image: "b:1" } },
  });
  runtime.intercept("removeImage", () => void pods.push(using("c:1")));
  await gc.collect({ all: true }, signal);
  expect(await present()).toEqual(["b:1", "c:1"]);
});
