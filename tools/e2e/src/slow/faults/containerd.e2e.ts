import { setTimeout as sleep } from "node:timers/promises";
import { createSeededRandom } from "@kubelet-ts/base/testing";
import { containerdIsUp, ensureEarlierContainerd, slowness } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import { nodeBecomes, startBystanders } from "../../faults/bystanders.ts";
import { startChurn } from "../../faults/churn.ts";
import { withRuntimeDisk } from "../../faults/runtime-disk.ts";
import { currentCluster, readNode, test, until } from "../../harness/index.ts";

const LONG = { timeout: 900_000 * slowness };
const COMMAND = ["containerd", "--config", "/etc/containerd/config.toml"] as const;

test("containerd is killed ten times", LONG, async ({ ns, node }) => {
  const bystanders = await startBystanders(ns, node);
  const [churn, random, pid] = [startChurn(ns), createSeededRandom(1), node.kubelet.pid()];
  for (let kill = 0; kill < 10; kill++) {
    await churn.progress(1);
    await sleep(random.fraction() * 1000);
    await node.containerd.stop("SIGKILL");
    await sleep(random.fraction() * 5000);
    await bystanders.expectServing();
    await node.startContainerd();
  }
  await bystanders.expectRecovery(churn.finish);
  expect(node.kubelet.pid()).toBe(pid);
});

test("containerd is frozen for longer than any call waits", LONG, async ({ ns, node }) => {
  const bystanders = await startBystanders(ns, node);
  const [churn, pid] = [startChurn(ns), node.kubelet.pid()];
  await churn.progress(3);
  node.containerd.freeze();
  await Promise.all([nodeBecomes("False"), sleep(150_000)]);
  await bystanders.expectServing();
  node.containerd.thaw();
  await bystanders.expectRecovery(churn.finish);
  expect(node.kubelet.pid()).toBe(pid);
});

const earlier = await ensureEarlierContainerd();
const { containerdVersion } = currentCluster().programs;

test("containerd is upgraded from 1.7", { ...LONG, skip: !earlier || containerdVersion < "2" }, ({ ns, node }) =>
  withRuntimeDisk(ns, node, async () => {
    const nodeShows = (version: string): Promise<unknown> =>
      until(`the Node to show containerd ${version}`, async () =>
        (await readNode()).status?.nodeInfo?.containerRuntimeVersion.startsWith(`containerd://${version}`),
      );
    async function run(...prefix: string[]): Promise<void> {
      await node.containerd.stop("SIGTERM");
      await node.containerd.start(["env", ...prefix, ...COMMAND]);
      await containerdIsUp();
    }

    try {
      await run(`PATH=${earlier}:${process.env["PATH"]}`);
      await node.restartKubelet();
      await nodeShows("1.7");
      const bystanders = await startBystanders(ns, node);
      const [churn, pid] = [startChurn(ns), node.kubelet.pid()];
      await churn.progress(3);
      await run();
      await bystanders.expectRecovery(() => Promise.all([nodeShows(containerdVersion), churn.finish()]));
      expect(node.kubelet.pid()).toBe(pid);
    } finally {
      // A daemon is restored with its last command.
      await run();
    }
  }),
);
