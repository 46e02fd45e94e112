import { readFileSync, rmSync, statSync } from "node:fs";
import { expect } from "vitest";
import { PLUGIN_FOLDER, PLUGIN_REGISTRY, startDevicePlugin } from "../harness/device-plugin.ts";
import { startDraDriver } from "../harness/dra-driver.ts";
import { isHealthy, needsBothKubelets, prepareKubelet, test } from "../harness/index.ts";
import { askPodResources } from "../harness/placement.ts";

/** For each part, a piece of a message that only its code has. */
const MARKS = {
  rpc: "application/grpc-web",
  "pod resources": " in namespace ${podNamespace} not found",
  devices: "no healthy devices present",
  claims: "its reply skips the claim",
  placement: "SMT Alignment Error",
};

test(
  "a node that uses no hardware has its sockets, and loads each part when it is first used",
  needsBothKubelets(),
  async ({ ns, node, onTestFinished }) => {
    await node.emptied();
    await node.kubelet.stop();
    // Earlier scenarios' plugins would still be awaited.
    rmSync(`${PLUGIN_FOLDER}/kubelet_internal_checkpoint`, { force: true });
    const logFrom = node.kubelet.log().length;
    await node.kubelet.start(["env", "NODE_DEBUG=esm", ...prepareKubelet()]);
    await node.kubelet.waitFor("the kubelet's /healthz", isHealthy);
    function loaded(): string[] {
      const log = node.kubelet.log().slice(logFrom);
      const modules = new Set(log.match(/(?<=file:\/\/)\S+\/dist\/[\w.-]+\.js/g));
      const code = [...modules].map((path) => readFileSync(path, "utf8")).join();
      return Object.entries(MARKS).flatMap(([part, mark]) => (code.includes(mark) ? part : []));
    }

    await ns.start("plain");
    expect(statSync(PLUGIN_REGISTRY).isDirectory()).toBe(true);
    for (const folder of [PLUGIN_FOLDER, "/var/lib/kubelet/pod-resources"]) {
      expect(statSync(`${folder}/kubelet.sock`).isSocket()).toBe(true);
    }
    expect(loaded()).toEqual([]);

    await askPodResources((api) => api.list({}));
    expect(loaded()).toEqual(["rpc", "pod resources"]);
    await startDevicePlugin(ns.name, onTestFinished);
    expect(loaded()).toEqual(["rpc", "pod resources", "devices"]);
    await startDraDriver(onTestFinished, { namespace: ns.name });
    expect(loaded()).toEqual(["rpc", "pod resources", "devices", "claims"]);
  },
);
