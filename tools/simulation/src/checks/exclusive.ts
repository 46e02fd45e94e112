import type { PodSandboxConfig } from "@kubelet-ts/cri-client/api";
import { findContainer, parseCpuList, qosClass } from "@kubelet-ts/kube-model";
import { DEVICE_RESOURCE } from "../world/device-plugin.ts";
import { describeRun, type Run } from "../world/processes.ts";
import type { World } from "../world/world.ts";
import type { Invariant } from "./check.ts";

const limitOf = ({ subject, name }: Run, resource: string): number =>
  Number(findContainer(subject.pod, name)?.resources?.limits?.[resource]) || 0;

export const cpusOf = ({ container }: Run): number[] =>
  parseCpuList(container.status.resources?.linux?.cpusetCpus ?? "") ?? [];

/** How many CPUs a container is to have to itself. */
export function exclusiveCpuCount({ profile }: World, run: Run): number {
  return profile.cpuPolicy === "static" && qosClass(run.subject.pod) === "Guaranteed" ? limitOf(run, "cpu") : 0;
}

/** Says what is wrong if the run is to have `items`. */
function clashOf<Item>(
  { processes }: World,
  run: Run,
  items: readonly Item[],
  due: number,
  itemsOf: (other: Run) => readonly Item[],
): string | undefined {
  if (items.length !== due) return `${describeRun(run)} is to have ${due}, and gets [${items.join()}]`;
  const holder = processes
    .running()
    .find((other) => other !== run && itemsOf(other).some((item) => items.includes(item)));
  return (
    holder && `${describeRun(run)} gets [${items.join()}] while ${describeRun(holder)} has [${itemsOf(holder).join()}]`
  );
}

export const cpusExclusive: Invariant = (world, fail) => {
  const exclusiveOf = (run: Run): number[] => (exclusiveCpuCount(world, run) > 0 ? cpusOf(run) : []);
  function judge(run: Run, cpus: readonly number[]): void {
    const due = exclusiveCpuCount(world, run);
    const clash = due > 0 && clashOf(world, run, cpus, due, exclusiveOf);
    if (clash) fail(clash);
  }
  world.processes.onStart((run) => judge(run, cpusOf(run)));
  world.cri.intercept("updateContainerResources", ({ containerId, linux }) => {
    const run = world.processes.running().find(({ container }) => container.status.id === containerId);
    if (run && linux?.cpusetCpus) judge(run, parseCpuList(linux.cpusetCpus) ?? []);
  });
};

export const devicesExclusive: Invariant = (world, fail) => {
  const devicesOf = ({ container }: Run): string[] => container.config.devices.map(({ hostPath }) => hostPath);
  world.processes.onStart((run) => {
    const clash = clashOf(world, run, devicesOf(run), limitOf(run, DEVICE_RESOURCE), devicesOf);
    if (clash) fail(clash);
  });
};

const portsOf = (config?: PodSandboxConfig): number[] => config?.portMappings.map(({ hostPort }) => hostPort) ?? [];

/** A sandbox that has died keeps its address, and the rules that lead to it, until it is stopped. */
export const portsExclusive: Invariant = ({ cri }, fail) => {
  cri.intercept("runPodSandbox", ({ config }) => {
    for (const { config: other, status } of cri.sandboxes()) {
      const port = status.network?.ip && portsOf(other).find((each) => portsOf(config).includes(each));
      // The runtime refuses a second sandbox of one name, which is how a repeated call ends.
      const isRepeat =
        other.metadata?.uid === config?.metadata?.uid && other.metadata?.attempt === config?.metadata?.attempt;
      if (port && !isRepeat) fail(`${config?.metadata?.uid} gets the port ${port} while ${other.metadata?.uid} has it`);
    }
  });
};
