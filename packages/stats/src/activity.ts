import type { PodUid } from "@kubelet-ts/kube-model";
import { PIDS, usageReading } from "./cgroup-tree.ts";
import { secondsOf } from "./exposition.ts";
import type { Context } from "./options.ts";
import { readInterfaces } from "./processes.ts";
import type { Sampler } from "./sampler.ts";
import type { Subject } from "./subjects.ts";

/** All but the working set are counters. What the kernel or the runtime does not tell is undefined. */
export interface Activity {
  readonly atMs: number;
  readonly cpuSeconds?: number;
  readonly workingSetBytes?: number;
  /** A container has no network of its own, and neither has a pod on the host's. */
  readonly receivedBytes?: number;
  readonly sentBytes?: number;
  readonly readBytes?: number;
  readonly writtenBytes?: number;
}

export interface ActivitySample {
  readonly node: Activity;
  readonly pods: ReadonlyMap<PodUid, Activity & { readonly containers: ReadonlyMap<string, Activity> }>;
}

const NODE: Subject = { cgroup: "/", startedAtMs: 0 };

function sum<Item>(items: readonly Item[] | undefined, figure: (item: Item) => number | undefined): number | undefined {
  return items?.reduce((total, item) => total + (figure(item) ?? 0), 0);
}

export async function readActivity(context: Context, sampler: Sampler, signal: AbortSignal): Promise<ActivitySample> {
  const { tree } = sampler;
  const { pods, usage: ofPods, reports } = await sampler.readPods(signal);
  const usage = new Map([...ofPods, ...(await tree.read(usageReading(tree.version), [NODE]))]);
  const io = await tree.read(tree.version.ioBytes, [...usage.keys()]);
  const networked = pods.filter(({ hostNetwork }) => !hostNetwork);
  const pids = await tree.read(
    PIDS,
    networked.flatMap(({ sandbox, containers }) => [sandbox, ...containers.slice(0, 1)]),
  );
  const interfaces = await readInterfaces(context, NODE, networked, pids);
  for (const [pod, report] of reports)
    if (report.interfaces && !pod.hostNetwork) interfaces.set(pod, report.interfaces);

  function activityOf(subject: Subject): Activity {
    const { value: { cpuNs, memory } = {}, atMs = context.clock.nowMs() } = usage.get(subject) ?? {};
    const [links, disks] = [interfaces.get(subject)?.value, io.get(subject)?.value];
    return {
      atMs,
      cpuSeconds: secondsOf(cpuNs),
      workingSetBytes: memory?.workingSetBytes,
      receivedBytes: sum(links, ({ rxBytes }) => rxBytes),
      sentBytes: sum(links, ({ txBytes }) => txBytes),
      readBytes: sum(disks, ({ bytes }) => bytes["Read"]),
      writtenBytes: sum(disks, ({ bytes }) => bytes["Write"]),
    };
  }

  return {
    node: activityOf(NODE),
    pods: new Map(
      pods.map((pod) => {
        const containers = new Map(pod.containers.map((container) => [container.name, activityOf(container)]));
        return [pod.pod.metadata.uid, { ...activityOf(pod), containers }];
      }),
    ),
  };
}
