// What every fault must leave alone, and what must work again after it.
import { readFileSync, rmSync } from "node:fs";
import type { V1Pod, V1PodSpec } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  container,
  core,
  facts,
  idle,
  isFinished,
  isReady,
  nodeCondition,
  nodeFolder,
  statusOf,
  uidOf,
  until,
  type TestNamespace,
} from "../harness/index.ts";
import { shell } from "../harness/inspect.ts";
import type { NodeControl } from "../harness/node.ts";
import { expectCleanEnd } from "./traces.ts";

export interface Bystanders {
  /** Asks the pod `keeper` for its data over the network, which needs no kubelet, runtime or API server. */
  expectServing(): Promise<void>;
  /** Gives the ConfigMap that `keeper` mounts a new value. */
  reconfigure(value: string): Promise<void>;
  /**
   * Call it as the fault ends. The node must start a new pod and follow changes again, with no bystander restarted and
   * no data lost. `catchUp` waits for what the fault held back. Then every pod is deleted, and must leave no trace.
   */
  expectRecovery(catchUp?: () => Promise<unknown>): Promise<void>;
}

const STATIC = `static-${facts.nodeName}`;
const DATA = { "/disk/f": "disk\n", "/memory/f": "memory\n", "/part/f": "part\n", "/secret/k": "secret" };

const volumes = [
  { name: "disk", emptyDir: {} },
  { name: "memory", emptyDir: { medium: "Memory" } },
  { name: "config", configMap: { name: "keeper" } },
  { name: "secret", secret: { secretName: "keeper" } },
];

/** Writes a line to the journal whenever it starts. */
function noting(folder: string, name: string, script: string): Pick<V1PodSpec, "containers" | "volumes"> {
  return {
    containers: [container(`echo ${name} >>/v/journal; ${script}`, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", hostPath: { path: folder } }],
  };
}

/** It has data in each kind of volume, prints a count, and would be restarted by a few probes that fail falsely. */
function keeper(folder: string): Partial<V1PodSpec> {
  const script = [
    "for v in disk memory part; do echo $v >>/$v/f; done",
    "httpd -h /; trap 'exit 0' TERM",
    "i=0; while true; do echo $((++i)); sleep 1; done",
  ].join("\n");
  const base = noting(folder, "keeper", script);
  const volumeMounts = [
    ...["v", ...volumes.map(({ name }) => name)].map((name) => ({ name, mountPath: `/${name}` })),
    { name: "disk", mountPath: "/part", subPath: "part" },
  ];
  const livenessProbe = { ...shell("true"), periodSeconds: 5, timeoutSeconds: 10 };
  const readinessProbe = { httpGet: { port: 80, path: "/www/" }, periodSeconds: 2, timeoutSeconds: 10 };
  return {
    containers: base.containers.map((main) => ({ ...main, volumeMounts, livenessProbe, readinessProbe })),
    volumes: [...(base.volumes ?? []), ...volumes],
  };
}

function identityOf(pod: V1Pod): object {
  const { containerID, restartCount } = statusOf(pod) ?? {};
  const address = !isFinished(pod) && pod.status?.podIP;
  return { uid: uidOf(pod), phase: pod.status?.phase, containerID, restartCount, address };
}

export async function nodeBecomes(status: "True" | "False" | "Unknown"): Promise<void> {
  const look = async (): Promise<boolean> => (await nodeCondition("Ready"))?.status === status;
  await until(`the Node's Ready condition to be ${status}`, look, { timeoutMs: 200_000, intervalMs: 500 });
}

/** Starts a pod with data, a static pod, and a job that runs to its end. */
export async function startBystanders(ns: TestNamespace, node: NodeControl, rootDir?: string): Promise<Bystanders> {
  const [namespace, metadata, folder] = [ns.name, { name: "keeper" }, nodeFolder()];
  await node.emptied();
  await core.createNamespacedConfigMap({ namespace, body: { metadata, data: { k: "first" } } });
  await core.createNamespacedSecret({ namespace, body: { metadata, stringData: { k: "secret" } } });
  const manifest = ns.writeManifest("static.json", ns.manifest("static", noting(folder, "static", idle)));
  await ns.create("job", { restartPolicy: "Never", ...noting(folder, "job", "true") });
  const before = await Promise.all([ns.start("keeper", keeper(folder)), ns.wait(STATIC), ns.wait("job", isFinished)]);

  const self: Bystanders = {
    async expectServing() {
      for (const [path, text] of Object.entries(DATA)) {
        expect(await (await fetch(`http://${before[0].status?.podIP}${path}`)).text()).toBe(text);
      }
    },
    async reconfigure(value) {
      await core.replaceNamespacedConfigMap({ namespace, ...metadata, body: { metadata, data: { k: value } } });
    },
    async expectRecovery(catchUp) {
      const endedMs = performance.now();
      await Promise.all([ns.start("newcomer"), catchUp?.()]);
      await nodeBecomes("True");
      await until("the bystanders to be Ready", () => ["keeper", STATIC].every((name) => isReady(ns.get(name) ?? {})));
      console.log(`Recovered in ${((performance.now() - endedMs) / 1000).toFixed(1)} s`);

      await self.reconfigure("last");
      const isConfigured = async (): Promise<boolean> => (await ns.sh("keeper", "cat /config/k")) === "last";
      await ns.nudging("keeper", until("the ConfigMap's change", isConfigured));
      await self.expectServing();
      expect(["keeper", STATIC, "job"].map((name) => identityOf(ns.get(name) ?? {}))).toEqual(before.map(identityOf));
      expect(readFileSync(`${folder}/journal`, "utf8").trim().split("\n").toSorted()).toEqual([
        "job",
        "keeper",
        "static",
      ]);
      const counts = (await ns.logs("keeper")).trim().split("\n").map(Number);
      expect(counts).toEqual(counts.map((_, index) => index + 1));

      rmSync(manifest);
      await ns.gone(STATIC);
      await expectCleanEnd(ns, rootDir);
    },
  };
  await self.expectServing();
  return self;
}
