// These install packages and units on the machine itself, so they run only in the guest: add --vm.
import { existsSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { tail } from "@kubelet-ts/dev/cluster";
import { describe, expect } from "vitest";
import {
  capture,
  currentCluster,
  facts,
  leaseRenewedMs,
  nodeEvents,
  nodeFolder,
  prepareKubelet,
  readNode,
  run,
  statusOf,
  test,
  until,
  type TestNamespace,
} from "../harness/index.ts";
import { followSection, installGoKubelet } from "../harness/install-page.ts";
import type { NodeControl } from "../harness/node.ts";

const { cgroupDriver, kubelet, programs } = currentCluster();
const ownNode = "/opt/kubelet-ts/node/bin/node";

async function expectToFollow(heading: string): Promise<void> {
  expect(await followSection(heading)).toMatchObject({ exitCode: 0 });
}

async function servicePid(): Promise<string> {
  return (await run(["systemctl", "show", "--value", "--property=MainPID", "kubelet"])).trim();
}

/** Waits until the process that now holds the service has made itself known, and returns its arguments. */
async function expectInCharge(which: "go" | "ours"): Promise<string[]> {
  const since = Date.now();
  await until("a heartbeat", async () => (await leaseRenewedMs()) > since);
  const isOurs = async (): Promise<unknown> => (await readNode()).status?.nodeInfo?.kubeletVersion.includes("+ts");
  await until(`the Node's version to be ${which}`, async () => (await isOurs()) === (which === "ours"));
  const proc = `/proc/${await servicePid()}`;
  expect(readlinkSync(`${proc}/exe`)).toBe(which === "ours" ? ownNode : programs.goKubelet);
  expect(readFileSync(`${proc}/comm`, "utf8")).toBe("kubelet\n");
  return readFileSync(`${proc}/cmdline`, "utf8").split("\0").slice(1, -1);
}

/** Starts a pod, and gives a check that it has run on undisturbed. */
async function startWitness(ns: TestNamespace, name: string): Promise<() => Promise<void>> {
  const { containerID } = statusOf(await ns.start(name)) ?? {};
  return async () => expect(statusOf(await ns.wait(name))).toMatchObject({ containerID, restartCount: 0 });
}

/** Leaves only what kubeadm would, in place of the cluster's own kubelet.service. */
async function withBareNode(node: NodeControl, work: () => Promise<void>): Promise<void> {
  const aside = nodeFolder();
  const sh = (script: string): Promise<string> => run(["sh", "-c", `${script}; systemctl daemon-reload`]);
  await node.kubelet.stop();
  prepareKubelet();
  writeFileSync("/var/lib/kubelet/kubeadm-flags.env", `KUBELET_KUBEADM_ARGS="--node-ip=${facts.nodeIp}"\n`);
  await sh(`systemctl stop kubelet; mv /run/systemd/system/kubelet.service* ${aside}`);
  try {
    await work();
  } catch (error) {
    console.error(tail((await capture(["journalctl", "--unit=kubelet", "--output=cat"])).stdout, 25));
    throw error;
  } finally {
    await sh("systemctl disable --now kubelet; rm -rf /etc/systemd/system/kubelet.service* /usr/local/bin/kubelet");
    await sh(`dpkg --purge kubelet kubelet-ts; rm -rf /opt/kubelet-ts; mv ${aside}/* /run/systemd/system`);
  }
}

describe.runIf(cgroupDriver === "systemd" && kubelet.kind === "ts")("the install page", () => {
  test("swaps a Go kubelet for the .deb, upgrades, and rolls back, with no pod restarted", ({ ns, node }) =>
    withBareNode(node, async () => {
      await installGoKubelet();
      const flags = await expectInCharge("go");
      const expectFirstToRunOn = await startWitness(ns, "under-go");
      const goPid = await servicePid();
      await expectToFollow("Install the .deb");
      expect(await servicePid()).toBe(goPid);
      expect(await run(["dpkg", "--verify", "kubelet"])).toBe("");

      const { stdout: findings } = await followSection("Check");
      expect.soft(findings).toContain(`running kubelet (pid ${goPid})`);
      expect.soft(findings).toMatch(/^ok +swap-to-ts .* 1 pod and[^]*^0 failures/m);

      await expectToFollow("Swap");
      expect((await expectInCharge("ours")).slice(-flags.length)).toEqual(flags);
      const expectSecondToRunOn = await startWitness(ns, "under-ours");
      await expectFirstToRunOn();

      const oldPid = await servicePid();
      await run(["systemctl", "reload", "kubelet"]);
      await until("the reload", async () => (await nodeEvents()).some(({ reason }) => reason === "ConfigReloaded"));
      expect(await servicePid()).toBe(oldPid);

      await expectToFollow("Install the .deb");
      expect(await servicePid()).not.toBe(oldPid);
      await expectInCharge("ours");
      expect(await followSection("Remove")).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining("Roll back first"),
      });

      await expectToFollow("Roll back");
      await expectInCharge("go");
      await expectToFollow("Remove");
      expect(existsSync("/opt/kubelet-ts")).toBe(false);
      await ns.start("under-go-again");
      await expectFirstToRunOn();
      await expectSecondToRunOn();
    }));

  test("gives a node with no kubelet the tarball's, and upgrades that", ({ ns, node }) =>
    withBareNode(node, async () => {
      await expectToFollow("Install the tarball");
      await expectToFollow("A node with no kubelet");
      expect(await expectInCharge("ours")).toContain(`--node-ip=${facts.nodeIp}`);
      expect(await run(["/usr/local/bin/kubelet", "--version"])).toContain("+ts");
      const expectToRunOn = await startWitness(ns, "before");

      await expectToFollow("Upgrade");
      await expectInCharge("ours");
      await ns.start("after");
      await expectToRunOn();

      await expectToFollow("Undo that");
      expect((await capture(["systemctl", "cat", "kubelet"])).exitCode).not.toBe(0);
    }));
});
