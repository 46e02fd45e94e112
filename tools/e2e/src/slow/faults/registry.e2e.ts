import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { startBystanders } from "../../faults/bystanders.ts";
import { startChurn } from "../../faults/churn.ts";
import { container, idle, isReady, pushImage, test, until } from "../../harness/index.ts";
import { startSlowRegistry } from "../../harness/slow-registry.ts";

/** More than the agent starts at a time. */
const TAGS = ["a", "b", "c", "d", "e", "f"].map((letter) => `stalled-${letter}`);

test("a registry stalls in the middle of a download", async ({ ns, node }) => {
  const bystanders = await startBystanders(ns, node);
  const registry = await startSlowRegistry("download");
  for (const tag of TAGS) {
    await pushImage(`busybox:${tag}`, { files: { "/unique": randomUUID() } });
    await ns.create(tag, { containers: [container(idle, { image: registry.image(tag) })] });
  }
  await until("a download to hang", () => registry.hanging().length > 0);

  // Pods whose image is on the node come and go meanwhile.
  const churn = startChurn(ns);
  await Promise.all([churn.progress(8), sleep(30_000)]);
  await churn.finish();
  expect(TAGS.filter((tag) => isReady(ns.get(tag) ?? {}))).toEqual([]);

  registry.open();
  await bystanders.expectRecovery(() => Promise.all(TAGS.map((tag) => ns.wait(tag))));
});
