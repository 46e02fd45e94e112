import {
  codeOf,
  formatMicroTime,
  jittered,
  sleep,
  untilWatched,
  type Clock,
  type Logger,
  type Random,
  type Watched,
} from "@kubelet-ts/base";
import { leases, type KubeClient } from "@kubelet-ts/kube-client";
import type { KubeNode, Lease } from "@kubelet-ts/kube-model";
import { retry } from "./retry.ts";

export interface LeaseOptions {
  client: KubeClient;
  nodeName: string;
  node: Watched<KubeNode | undefined>;
  durationSeconds: number;
  /** A renewal has worked after some that did not. */
  onRecovered(): void;
  clock: Clock;
  random: Random;
  logger: Logger;
}

/** Renews the Lease four times in each of its terms, for as long as the Node exists. */
export async function keepLease(options: LeaseOptions, signal: AbortSignal): Promise<void> {
  const { client, nodeName, node, durationSeconds, clock, random, logger } = options;
  const name = { namespace: "kube-node-lease", name: nodeName };
  const periodMs = (durationSeconds * 1000) / 4;
  const call = { signal, timeoutMs: periodMs };

  async function renew(isRetry: boolean): Promise<void> {
    const owner = await untilWatched(node, Boolean, signal);
    const ownerReferences = [{ apiVersion: "v1", kind: "Node", name: nodeName, uid: owner?.metadata?.uid ?? "" }];
    const renewTime = formatMicroTime(clock.nowMs());
    const lease: Lease = {
      metadata: { ...name, ownerReferences },
      spec: { holderIdentity: nodeName, leaseDurationSeconds: durationSeconds, renewTime },
    };
    try {
      // A patch needs no resourceVersion, so a renewal is one request even after a restart or a lost reply.
      await client.patch(leases, name, lease, { ...call, type: "merge" });
    } catch (error) {
      if (codeOf(error) !== "NotFound") throw error;
      await client.create(leases, lease, call);
    }
    if (isRetry) options.onRecovered();
  }

  // A Lease that runs out gets the node's pods evicted, so even a busy server is asked once in each period.
  const pace = { maxDelayMs: periodMs / 2, maxRetryAfterMs: periodMs };
  for (;;) {
    await retry({ what: "renew the Node's Lease", ...pace, clock, random, logger }, signal, renew);
    await sleep(clock, jittered(random, periodMs, 0.04), signal);
  }
}
