import { createWatched, systemClock, untilWatched, withTimeout } from "@kubelet-ts/base";
import { facts, run } from "@kubelet-ts/dev/cluster";
import { createReflector, objectKey, pods, type KubeClient } from "@kubelet-ts/kube-client";
import type { Container, Pod } from "@kubelet-ts/kube-model";
import { forever } from "./api.ts";

export const namespace = "default";
const PATIENCE_MS = 600_000;

export const IDLE = "trap 'exit 0' TERM; sleep 86400 & wait";

export function container(script: string = IDLE, fields: Partial<Container> = {}): Container {
  return { name: "main", image: facts.image, command: ["sh", "-c", script], ...fields };
}

/** Ends the one idle container of the node, as a fault in its program would. */
export async function findIdler(): Promise<() => void> {
  const pid = Number(await run(["pgrep", "--full", "--exact", "sleep 86400"]));
  return () => process.kill(pid, "SIGKILL");
}

export function isReady(pod: Pod | undefined): boolean {
  return pod?.status?.conditions?.some(({ type, status }) => type === "Ready" && status === "True") ?? false;
}

/** The pods of the node, as a client that watches them sees them. */
export interface Workload {
  create(name: string, spec?: Partial<Pod["spec"]>): Promise<void>;
  /** Creates the pods at once, and waits until all are Ready. */
  start(names: readonly string[], specOf?: (name: string) => Partial<Pod["spec"]>): Promise<void>;
  until(names: readonly string[], test: (pod: Pod | undefined) => boolean): Promise<void>;
  /** Deletes the pods at once, and waits until all are gone. */
  remove(names: readonly string[]): Promise<void>;
}

export async function openWorkload(client: KubeClient): Promise<Workload> {
  const seen = createReflector({ client, resource: pods, namespace });
  const revision = createWatched(0);
  seen.onChange(() => revision.set(revision.get() + 1));
  void seen.run(forever);
  await untilWatched(seen.synced, Boolean, forever);

  const self: Workload = {
    async create(name, spec) {
      const whole = { nodeName: facts.nodeName, containers: [container()], ...spec };
      await client.create(pods, { metadata: { name, namespace }, spec: whole } as Pod);
    },
    async start(names, specOf) {
      for (const name of names) await self.create(name, specOf?.(name));
      await self.until(names, isReady);
    },
    async until(names, test) {
      const holds = (): boolean => names.every((name) => test(seen.get(objectKey({ name, namespace }))));
      await withTimeout(systemClock, PATIENCE_MS, forever, (signal) => untilWatched(revision, holds, signal));
    },
    async remove(names) {
      await Promise.all(names.map((name) => client.delete(pods, { name, namespace })));
      await self.until(names, (pod) => pod === undefined);
    },
  };
  return self;
}
