import { mkdirSync } from "node:fs";
import type { V1PodSpec } from "@kubernetes/client-node";
import { expect } from "vitest";
import { startBystanders } from "../../faults/bystanders.ts";
import { container, idle, isReady, nodeFolder, run } from "../../harness/index.ts";
import { hasFuse, test } from "../../storage/dead-mount.ts";

/** More than Node has threads for file calls, and more than the agent starts at a time. */
const STUCK = ["a", "b", "c", "d", "e", "f"].map((letter) => `stuck-${letter}`);

const using = (path: string): Partial<V1PodSpec> => ({
  containers: [container(idle, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
  volumes: [{ name: "v", hostPath: { path, type: "Directory" } }],
});

test("a FUSE mount is dead, across a restart of the agent", { skip: !hasFuse }, async ({ ns, node, mountDead }) => {
  const bystanders = await startBystanders(ns, node);
  const folder = nodeFolder();
  for (const name of STUCK) mkdirSync(`${folder}/${name}`);
  await mountDead(folder);

  for (const name of STUCK) await ns.create(name, using(`${folder}/${name}`));
  await ns.start("before-restart");
  await node.restartKubelet();
  await ns.start("after-restart");
  await ns.delete("before-restart");
  await ns.gone("before-restart");
  expect(await ns.logs("keeper")).toMatch(/^1\n/);
  expect(STUCK.filter((name) => isReady(ns.get(name) ?? {}))).toEqual([]);

  // As an operator would. It makes the calls that hang fail.
  await run(["umount", "--force", "--lazy", "--no-canonicalize", folder]);
  await bystanders.expectRecovery(() => Promise.all(STUCK.map((name) => ns.wait(name))));
});
