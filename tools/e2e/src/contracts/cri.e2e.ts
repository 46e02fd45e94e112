import { systemClock } from "@kubelet-ts/base";
import { start } from "@kubelet-ts/base/testing";
import { createCriClient } from "@kubelet-ts/cri-client";
import { criContract } from "@kubelet-ts/cri-client/testing";
import { daemon, facts } from "@kubelet-ts/dev/cluster";
import { createPleg } from "@kubelet-ts/pleg";
import { afterAll, expect, onTestFinished, test } from "vitest";

const client = createCriClient({ endpoint: facts.runtimeEndpoint });
const { runtime, images } = client;
afterAll(() => client.close());

test.each(criContract)("$name", (rule) =>
  rule.run({ client, clock: systemClock, image: facts.image, logDirectory: "/var/log/cri-contract" }),
);

test("pleg follows a pod from start to removal, also across a restart of the runtime", async () => {
  const seen: string[] = [];
  const relists: boolean[] = [];
  const pleg = createPleg({ runtime, onRelist: ({ streaming }) => relists.push(streaming) });
  pleg.onEvent(({ podUid, type, isSandbox }) => {
    if (podUid === "pleg" && type !== "created") seen.push(`${isSandbox ? "sandbox" : "container"} ${type}`);
  });
  const running = start(pleg);
  onTestFinished(() => running.stop());
  const expectSeen = (...events: string[]): Promise<void> =>
    expect.poll(() => seen.toSorted(), { timeout: 10_000 }).toEqual(expect.arrayContaining(events));

  const sandboxConfig = { metadata: { name: "pleg", namespace: "contract", uid: "pleg" }, linux: {} };
  const config = { metadata: { name: "main" }, image: { image: facts.image }, command: ["sleep", "600"], linux: {} };
  await images.pullImage({ image: config.image });
  const { podSandboxId } = await runtime.runPodSandbox({ config: sandboxConfig });
  onTestFinished(async () => {
    await runtime.removePodSandbox({ podSandboxId });
  });
  const { containerId } = await runtime.createContainer({ podSandboxId, config, sandboxConfig });
  await runtime.startContainer({ containerId });
  await expectSeen("sandbox started", "container started");

  await daemon("containerd").stop();
  const whileDown = await runtime.version({}).catch((error: unknown) => error);
  relists.length = 0;
  await daemon("containerd").start();
  expect(whileDown).toMatchObject({ code: "UNAVAILABLE" });
  const hasStream = async (): Promise<boolean> => !(await runtime.version({})).runtimeVersion.match(/^v?1\.6\./);
  await expect.poll(async () => relists.at(-1) === (await hasStream()), { timeout: 20_000 }).toBe(true);

  await runtime.stopContainer({ containerId });
  await expectSeen("container died");
  await runtime.removePodSandbox({ podSandboxId });
  await expectSeen("container removed", "sandbox died", "sandbox removed");
  expect(seen).toHaveLength(6);
});
