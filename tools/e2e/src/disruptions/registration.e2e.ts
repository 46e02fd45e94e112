import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { allow, core, facts, nodeCondition, readNode, strategicMerge, test, until } from "../harness/index.ts";

const name = facts.nodeName;
const quickStatus = { nodeStatusUpdateFrequency: "1s" };

async function isNodeReady(): Promise<boolean> {
  return (await nodeCondition("Ready"))?.status === "True";
}

/** That something does not happen can only be waited for. This is several status updates long. */
async function expectNoNodeForAWhile(): Promise<void> {
  await sleep(4000);
  expect(await readNode().catch(allow(404))).toBeUndefined();
}

test("what others wrote on the Node is kept, and an overwritten Ready is written again", async ({ node }) => {
  const taint = { key: "example.com/taint", effect: "PreferNoSchedule" };
  const condition = { type: "KernelDeadlock", status: "False", reason: "AllIsWell" };
  const labels = { "example.com/pool": "a" };
  const capacity = { "example.com/widget": "4" };
  await core.patchNode({ name, body: { metadata: { labels }, spec: { taints: [taint] } } }, strategicMerge);
  await core.patchNodeStatus({ name, body: { status: { capacity, conditions: [condition] } } }, strategicMerge);
  await node.restartKubelet({ config: quickStatus });
  await until(
    "the resource to be allocatable",
    async () => (await readNode()).status?.allocatable?.["example.com/widget"],
  );

  const lost = { type: "Ready", status: "Unknown", reason: "NodeStatusUnknown" };
  await core.patchNodeStatus({ name, body: { status: { conditions: [lost] } } }, strategicMerge);
  await until("Ready to be written again", isNodeReady);
  const { metadata, spec, status } = await readNode();
  expect(metadata?.labels).toMatchObject(labels);
  expect(spec?.taints).toContainEqual(taint);
  expect(Object.keys(status?.capacity ?? {})).toContain("example.com/widget");
  expect(await nodeCondition(condition.type)).toMatchObject(condition);
});

test("a deleted Node stays deleted until the agent restarts and is told to register", async ({ ns, node }) => {
  await node.restartKubelet({ config: quickStatus });
  await ns.start("proof-that-it-has-registered");
  await core.deleteNode({ name });
  await expectNoNodeForAWhile();

  await node.restartKubelet({ config: quickStatus, flags: ["--register-node=false"] });
  await expectNoNodeForAWhile();

  const flags = ["--node-labels=example.com/rack=7", "--register-with-taints=example.com/new=yes:PreferNoSchedule"];
  await node.restartKubelet({ config: quickStatus, flags });
  await until("the Node to be Ready", isNodeReady);
  const { metadata, spec } = await readNode();
  expect(metadata?.labels?.["example.com/rack"]).toBe("7");
  expect(spec?.taints).toContainEqual({ key: "example.com/new", value: "yes", effect: "PreferNoSchedule" });
});

test("a flag beats the configuration file, and logs can be JSON", async ({ node }) => {
  await node.kubelet.stop();
  const logged = node.kubelet.log().length;
  await node.restartKubelet({
    config: { maxPods: 50, logging: { format: "json" } },
    flags: ["--max-pods=60", "--v=2"],
  });
  await until("the new capacity", async () => (await readNode()).status?.capacity?.["pods"] === "60");
  const lastLine = node.kubelet.log().slice(logged).split("\n").at(-2) ?? "";
  expect(JSON.parse(lastLine)).toMatchObject({ ts: expect.any(Number), msg: expect.any(String) });
});
