import { isDeepStrictEqual } from "node:util";
import {
  codeOf,
  createWakeup,
  formatTime,
  jittered,
  type Clock,
  type Logger,
  type Random,
  type Service,
} from "@kubelet-ts/base";
import { nodes, strategicPatch, type KubeClient } from "@kubelet-ts/kube-client";
import type { KubeNode } from "@kubelet-ts/kube-model";
import { withoutExtendedResources } from "./extended-resources.ts";
import type { KnownNode } from "./known-node.ts";
import type { NodeEvents } from "./node-events.ts";
import { reconciled, withHeartbeat } from "./node-object.ts";
import { retry } from "./retry.ts";

export interface NodeWriterOptions {
  client: KubeClient;
  heartbeatClient: KubeClient;
  nodeName: string;
  known: KnownNode;
  /** The Node to create if there is none. Without it, the writer waits for someone else to. */
  initial: KubeNode | undefined;
  isNewMachine?: boolean;
  /** Gives a Node with our part up to date. */
  update(node: KubeNode): KubeNode;
  reportFrequencyMs: number;
  events: NodeEvents;
  clock: Clock;
  random: Random;
  logger: Logger;
}

/** Registers the Node once, then patches its status when it differs from ours, and now and then when it does not. */
export interface NodeWriter extends Service {
  lookAgain(): void;
  /** Writes even if our copy shows no difference, for when that copy may be behind. */
  reportNow(): void;
}

const TIMEOUT_MS = 10_000;

function difference(before: KubeNode, after: KubeNode): object | undefined {
  const writable = ({ metadata, status }: KubeNode): object => ({
    metadata: { labels: metadata?.labels ?? {}, annotations: metadata?.annotations ?? {} },
    status,
  });
  return strategicPatch(writable(before), writable(after));
}

export function createNodeWriter(options: NodeWriterOptions): NodeWriter {
  const { client, heartbeatClient, nodeName: name, known, initial, update, events, clock, random, logger } = options;
  const wakeup = createWakeup(clock);
  let reportAtMs = -Infinity;
  let toReconcile = initial;
  /** A change that the server did not keep, as one that is older than us does with a new field. */
  let futile: object | undefined;

  function reported(): void {
    reportAtMs = clock.monotonicMs() + jittered(random, options.reportFrequencyMs, 0.04);
    toReconcile = undefined;
  }

  async function register(node: KubeNode, signal: AbortSignal): Promise<void> {
    if (known.get()) return;
    try {
      const created = await client.create(nodes, update(node), { signal });
      logger.info("Registered the Node", { node: name });
      events.written(undefined, created);
      known.replied(created);
      reported();
    } catch (error) {
      // A node that may not create Nodes may still have been given one.
      const mayExist = codeOf(error) === "AlreadyExists" || codeOf(error) === "Forbidden";
      const existing = mayExist ? await client.get(nodes, { name }, { signal }) : undefined;
      if (!existing) throw error;
      known.replied(existing);
    }
  }

  async function patch(body: object, signal: AbortSignal): Promise<KubeNode> {
    try {
      const call = { subresource: "status", timeoutMs: TIMEOUT_MS, signal };
      const reply = await heartbeatClient.patch(nodes, { name }, body, call);
      known.replied(reply);
      return reply;
    } catch (error) {
      if (codeOf(error) === "NotFound") known.replied(undefined);
      throw error;
    }
  }

  /** A patch that failed may have been applied all the same, so a retry writes whatever our copy shows. */
  async function write(isRetry: boolean, signal: AbortSignal): Promise<void> {
    const present = known.get();
    if (!present) return;
    const kept = toReconcile && options.isNewMachine ? withoutExtendedResources(present) : present;
    const wanted = update(toReconcile ? reconciled(kept, toReconcile) : kept);
    const change = difference(present, wanted);
    const isDue = isRetry || clock.monotonicMs() >= reportAtMs;
    if (!isDue && (!change || isDeepStrictEqual(change, futile))) return;
    const reply = await patch(difference(present, withHeartbeat(wanted, formatTime(clock.nowMs()))) ?? {}, signal);
    reported();
    events.written(present, wanted);
    const left = difference(reply, update(reply));
    if (isDeepStrictEqual(left, change)) futile = left;
  }

  return {
    lookAgain: () => wakeup.wake(),
    reportNow() {
      reportAtMs = -Infinity;
      wakeup.wake();
    },
    async run(signal) {
      const ports = { clock, random, logger };
      if (initial) await retry({ what: "register the Node", ...ports }, signal, () => register(initial, signal));
      else if (!known.get()) logger.info("Waiting for someone to create the Node", { node: name });
      for (let existed = false; ;) {
        existed ||= known.get() !== undefined;
        await retry({ what: "update the Node's status", ...ports }, signal, (isRetry) => write(isRetry, signal));
        if (existed && !known.get()) {
          logger.warn("The Node was deleted; it is not registered again until the kubelet restarts", { node: name });
          existed = false;
        }
        await wakeup.wait(signal, known.get() ? reportAtMs - clock.monotonicMs() : Infinity);
      }
    },
  };
}
