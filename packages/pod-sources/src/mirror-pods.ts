import {
  createBackOff,
  createTasks,
  createWakeup,
  messageOf,
  sleep,
  type Clock,
  type Logger,
  type Random,
  type Service,
  type Wakeup,
} from "@kubelet-ts/base";
import {
  ApiError,
  isTransient,
  nodes,
  pods,
  retryAfterMs,
  type ApiObject,
  type KubeClient,
  type Resource,
} from "@kubelet-ts/kube-client";
import { CONFIG_ANNOTATIONS, type Pod, type PodSpec } from "@kubelet-ts/kube-model";

/** How one name stands. */
export interface MirrorFacts {
  readonly staticPod: Pod | undefined;
  readonly mirror: Pod | undefined;
  /** Whether every static source has said which pods it has. */
  readonly staticPodsKnown: boolean;
}

export type MirrorStep =
  | { readonly kind: "create"; readonly pod: Pod }
  | { readonly kind: "delete"; readonly mirror: Pod };

export interface MirrorPodsOptions {
  client: KubeClient;
  nodeName: string;
  /** By `namespace/name`. Undefined while nothing should be done about that name. */
  factsOf(key: string): MirrorFacts | undefined;
  clock: Clock;
  random: Random;
  logger: Logger;
}

export interface MirrorPods extends Service {
  /** Says that the facts about a name may have changed. */
  look(key: string): void;
}

const RETRY = { initialMs: 500, maxMs: 30_000 };
const newPods: Resource<ApiObject & { spec: PodSpec }> = pods;

export function mirrors(mirror: Pod, staticPod: Pod): boolean {
  return (
    mirror.metadata.annotations?.[CONFIG_ANNOTATIONS.mirror] ===
    staticPod.metadata.annotations?.[CONFIG_ANNOTATIONS.hash]
  );
}

function planMirror({ staticPod, mirror, staticPodsKnown }: MirrorFacts): MirrorStep | undefined {
  if (!mirror) return staticPod && { kind: "create", pod: staticPod };
  const isUnwanted = staticPod ? !mirrors(mirror, staticPod) || mirror.metadata.deletionTimestamp : staticPodsKnown;
  return isUnwanted ? { kind: "delete", mirror } : undefined;
}

/** Keeps one mirror pod in the API for each static pod. Each name has its own task, for as long as there is work. */
export function createMirrorPods({ client, nodeName, factsOf, clock, random, logger }: MirrorPodsOptions): MirrorPods {
  const tasks = createTasks();
  const busy = new Map<string, Wakeup>();

  function stepFor(key: string): MirrorStep | undefined {
    const facts = factsOf(key);
    return facts && planMirror(facts);
  }

  async function create({ metadata, spec }: Pod, signal: AbortSignal): Promise<void> {
    // The API server takes a mirror pod only with its Node as the owner.
    const nodeUid = (await client.get(nodes, { name: nodeName }, { signal }))?.metadata?.uid;
    if (nodeUid === undefined) return;
    const { name, namespace, labels, annotations } = metadata;
    const mirrorMetadata = {
      name,
      namespace,
      labels,
      annotations: { ...annotations, [CONFIG_ANNOTATIONS.mirror]: annotations?.[CONFIG_ANNOTATIONS.hash] ?? "" },
      ownerReferences: [{ apiVersion: "v1", kind: "Node", name: nodeName, uid: nodeUid, controller: true }],
    };
    await client.create(newPods, { metadata: mirrorMetadata, spec }, { signal });
  }

  async function take(step: MirrorStep, signal: AbortSignal): Promise<void> {
    if (step.kind === "create") return create(step.pod, signal);
    const { metadata } = step.mirror;
    await client.delete(pods, metadata, { gracePeriodSeconds: 0, preconditions: { uid: metadata.uid }, signal });
  }

  async function converge(key: string, wakeup: Wakeup, signal: AbortSignal): Promise<void> {
    const backOff = createBackOff({ ...RETRY, random });
    let lastFailure = "";
    for (let step = stepFor(key); step; step = stepFor(key)) {
      try {
        await take(step, signal);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        const fields = { pod: key, step: step.kind, err: messageOf(error) };
        // A first conflict only means that the watch is behind.
        const isExpected = isTransient(error) || (error.status === 409 && lastFailure === "");
        if (isExpected || error.message === lastFailure) logger.debug(2, "Cannot update a mirror pod yet", fields);
        else logger.warn("Cannot update a mirror pod", fields);
        lastFailure = isExpected ? error.code : error.message;
        if (retryAfterMs(error) > 0) await sleep(clock, retryAfterMs(error), signal);
      }
      // After a success too: the watch brings the outcome.
      await wakeup.wait(signal, backOff.nextMs());
    }
    busy.delete(key);
  }

  return {
    look(key) {
      if (busy.has(key)) return busy.get(key)?.wake();
      if (!stepFor(key)) return;
      const wakeup = createWakeup(clock);
      busy.set(key, wakeup);
      tasks.spawn((signal) => converge(key, wakeup, signal));
    },
    run: (signal) => tasks.run(signal),
  };
}
