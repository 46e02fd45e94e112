import { expect } from "vitest";
import { untilExplained, untilNodeSays } from "../harness/explain.ts";
import { container, differs, idle, nodeFolder, waitsFor } from "../harness/index.ts";
import { hasFuse, test } from "../storage/dead-mount.ts";

const ours = differs("the-node-explains-itself");

test("explain names a missing CNI, for the node and for the pod", ours, async ({ ns, node }) => {
  node.removeCniConfig();
  await untilNodeSays(/The pod network is not ready/);
  await ns.create("p");
  await ns.event("p", "NetworkNotReady");
  expect(await untilExplained(ns, "p", /^NetworkNotReady$/)).toMatchObject({
    error: expect.stringContaining("cni plugin not initialized"),
    fix: expect.stringContaining("Install a CNI plugin"),
  });
});

test("explain names a hung mount", { skip: ours.skip || !hasFuse }, async ({ ns, mountDead }) => {
  const path = `${await mountDead(nodeFolder())}/data`;
  await ns.create("p", {
    containers: [container(idle, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", hostPath: { path, type: "Directory" } }],
  });
  await ns.wait("p", waitsFor("ContainerCreating"));
  const { summary, fix } = await untilExplained(ns, "p", /^(MountingVolume|FailedMount)$/);
  expect(summary).toBe(`The volume "v" is waiting for the filesystem of ${path} to answer`);
  expect(fix).toContain("hung");
});
