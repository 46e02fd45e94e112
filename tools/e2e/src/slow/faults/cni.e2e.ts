import { copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { slowness } from "@kubelet-ts/dev/cluster";
import { expect, onTestFinished } from "vitest";
import { startBystanders } from "../../faults/bystanders.ts";
import { ADDRESSES } from "../../faults/traces.ts";
import {
  container,
  currentCluster,
  hasRestarted,
  idle,
  isReady,
  nodeFolder,
  readIfPresent,
  run,
  test,
  until,
} from "../../harness/index.ts";

/** More than the agent starts at a time. */
const WAITING = ["a", "b", "c", "d", "e", "f"].map((letter) => `waiting-${letter}`);

const BREAKAGES = {
  fails: `echo '{"cniVersion":"0.4.0","code":999,"msg":"the plugin is broken"}'; exit 1`,
  hangs: 'while [ -e "$folder/broken" ]; do sleep 1; done',
};

/** Breaks the last plugin of the chain, in the cluster's own view of it. By its turn, a pod has been given an address. */
async function breakPlugin(script: string): Promise<{ calls(): number; repair(): void }> {
  const [folder, plugin] = [nodeFolder(), `${currentCluster().programs.cniFolder}/portmap`];
  copyFileSync(plugin, `${folder}/portmap`);
  writeFileSync(`${folder}/broken`, "");
  const lines = [
    "#!/bin/sh",
    `folder=${folder}`,
    `if [ -e "$folder/broken" ]; then echo >>"$folder/calls"; ${script}; fi`,
    'exec "$folder/portmap"',
  ];
  writeFileSync(`${folder}/wrapper`, lines.join("\n"), { mode: 0o755 });
  await run(["mount", "--bind", `${folder}/wrapper`, plugin]);
  const repair = (): void => rmSync(`${folder}/broken`, { force: true });
  onTestFinished(async () => {
    repair();
    await run(["umount", "--lazy", plugin]);
  });
  return { calls: () => readIfPresent(`${folder}/calls`).length, repair };
}

/** If a plugin fails both to add and to delete, containerd forgets the sandbox, and no kubelet can free its address. */
function freeAbandonedAddresses(kubeletLog: string): void {
  const abandoned = [...kubeletLog.matchAll(/failed to setup network for sandbox \W+(\w{64})/g)].map(([, id]) => id);
  for (const path of readdirSync(ADDRESSES).map((name) => `${ADDRESSES}/${name}`)) {
    if (abandoned.includes(readIfPresent(path).slice(0, 64))) rmSync(path);
  }
}

test.for(["fails", "hangs"] as const)("a CNI plugin %s", { timeout: 600_000 * slowness }, async (how, { ns, node }) => {
  const bystanders = await startBystanders(ns, node);
  const crashesOnDemand = container(`trap 'exit 1' USR1; ${idle}`);
  await Promise.all([ns.start("leaving"), ns.start("crasher", { containers: [crashesOnDemand] })]);
  const plugin = await breakPlugin(BREAKAGES[how]);

  for (const name of WAITING) await ns.create(name);
  await ns.delete("leaving");
  await until("the plugin to be called", () => plugin.calls() >= 4);
  if (how === "fails") await ns.event("waiting-a", "FailedCreatePodSandBox", /the plugin is broken/);
  // What needs no new network goes on: the pod that would repair the plugin, and a restart inside a sandbox.
  await ns.start("installer", { hostNetwork: true });
  await ns.sh("crasher", "kill -USR1 1").catch(() => "The container may end before the command has.");
  await ns.wait("crasher", (pod) => hasRestarted()(pod) && isReady(pod));
  await ns.delete("waiting-f");
  await bystanders.expectServing();
  expect(WAITING.filter((name) => isReady(ns.get(name) ?? {}))).toEqual([]);

  plugin.repair();
  await bystanders.expectRecovery(async () => {
    await Promise.all([ns.gone("leaving"), ns.gone("waiting-f"), ...WAITING.slice(0, -1).map((name) => ns.wait(name))]);
    freeAbandonedAddresses(node.kubelet.log());
  });
});
