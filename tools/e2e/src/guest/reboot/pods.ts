// What the two halves share. The pods are in the default namespace, which outlasts a run, and so does the guest's disk.
import { readFileSync } from "node:fs";
import type { V1Container, V1Pod, V1PodSpec } from "@kubernetes/client-node";
import { container, core, facts, idle, podSpec, readIfPresent, until } from "../../harness/index.ts";

export const namespace = "default";
export const FOLDER = "/var/tmp/reboot";
export const MANIFEST = `${facts.manifests}/reboot.json`;
export const STATIC = `static-${facts.nodeName}`;

export const bootId = (): string => readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();

/** One line for each start of a container. */
export const starts = (): string[] => readIfPresent(`${FOLDER}/journal`).split("\n").filter(Boolean).toSorted();

const host = { name: "host", hostPath: { path: FOLDER } };
const own = [
  { name: "disk", emptyDir: {} },
  { name: "memory", emptyDir: { medium: "Memory" } },
  { name: "secret", secret: { secretName: "reboot" } },
];

function noting(label: string, script: string, volumes = [host.name]): V1Container {
  const volumeMounts = volumes.map((name) => ({ name, mountPath: `/${name}` }));
  return container(`echo ${label} >>/host/journal; ${script}`, { volumeMounts });
}

const write = "echo disk >>/disk/f; echo memory >>/memory/f; cat /disk/f /memory/f /secret/k";

export const specs: Readonly<Record<"service" | "finished" | "interrupted" | "static", V1PodSpec>> = {
  service: podSpec({
    initContainers: [{ ...noting("init", "true"), name: "init" }],
    containers: [noting("service", `${write}; ${idle}`, ["host", "disk", "memory", "secret"])],
    volumes: [host, ...own],
  }),
  finished: podSpec({ restartPolicy: "Never", containers: [noting("finished", "true")], volumes: [host] }),
  interrupted: podSpec({ restartPolicy: "Never", containers: [noting("interrupted", idle)], volumes: [host] }),
  static: podSpec({ containers: [noting("static", idle)], volumes: [host] }),
};

export function waitFor(name: string, test: (pod: V1Pod) => unknown): Promise<V1Pod> {
  return until(`the pod ${name} to pass ${test.name || String(test)}`, async () => {
    const pod = await core.readNamespacedPod({ namespace, name });
    return Boolean(test(pod)) && pod;
  });
}
