// Adds what this version stores to the fixtures: node record.ts NAME
import { writeFileSync } from "node:fs";
import { pods } from "@kubelet-ts/kube-client";
import type { Container, Pod, PodSpec, Volume } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { CONFIG_MAP, SECRET, TOKEN_SECONDS } from "../workload/pods.ts";
import { CLAIMS, CSI_DRIVER } from "../world/csi-driver.ts";
import { DEVICE_RESOURCE } from "../world/device-plugin.ts";
import { MANIFESTS } from "../world/profile.ts";
import { createCalmNode } from "./calm-node.ts";
import { takeSnapshot, type Snapshot } from "./snapshot.ts";

function mounting(volumes: Volume[], fields: Partial<Container> = {}): Partial<PodSpec> {
  const volumeMounts = volumes.map(({ name }) => ({ name, mountPath: `/${name}` }));
  return { volumes, containers: [makeContainer("main", { volumeMounts, ...fields })] };
}

const limits = { cpu: "1", memory: "64Mi", [DEVICE_RESOURCE]: "1" };
const SPECS: Record<string, Partial<PodSpec>> = {
  volumes: mounting([
    { name: "scratch", emptyDir: {} },
    { name: "settings", configMap: { name: CONFIG_MAP } },
    { name: "password", secret: { secretName: SECRET } },
    {
      name: "token",
      projected: { sources: [{ serviceAccountToken: { path: "t", expirationSeconds: TOKEN_SECONDS } }] },
    },
    { name: "inline", csi: { driver: CSI_DRIVER } },
    { name: "claim", persistentVolumeClaim: { claimName: CLAIMS[0] } },
  ]),
  hardware: mounting([], {
    resources: { limits, requests: limits },
    ports: [{ containerPort: 80, hostPort: 8001, protocol: "TCP" }],
  }),
  users: { hostUsers: false },
  evicted: mounting([{ name: "small", emptyDir: { sizeLimit: "1Ki" } }]),
};

async function record(): Promise<Snapshot> {
  const { world, boot } = createCalmNode();
  const { api, host, clock, layout } = world;
  const manifest = makePod("static");
  host.put(`${MANIFESTS}/static.json`, JSON.stringify({ ...manifest, metadata: { name: "static" } }));
  const agent = boot();
  await clock.advance(5000);
  for (const [name, spec] of Object.entries(SPECS)) api.create(pods, makePod(name, spec));
  await clock.advance(5000);

  // Only the stored files will tell of this pod's end, and of what the manifest said.
  const beforeEviction: Pod[] = api.list(pods);
  const small = `${layout.podDir("uid-evicted")}/volumes/kubernetes.io~empty-dir/small`;
  host.put(`${small}/data`, "x".repeat(8192));
  host.put(`${MANIFESTS}/static.json`, "{");
  await clock.advance(360_000);
  agent.kill();
  return { ...takeSnapshot(world), pods: beforeEviction };
}

const [name = ""] = process.argv.slice(2);
if (!/^[\w.-]+$/.test(name)) throw new Error("name the version, as in: record 0.1.0");
// A released fixture is never written again.
writeFileSync(new URL(`fixtures/${name}.json`, import.meta.url), `${JSON.stringify(await record(), undefined, 1)}\n`, {
  flag: "wx",
});
