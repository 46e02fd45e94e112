import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { expect } from "vitest";
import { outputsOf, run, test, uidOf, until } from "../harness/index.ts";
import { bindClaim, createVolume, mounting } from "../storage/claims.ts";
import { mountsWith, remove } from "../storage/traces.ts";

test("an nfs volume is mounted with its options, and its data outlives the pod", async ({ ns, onTestFinished }) => {
  const nfs = { server: "127.0.0.1", path: `/srv/${ns.name}` };
  mkdirSync(nfs.path, { recursive: true });
  await run(["systemctl", "start", "nfs-server"]);
  await run(["exportfs", "-o", "rw,no_root_squash,no_subtree_check", `${nfs.server}:${nfs.path}`]);
  onTestFinished(async () => {
    await run(["exportfs", "-u", `${nfs.server}:${nfs.path}`]);
    rmSync(nfs.path, { recursive: true });
  });

  const claim = await bindClaim(
    ns,
    "claim",
    await createVolume(ns, "claim", { spec: { nfs, mountOptions: ["nfsvers=4.1"] } }),
  );
  const script =
    "echo precious >/claim/file; cat /inline/file; touch /inline/new 2>&1; grep ' /claim ' /proc/mounts | grep -o ,vers=4.1";
  const { main } = await outputsOf(
    ns,
    "p",
    mounting([claim, { name: "inline", nfs: { ...nfs, readOnly: true } }], script),
  );
  expect(main?.split("\n")).toEqual(["precious", "touch: /inline/new: Read-only file system", ",vers=4.1"]);
  const uid = uidOf(await ns.wait("p", () => true));
  await remove(ns, "p");
  // The API server removes a finished pod without waiting for its node.
  await until("the volumes to be unmounted", () => mountsWith(uid).length === 0);
  expect(readFileSync(`${nfs.path}/file`, "utf8")).toBe("precious\n");
});
