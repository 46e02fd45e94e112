// A Node with no container runtime. Its pods "run" at once, and `kubectl logs` gets a greeting from each.
import { createLogger, runTogether, systemClock } from "@kubelet-ts/base";
import { systemHost } from "@kubelet-ts/host";
import * as kube from "@kubelet-ts/kube-client";
import type { Pod, PodStatus } from "@kubelet-ts/kube-model";
import { makeObservedContainer } from "@kubelet-ts/kube-model/testing";
import { createNodeStatus, inspectMachine } from "@kubelet-ts/node-status";
import { createPodWorkers } from "@kubelet-ts/pod-workers";
import { createServer } from "@kubelet-ts/server-api";

const [kubeconfig, clientCaFile, certDir] = process.argv.slice(2);
if (!kubeconfig || !clientCaFile || !certDir) throw new Error("usage: virtual-node.ts KUBECONFIG CA-FILE CERT-FOLDER");
const [nodeName, port] = ["virtual", 10_260];
const { signal } = new AbortController();
const write = (line: string): boolean => process.stderr.write(line);
const logger = createLogger({ format: "text", verbosity: () => 0, write, clock: systemClock, pid: process.pid });
const transport = kube.createHttp2Transport(await kube.loadKubeconfig(kubeconfig, systemHost));
const client = kube.createKubeClient({ transport });

const node = createNodeStatus({
  nodeName,
  port,
  client,
  logger,
  kubeletVersion: "v1.34.3",
  machine: await inspectMachine({ nodeName }, signal),
  // Only pods that ask for this node should come here.
  taints: [{ key: "example.com/virtual", effect: "NoSchedule" }],
});

const uriOf = (pod: Pod, container: string): string => `virtual://${pod.metadata.name}/${container}`;

function runningStatus(pod: Pod): PodStatus {
  return {
    phase: "Running",
    conditions: [{ type: "Ready", status: "True" }],
    containerStatuses: pod.spec.containers.map(({ name, image = "" }) => {
      const state = { running: { startedAt: new Date().toISOString() } };
      return { name, image, imageID: "", containerID: uriOf(pod, name), ready: true, restartCount: 0, state };
    }),
  };
}

const done = async (): Promise<{ kind: "done"; value: undefined }> => ({ kind: "done", value: undefined });
const workers = createPodWorkers({
  logger,
  steps: {
    admit: done,
    async run({ pod }) {
      if (pod.status?.phase === "Pending") {
        await client.patch(kube.pods, pod.metadata, { status: runningStatus(pod) }, { subresource: "status" });
      }
      return { kind: "waiting", waits: [] };
    },
    stop: done,
    release: done,
    async rest({ pod: { metadata } }) {
      if (!metadata.deletionTimestamp) return;
      await client.delete(kube.pods, metadata, { gracePeriodSeconds: 0, preconditions: { uid: metadata.uid } });
    },
    remove: done,
  },
});

const fieldSelector = kube.fieldEquals("spec.nodeName", nodeName);
const bound = kube.createReflector({ client, logger, resource: kube.pods, fieldSelector });
bound.onChange(({ kind, object: pod }) => (kind === "set" ? workers.update(pod) : workers.drop(pod.metadata.uid)));

const server = createServer({
  nodeName,
  port,
  healthzPort: 0,
  certDir,
  clientCaFile,
  logger,
  reviews: kube.createAccessReviews({ client }),
  enableSystemLogHandler: false,
  pods: {
    list: () => bound.list(),
    find: (namespace, name) => bound.get(`${namespace}/${name}`),
    observed(uid) {
      const pod = workers.get(uid)?.pod;
      const containers = pod?.spec.containers.map(({ name }) => makeObservedContainer(name, { uri: uriOf(pod, name) }));
      return containers && { sandboxes: [], containers };
    },
  },
  async *readLogs({ uri }) {
    yield Buffer.from(`Hello from ${uri}\n`);
  },
});

await runTogether(node, bound, workers, server).run(signal);
