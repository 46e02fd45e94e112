import { rmSync } from "node:fs";
import { expect } from "vitest";
import {
  container,
  differs,
  facts,
  idle,
  isReady,
  nodeEvents,
  nodeFolder,
  readIfPresent,
  readNode,
  runtimeIds,
  slowToStop,
  statusOf,
  test,
  uidOf,
  until,
} from "../harness/index.ts";

const mirror = `app-${facts.nodeName}`;

test("a static pod gets API defaults and a mirror, and both go with its manifest", async ({ ns }) => {
  const path = ns.writeManifest("app.json", ns.manifest("app"));
  const { metadata, spec } = await ns.wait(mirror);
  const hash = metadata?.annotations?.["kubernetes.io/config.hash"];
  expect(hash).toMatch(/^[0-9a-f]{32}$/);
  expect(metadata?.annotations).toMatchObject({
    "kubernetes.io/config.source": "file",
    "kubernetes.io/config.mirror": hash,
  });
  expect(metadata?.ownerReferences).toMatchObject([
    { kind: "Node", uid: (await readNode()).metadata?.uid, controller: true },
  ]);
  expect(spec).toMatchObject({ nodeName: facts.nodeName, restartPolicy: "Always", dnsPolicy: "ClusterFirst" });
  expect(spec?.tolerations).toContainEqual({ operator: "Exists", effect: "NoExecute" });
  expect(await ns.sh(mirror, "hostname")).toBe(mirror);

  rmSync(path);
  await ns.gone(mirror);
  await until("the containers to go", async () => (await runtimeIds(ns, mirror, "main")).length === 0, {
    intervalMs: 1000,
  });
});

test("a manifest is read whatever its extension, with a BOM and CRLF line ends", async ({ ns }) => {
  const lines = [
    "apiVersion: v1",
    "kind: Pod",
    `metadata: {name: app, namespace: ${ns.name}}`,
    "spec:",
    "  hostNetwork: yes",
    "  containers:",
    "    - name: main",
    `      image: ${facts.image}`,
    `      command: [sh, -c, "${idle}"]`,
  ];
  ns.writeManifest("app.manifest", `\uFEFF${lines.join("\r\n")}\r\n`);
  expect((await ns.wait(mirror)).status?.podIP).toBe(facts.nodeIp);
});

test("a deleted mirror comes back, and the container never notices", async ({ ns }) => {
  ns.writeManifest("app.json", ns.manifest("app"));
  const before = await ns.wait(mirror);
  await ns.delete(mirror);
  const after = await ns.wait(mirror, (pod) => uidOf(pod) !== uidOf(before) && isReady(pod));
  expect(statusOf(after)?.containerID).toBe(statusOf(before)?.containerID);
});

test("a changed static pod has a new hash, and starts only once its predecessor has stopped", async ({ ns }) => {
  const folder = nodeFolder();
  const journal = (): string => readIfPresent(`${folder}/journal`);
  ns.writeManifest("app.json", ns.manifest("app", slowToStop("old", folder)));
  const before = await ns.wait(mirror);
  await until("the first start", () => journal() === "start old\n");

  ns.writeManifest("app.json", ns.manifest("app", slowToStop("new", folder)));
  const after = await ns.wait(mirror, (pod) => uidOf(pod) !== uidOf(before) && isReady(pod));
  await until("the second start", () => journal().includes("start new"));
  expect(journal()).toBe("start old\nstopping old\nstopped old\nstart new\n");
  const hashKey = "kubernetes.io/config.hash";
  expect(after.metadata?.annotations?.[hashKey]).not.toBe(before.metadata?.annotations?.[hashKey]);
});

test("a backup copy never wins over the manifest", differs("a-backup-copy-never-wins"), async ({ ns }) => {
  ns.writeManifest("app.yaml", ns.manifest("app"));
  const before = await ns.wait(mirror);
  for (const backup of ["app.yaml.bak", "app.yaml~", "app.old"]) {
    ns.writeManifest(backup, ns.manifest("app", { containers: [container(`echo old; ${idle}`)] }));
  }
  // Once a later manifest runs, the copies have been read too.
  ns.writeManifest("later.yaml", ns.manifest("later"));
  await ns.wait(`later-${facts.nodeName}`);
  expect(new Set(ns.history(mirror).map(uidOf))).toEqual(new Set([uidOf(before)]));
  expect(await runtimeIds(ns, mirror, "main")).toHaveLength(1);
});

test(
  "a broken manifest is a Warning on the Node, with its file and line",
  differs("a-broken-manifest-is-reported"),
  async ({ ns }) => {
    const path = ns.writeManifest("app.yaml", "apiVersion: v1\nkind: Pod\n\tmetadata: {}\n");
    const event = await until("the event", async () =>
      (await nodeEvents()).find(({ message }) => message?.includes(path)),
    );
    expect(event).toMatchObject({ type: "Warning", message: expect.stringMatching(/line 3\b/) });
  },
);
