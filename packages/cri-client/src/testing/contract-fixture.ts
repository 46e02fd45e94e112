import assert from "node:assert/strict";
import { sleep, type Clock } from "@kubelet-ts/base";
import type { ContractCase } from "@kubelet-ts/base/testing";
import { ContainerState, NamespaceMode, type ContainerStatus, type PodSandboxStatus } from "../api.ts";
import type { CriClient } from "../client.ts";

/** A runtime that no kubelet is using, since a kubelet removes sandboxes that it does not know. */
export interface CriContractSubject {
  readonly client: CriClient;
  readonly clock: Clock;
  /** A busybox that can be pulled. The suite removes it from the node and pulls it again. */
  readonly image: string;
  /** A folder for container logs. */
  readonly logDirectory: string;
}

export interface SandboxFields {
  attempt?: number;
  hostNetwork?: boolean;
}

export interface ContainerFields {
  name?: string;
  attempt?: number;
  command?: string[];
  image?: string;
}

/** One pod, of which nothing is left after its case. */
export interface Fixture extends CriClient, Omit<CriContractSubject, "client"> {
  /** On every sandbox and container of the pod. */
  readonly labels: Record<string, string>;
  runSandbox(fields?: SandboxFields): Promise<string>;
  create(sandboxId: string, fields?: ContainerFields): Promise<string>;
  /** Creates and starts a shell script, in a new sandbox unless it is given one. */
  start(script: string, sandboxId?: string): Promise<string>;
  sandboxStatus(id: string): Promise<PodSandboxStatus>;
  status(id: string): Promise<ContainerStatus>;
  untilExited(id: string): Promise<ContainerStatus>;
  pause(durationMs: number): Promise<void>;
}

function createFixture({ client, ...subject }: CriContractSubject, uid: string): Fixture {
  const { runtime } = client;
  const labels = { "contract/pod": uid };
  const annotations = { note: "é\n" };
  const sandboxConfig = ({ attempt, hostNetwork }: SandboxFields = {}): Record<string, unknown> => ({
    metadata: { name: "pod", namespace: "contract", uid, attempt },
    logDirectory: subject.logDirectory,
    labels,
    annotations,
    linux: { securityContext: { namespaceOptions: { network: hostNetwork ? NamespaceMode.NODE : NamespaceMode.POD } } },
  });
  const self: Fixture = {
    ...client,
    ...subject,
    labels,
    runSandbox: async (fields) => (await runtime.runPodSandbox({ config: sandboxConfig(fields) })).podSandboxId,
    async create(podSandboxId, { name = "main", attempt = 0, command = ["sleep", "600"], image = subject.image } = {}) {
      const config = {
        metadata: { name, attempt },
        image: { image },
        command,
        labels: { ...labels, "contract/container": name },
        annotations,
        logPath: `${uid}-${name}-${attempt}.log`,
        linux: {
          resources: { cpuShares: 102n },
          securityContext: { namespaceOptions: { pid: NamespaceMode.CONTAINER } },
        },
      };
      return (await runtime.createContainer({ podSandboxId, config, sandboxConfig: sandboxConfig() })).containerId;
    },
    async start(script, sandboxId) {
      const containerId = await self.create(sandboxId ?? (await self.runSandbox()), { command: ["sh", "-c", script] });
      await runtime.startContainer({ containerId });
      return containerId;
    },
    sandboxStatus: async (podSandboxId) => (await runtime.podSandboxStatus({ podSandboxId })).status ?? assert.fail(),
    status: async (containerId) => (await runtime.containerStatus({ containerId })).status ?? assert.fail(),
    async untilExited(id) {
      for (let tries = 0; tries < 500; tries += 1) {
        const status = await self.status(id);
        if (status.state === ContainerState.CONTAINER_EXITED) return status;
        await self.pause(20);
      }
      return assert.fail("the container did not exit");
    },
    pause: (durationMs) => sleep(subject.clock, durationMs, new AbortController().signal),
  };
  return self;
}

export function rule(name: string, check: (pod: Fixture) => Promise<void>): ContractCase<CriContractSubject> {
  return {
    name,
    async run(subject) {
      const pod = createFixture(subject, `uid-${Math.floor(subject.clock.nowMs())}`);
      await pod.images.pullImage({ image: { image: pod.image } });
      try {
        await check(pod);
      } finally {
        const { items } = await pod.runtime.listPodSandbox({ filter: { labelSelector: pod.labels } });
        for (const { id } of items) await pod.runtime.removePodSandbox({ podSandboxId: id });
      }
    },
  };
}
