import { setTimeout as sleep } from "node:timers/promises";
import type { V1Pod } from "@kubernetes/client-node";
import { expect } from "vitest";
import { startBystanders } from "../../faults/bystanders.ts";
import { container, idle, isReady, statusOf, test, uidOf, type TestNamespace } from "../../harness/index.ts";

function create(ns: TestNamespace, label: string): Promise<V1Pod> {
  // It lingers when told to stop, so that its successor comes while it is still there.
  const script = `echo ${label} | tee -a /v/f; ${idle.replace("exit 0", "sleep 1; exit 0")}`;
  return ns.create("twin", {
    containers: [container(script, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", emptyDir: {} }],
  });
}

async function replace(ns: TestNamespace, label: string): Promise<V1Pod> {
  await ns.delete("twin", 0);
  return create(ns, label);
}

/** It has its own container, volume and log, and nothing of a predecessor's. */
async function expectOwnLife(ns: TestNamespace, created: V1Pod, label: string): Promise<void> {
  const pod = await ns.wait("twin", (now) => uidOf(now) === uidOf(created) && isReady(now));
  expect(statusOf(pod)).toMatchObject({ restartCount: 0, lastState: {} });
  // The predecessor has ended by now, and its last words to the API server must not have touched this one.
  await sleep(5000);
  expect([await ns.sh("twin", "cat /v/f"), await ns.logs("twin")]).toEqual([label, `${label}\n`]);
  expect(ns.get("twin")).toSatisfy((now: V1Pod) => uidOf(now) === uidOf(created) && isReady(now));
}

test("a pod is deleted and made again under the same name", async ({ ns, node }) => {
  const bystanders = await startBystanders(ns, node);
  await expectOwnLife(ns, await create(ns, "first"), "first");

  for (const pauseMs of [0, 0, 50, 100, 200, 400, 800, 1600]) await replace(ns, "passing").then(() => sleep(pauseMs));
  await expectOwnLife(ns, await replace(ns, "hasty"), "hasty");

  await ns.delete("twin");
  await expectOwnLife(ns, await replace(ns, "impatient"), "impatient");

  await node.kubelet.stop();
  const unseen = await replace(ns, "unseen");
  await node.restartKubelet();
  await expectOwnLife(ns, unseen, "unseen");

  // A restarted API server makes the kubelet list again, and so find one name with another UID and no deletion between.
  await node.cutOffApiServer();
  const relisted = await replace(ns, "relisted");
  await node.apiServer.stop();
  await node.startApiServer();
  await node.reconnectApiServer();
  await expectOwnLife(ns, relisted, "relisted");

  const owners = new Map<string, string>();
  for (const pod of ns.history("twin")) {
    const id = statusOf(pod)?.containerID;
    if (id) expect(owners.get(id) ?? uidOf(pod)).toBe(uidOf(pod));
    if (id) owners.set(id, uidOf(pod));
  }
  await bystanders.expectRecovery();
});
