import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import {
  container,
  differs,
  fetchSummary,
  folderOf,
  hasRestarted,
  idle,
  isReady,
  needsBothKubelets,
  nodeFolder,
  outputsOf,
  readNode,
  statusOf,
  uidOf,
  until,
} from "../harness/index.ts";
import { localVolume, mounting } from "../storage/claims.ts";
import { hasFuse, test } from "../storage/dead-mount.ts";
import { mountsWith, remove, untilNoTrace, volumesInUse } from "../storage/traces.ts";

test("data survives a restart of the driver, whose absence only delays pods", async ({ ns, node, startDriver }) => {
  const driver = await startDriver();
  const volume = await driver.claim("v");
  const old = await ns.start("old", mounting([volume]));
  await driver.stop();
  await node.restartKubelet();
  await ns.create("new", mounting([volume]));
  await ns.event("new", "FailedMount", /not found in the list of registered CSI drivers/);
  expect(statusOf(await ns.wait("old"))?.containerID).toBe(statusOf(old)?.containerID);
  await ns.sh("old", "echo precious >/v/file");
  await ns.delete("old");
  await ns.wait("old", (pod) => !isReady(pod));
  expect([ns.get("old"), await volumesInUse(driver.name)]).toEqual([expect.anything(), [expect.any(String)]]);
  await driver.start();
  await Promise.all([ns.gone("old"), ns.wait("new")]);
  expect(await ns.sh("new", "cat /v/file")).toBe("precious");
  await remove(ns, "new");
  await untilNoTrace(ns, driver);
});

/** Needs attachment. Its disk is a folder, which the Go kubelet has it mount once for the node, and binds for each pod. */
function flexDriver(disk: string): string {
  return `#!/bin/sh
case $1 in
  init) echo '{"status": "Success", "capabilities": {"attach": true}}' ;;
  attach | waitforattach) echo '{"status": "Success", "device": "${disk}"}' ;;
  isattached) echo '{"status": "Success", "attached": true}' ;;
  mountdevice) mkdir -p "$2" && mount --bind ${disk} "$2" && echo '{"status": "Success"}' ;;
  detach) echo '{"status": "Success"}' ;;
  *) echo '{"status": "Not supported"}' ;;
esac
`;
}

test(
  "a running pod's volume of a type that only the Go kubelet has is adopted",
  needsBothKubelets(),
  async ({ ns, node, onTestFinished }) => {
    const [disk, folder] = [nodeFolder(), "/run/flex-volume-plugins/e2e.test~disk"];
    mkdirSync(folder, { recursive: true });
    writeFileSync(`${folder}/disk`, flexDriver(disk));
    chmodSync(`${folder}/disk`, 0o755);
    onTestFinished(() => rmSync(folder, { recursive: true }));
    await node.swapKubelet("go");
    const pod = await ns.start("p", mounting([{ name: "v", flexVolume: { driver: "e2e.test/disk" } }]));
    const inUse = await volumesInUse("e2e.test/disk");
    expect([inUse.length, mountsWith("e2e.test").length]).toEqual([1, 2]);

    await node.swapKubelet("ours");
    await ns.sh("p", "echo precious >/v/file; kill 1").catch(() => {});
    await ns.wait("p", (each) => hasRestarted()(each) && isReady(each));
    expect([await ns.sh("p", "cat /v/file"), (await readNode()).status?.volumesInUse]).toEqual(["precious", inUse]);

    await remove(ns, "p");
    await until("the volume to be free", async () => (await volumesInUse("e2e.test/disk")).length === 0);
    expect([mountsWith("e2e.test"), mountsWith(uidOf(pod)), readFileSync(`${disk}/file`, "utf8")]).toEqual([
      [],
      [],
      "precious\n",
    ]);
  },
);

test(
  "a dead mount holds up only the pods that use it",
  { skip: !hasFuse || differs("a-dead-mount-holds-up-only-its-own-pods").skip },
  async ({ ns, node, startDriver, mountDead }) => {
    const driver = await startDriver({ spec: { attachRequired: false, fsGroupPolicy: "File" } });
    // More of each kind of call than Node has I/O threads.
    const many = <T>(make: (name: string) => T, kind: string): T[] =>
      [0, 1, 2, 3, 4].map((index) => make(`${kind}${index}`));
    const dead = await mountDead(nodeFolder());
    const claims = (kind: string): Promise<ReturnType<typeof mounting>> =>
      Promise.all(
        many(
          (name) =>
            driver
              .folderOf(name)
              .then(mountDead)
              .then(() => driver.claim(name)),
          kind,
        ),
      ).then(mounting);

    const scratch = await ns.start("stats", mounting(many((name) => ({ name, emptyDir: {} }), "scratch")));
    for (const { name, emptyDir } of scratch.spec?.volumes ?? []) {
      if (!emptyDir) continue;
      const path = `${folderOf(scratch)}/volumes/kubernetes.io~empty-dir/${name}/inner`;
      mkdirSync(path);
      await mountDead(path);
    }
    await ns.create(
      "host",
      mounting(many((name) => ({ name, hostPath: { path: `${dead}/${name}`, type: "DirectoryOrCreate" } }), "host")),
    );
    await ns.create("local", mounting(await Promise.all(many((name) => localVolume(ns, name, dead), "local"))));
    await ns.create("group", { ...(await claims("group")), securityContext: { fsGroup: 7 } });
    const containers = many(
      (name) => container(idle, { name, volumeMounts: [{ name: "v", mountPath: "/v", subPath: name }] }),
      "part",
    );
    await ns.create("part", { containers, volumes: [{ name: "v", hostPath: { path: dead } }] });
    await fetchSummary();
    await ns.event("host", "FailedMount", /still waiting for the filesystem of/);
    await ns.event("local", "FailedMount", /still waiting for the filesystem of/);
    await ns.event("group", "FailedMount", /still waiting for every file to be given the pod's fsGroup/);

    const healthy = await driver.claim("healthy");
    expect(
      await outputsOf(ns, "bystander", {
        ...mounting([healthy], "stat -c %g /healthy"),
        securityContext: { fsGroup: 7 },
      }),
    ).toEqual({ main: "7" });
    expect((await fetchSummary()).pods.map(({ podRef }) => podRef.name)).toContain("stats");
    await remove(ns, "host", "local", "part");

    await node.kubelet.stop("SIGTERM");
    await node.restartKubelet();
    await remove(ns, "group", "stats");
  },
);
