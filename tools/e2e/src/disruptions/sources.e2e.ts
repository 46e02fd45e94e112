import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { V1PodList } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  callKubelet,
  capture,
  container,
  differs,
  facts,
  idle,
  isReady,
  logOnDisk,
  nodeFolder,
  prepareKubelet,
  readIfPresent,
  slowToStop,
  test,
  until,
} from "../harness/index.ts";

const mirror = `app-${facts.nodeName}`;

test("pods come from a manifest URL, asked for with its headers", async ({ ns, node, onTestFinished }) => {
  let manifest = ns.manifest("app");
  const server = createServer((request, response) => {
    response.writeHead(request.headers["x-key"] === "sesame" ? 200 : 403).end(manifest);
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/pods`;
  await node.restartKubelet({
    config: { httpCheckFrequency: "1s" },
    flags: [`--manifest-url=${url}`, "--manifest-url-header=X-Key:sesame"],
  });
  expect((await ns.wait(mirror)).metadata?.annotations?.["kubernetes.io/config.source"]).toBe("http");

  manifest = ns.manifest("other");
  await Promise.all([ns.wait(`other-${facts.nodeName}`), ns.gone(mirror)]);
});

test("with no kubeconfig the agent runs its manifests, and tells no API server", async ({ ns, node }) => {
  const folder = nodeFolder();
  await node.restartKubelet({ standalone: true });
  const path = ns.writeManifest("app.json", ns.manifest("app", slowToStop("app", folder, 0)));
  await until("the pod to be Ready in /pods", async () => {
    const { items } = JSON.parse((await callKubelet("/pods")).body) as V1PodList;
    return items.some((pod) => pod.metadata?.namespace === ns.name && isReady(pod));
  });

  rmSync(path);
  await until("the pod to stop", () => readIfPresent(`${folder}/journal`).includes("stopped"));
  expect(ns.history(mirror)).toEqual([]);
});

test("--runonce starts the manifests and exits 0", differs("run-once-mode"), async ({ ns, node }) => {
  await node.kubelet.stop();
  ns.writeManifest("app.json", ns.manifest("app", { containers: [container(`echo once; ${idle}`)] }));
  const { exitCode, stderr } = await capture(prepareKubelet({ standalone: true, flags: ["--runonce"] }));
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr });
  await until("the pod's output", () => logOnDisk(ns, mirror).includes("once"));
});

test("--runonce names the pod that did not start", differs("run-once-mode"), async ({ ns, node }) => {
  await node.kubelet.stop();
  ns.writeManifest("app.json", ns.manifest("app", { containers: [container(idle, { image: "busybox:absent" })] }));
  const { exitCode, stderr } = await capture(
    prepareKubelet({ standalone: true, flags: ["--runonce", "--runonce-timeout=5s"] }),
  );
  expect(exitCode).toBe(1);
  expect(stderr.trimEnd().split("\n").at(-1)).toContain(mirror);
});
