import { setTimeout as sleep } from "node:timers/promises";
import { createSeededRandom } from "@kubelet-ts/base/testing";
import { slowness } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import { startBystanders } from "../../faults/bystanders.ts";
import { startChurn } from "../../faults/churn.ts";
import { isHealthy, test } from "../../harness/index.ts";

const KILLS = 200;

test(`the agent is killed at ${KILLS} random moments`, { timeout: 3_600_000 * slowness }, async ({ ns, node }) => {
  const bystanders = await startBystanders(ns, node);
  const [churn, random] = [startChurn(ns), createSeededRandom(1)];
  for (let kill = 0; kill < KILLS; kill++) {
    // One in five falls in its start-up. The rest wait for that, so that they find it at work on a slow machine too.
    if (random.fraction() > 0.2) await node.kubelet.waitFor("the kubelet's /healthz", isHealthy);
    await sleep(random.fraction() * 2000);
    expect(node.kubelet.isRunning()).toBe(true);
    await node.kubelet.stop("SIGKILL");
    await bystanders.expectServing();
    await node.kubelet.start();
  }
  await bystanders.expectRecovery(async () => {
    await churn.finish();
    // containerd may leak the task of a start whose caller has died, and only its own restart clears that.
    // Of a sandbox's task it tells nobody but its own log.
    if (![node.kubelet, node.containerd].some((each) => each.log().includes("cannot delete running task"))) return;
    console.log("Restarting containerd, which has leaked a task");
    await node.containerd.stop();
    await node.startContainerd();
  });
});
