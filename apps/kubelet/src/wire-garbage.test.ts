import type { KubeletConfig } from "@kubelet-ts/config";
import { pods } from "@kubelet-ts/kube-client";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import { createSimulatedNode } from "./testing/simulated-node.ts";

const LINKS = "/var/log/containers";

async function setUp(settings: Partial<KubeletConfig> = {}) {
  const node = createSimulatedNode(1);
  const { api, cri, clock, host } = node;
  const agent = node.boot(settings);
  onTestFinished(agent.crash);
  const statusOf = (name: string) => api.get(pods, { namespace: "default", name })?.status;
  return {
    ...node,
    statusOf,
    async runJob(name: string) {
      const containers = [makeContainer(name, { command: ["sh", "-c", "true"] })];
      api.create(pods, makePod(name, { restartPolicy: "Never", containers }));
      await clock.advanceUntil(() => statusOf(name)?.phase === "Succeeded");
    },
    instances: () => cri.containers().map(({ status }) => `${status.metadata?.name}/${status.metadata?.attempt}`),
    links: () => host.now.list(LINKS).map(({ name }) => name.split("_")[0]),
  };
}

test("above the node's limit the oldest dead container goes with its link, and its pod's status stays", async () => {
  const { clock, runJob, instances, links, statusOf } = await setUp({ maximumDeadContainers: 1 });
  for (const name of ["first", "second"]) await runJob(name);
  const before = statusOf("first");
  await clock.advance(120_000);
  expect([instances(), links(), statusOf("first")]).toEqual([["second/0"], ["second"], before]);
});

test("an instance that is no longer needed stays for the minimum age", async () => {
  const { clock, api, cri, instances, statusOf } = await setUp({ minimumContainerTTLDuration: 600_000 });
  api.create(pods, makePod("p", { containers: [makeContainer("main")] }));
  for (let restarts = 0; restarts < 3; restarts++) {
    const status = () => statusOf("p")?.containerStatuses?.[0];
    await clock.advanceUntil(() => status()?.restartCount === restarts && status()?.ready === true);
    if (restarts < 2) cri.exit(cri.containers().at(-1)!.status.id, 1);
  }
  await clock.advance(300_000);
  expect(instances()).toEqual(["main/0", "main/1", "main/2"]);
  await clock.advance(400_000);
  expect(instances()).toEqual(["main/1", "main/2"]);
});

test("a disk that runs short takes a finished pod's container, and then its image", async () => {
  const { clock, host, cri, runJob, instances, statusOf } = await setUp({ imageMinimumGCAge: 0 });
  const { images } = cri.client();
  host.now.makeDir((await clock.drive(images.imageFsInfo({}))).imageFilesystems[0]!.fsId!.mountpoint);
  await runJob("job");
  await clock.advance(120_000);
  expect(instances()).toEqual(["job/0"]);
  host.usage = { ...host.usage, availableBytes: 0 };
  await clock.advance(15_000);
  expect([instances(), (await clock.drive(images.listImages({}))).images]).toEqual([[], []]);
  expect(statusOf("job")?.containerStatuses?.[0]?.state?.terminated?.reason).toBe("Completed");
});

test("a broken link goes unless its container is there, and nothing else in the folder does", async () => {
  const { clock, host, runJob, links } = await setUp();
  await runJob("job");
  host.now.removeTree("/var/log/pods");
  host.put("/var/log/other.log", "");
  host.now.symlink("/var/log/pods/gone/main/0.log", `${LINKS}/gone_default_main-${"ab".repeat(32)}.log`);
  host.now.symlink("/var/log/other.log", `${LINKS}/whole_default_main-${"cd".repeat(32)}.log`);
  await clock.advance(120_000);
  expect(links()).toEqual(["job", "whole"]);
});
