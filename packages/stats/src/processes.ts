import type { Files } from "@kubelet-ts/host";
import { fieldOf, parseInterfaces } from "./kernel-formats.ts";
import type { Context } from "./options.ts";
import type { InterfaceUsage, Timed } from "./readings.ts";
import type { PodSubject, Subject } from "./subjects.ts";

export type Pids = ReadonlyMap<Subject, Timed<readonly string[]>>;

/** Loopback is no traffic, and the host's end of a pod's link would count that pod's twice. */
const UNREPORTED_INTERFACE = /^(lo|veth|docker|nerdctl)/i;

/** The interfaces of the node and of each pod. A pod's show in `/proc` under any one of its processes. */
export async function readInterfaces(
  { host, clock }: Context,
  node: Subject,
  pods: readonly PodSubject[],
  pids: Pids,
): Promise<Map<Subject, Timed<InterfaceUsage[]>>> {
  const owners = new Map<Subject, string>([[node, "/proc/net/dev"]]);
  for (const pod of pods) {
    const pid = [pod.sandbox, ...pod.containers].map((each) => pids.get(each)?.value[0]).find(Boolean);
    if (pod.hostNetwork) owners.set(pod, "/proc/net/dev");
    else if (pid !== undefined) owners.set(pod, `/proc/${pid}/net/dev`);
  }
  const texts = await host.files.readKernelFiles([...owners.values()]);
  const atMs = clock.nowMs();
  const found = [...owners.keys()].map((owner, index) => {
    const value = parseInterfaces(texts[index]).filter(({ name }) => !UNREPORTED_INTERFACE.test(name));
    return [owner, { value, atMs }] as const;
  });
  return new Map(found.filter(([, { value }]) => value.length > 0));
}

export interface Descriptors {
  readonly open: number;
  readonly sockets: number;
  /** The soft limit of the first process. */
  readonly limit?: number;
}

export async function readDescriptors(files: Files, pids: Pids): Promise<Map<Subject, Descriptors>> {
  const descriptors = new Map<Subject, Descriptors>();
  const containers = [...pids].filter(([{ id }, { value }]) => id !== undefined && value.length > 0);
  const limits = await files.readKernelFiles(containers.map(([, { value }]) => `/proc/${value[0]}/limits`));
  const limitOf = new Map(containers.map(([subject], index) => [subject, fieldOf(limits[index], "Max open files")]));
  for (const [subject, { value }] of pids) {
    const targets = await files.readKernelLinks(value.map((pid) => `/proc/${pid}/fd`));
    const sockets = targets.filter((target) => target.startsWith("socket:")).length;
    descriptors.set(subject, { open: targets.length, sockets, limit: limitOf.get(subject) });
  }
  return descriptors;
}
