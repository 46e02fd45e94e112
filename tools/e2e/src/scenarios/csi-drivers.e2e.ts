import { createServer } from "node:net";
import { daemon } from "@kubelet-ts/dev/cluster";
import { systemGrpc } from "@kubelet-ts/plugins";
import { servePlugin } from "@kubelet-ts/plugins/testing";
import { expect } from "vitest";
import { facts, isReady, readNode, until } from "../harness/index.ts";
import { storage } from "../storage/attacher.ts";
import { mounting } from "../storage/claims.ts";
import { test } from "../storage/driver.ts";
import { remove, untilNoTrace } from "../storage/traces.ts";

const UNATTACHED = { attachRequired: false };

test("a driver is on the CSINode and the Node for as long as it is registered", async ({ startDriver }) => {
  const driver = await startDriver();
  const nodeIds = async (): Promise<object> =>
    JSON.parse((await readNode()).metadata?.annotations?.["csi.volume.kubernetes.io/nodeid"] ?? "{}");
  const [{ metadata, spec }, node] = [await storage.readCSINode({ name: facts.nodeName }), await readNode()];
  expect(spec.drivers).toContainEqual({
    name: driver.name,
    nodeID: "node-7",
    topologyKeys: ["e2e.test/rack"],
    allocatable: { count: 50 },
  });
  expect(metadata?.ownerReferences).toMatchObject([{ kind: "Node", uid: node.metadata?.uid }]);
  expect(
    metadata?.annotations?.["storage.alpha.kubernetes.io/migrated-plugins"]?.replaceAll("kubernetes.io/", ""),
  ).toBe("aws-ebs,azure-disk,azure-file,cinder,gce-pd,portworx-volume,vsphere-volume");
  expect(node.metadata?.labels?.["e2e.test/rack"]).toBe("r1");
  expect(await nodeIds()).toMatchObject({ [driver.name]: "node-7" });
  await driver.stop();
  await until("the Node to drop the driver", async () => !Object.hasOwn(await nodeIds(), driver.name));
});

test("a driver that hangs holds up only its own volume's pods", async ({ ns, startDriver }) => {
  const driver = await startDriver({ spec: UNATTACHED });
  const [slow, quick] = await Promise.all([driver.claim("slow"), driver.claim("quick")]);
  const hang = driver.hold("nodeStageVolume", "before");
  await ns.create("slow", mounting([slow]));
  await hang.reached;
  await ns.start("quick", mounting([quick]));
  expect(ns.history("slow").some(isReady)).toBe(false);
  hang.release();
  await ns.wait("slow");
});

test("a driver that dies in a call is asked again when it is back", async ({ ns, startDriver }) => {
  const driver = await startDriver({ spec: UNATTACHED });
  const { reached } = driver.hold("nodePublishVolume", "after");
  await ns.create("p", mounting([await driver.claim("v")]));
  await reached;
  await driver.stop();
  await ns.event("p", "FailedMount", new RegExp(driver.name));
  await driver.start();
  await ns.wait("p");
  await remove(ns, "p");
  await untilNoTrace(ns, driver);
});

test("plugins that talk nonsense or keep silent are reported by name, and keep no driver out", async ({
  ns,
  startDriver,
  onTestFinished,
}) => {
  const socketOf = (kind: string): string => `/var/lib/kubelet/plugins_registry/${kind}.${ns.name}.sock`;
  const servers = [
    createServer((socket) =>
      socket
        .on("error", () => {})
        .resume()
        .end("nonsense".repeat(9)),
    ).listen(socketOf("garbled")),
    createServer((socket) => socket.on("error", () => {}).resume()).listen(socketOf("silent")),
  ];
  const old = await servePlugin(systemGrpc, {
    socketPath: socketOf("old"),
    type: "CSIPlugin",
    name: "old.e2e.test",
    versions: ["0.3.0"],
  });
  onTestFinished(async () => {
    for (const server of servers) server.close();
    await old.close();
  });
  await startDriver();
  expect(await until("the old driver's answer", () => old.statuses[0])).toEqual({
    registered: false,
    error: expect.stringContaining("0.3.0"),
  });
  const complaints = (): string[] =>
    daemon("kubelet")
      .log()
      .match(/^E\d{4} .*/gm) ?? [];
  for (const path of ["garbled", "silent"].map(socketOf))
    await until(`a complaint about ${path}`, () => complaints().some((line) => line.includes(path)), {
      intervalMs: 1000,
    });
});
