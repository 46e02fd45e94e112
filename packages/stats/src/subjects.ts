import { lazy } from "@kubelet-ts/base";
import type { Pod } from "@kubelet-ts/kube-model";
import type { CgroupTree, InCgroup } from "./cgroup-tree.ts";
import { fieldOf, parseOwnCgroup } from "./kernel-formats.ts";
import { createSettingsMemory, type KnownSettings } from "./known-settings.ts";
import type { Context } from "./options.ts";

/** Something whose usage is reported: the node, a system container, a pod, its sandbox or a container. */
export interface Subject {
  /** Undefined if none was found, as for a container in a virtual machine. */
  readonly cgroup?: string;
  readonly settings?: KnownSettings;
  /** For a container or a pod, when the runtime made it. */
  readonly startedAtMs: number;
  /** A container's, or a system container's. */
  readonly name?: string;
  /** The runtime's, for a container or a sandbox. */
  readonly id?: string;
  readonly image?: string;
}

export interface ContainerSubject extends Subject {
  readonly name: string;
  readonly id: string;
}

/** A pod that has something running. */
export interface PodSubject extends Subject {
  readonly pod: Pod;
  readonly hostNetwork: boolean;
  readonly sandbox: Subject & { readonly id: string };
  readonly containers: readonly ContainerSubject[];
}

export interface NodeSubjects {
  readonly node: Subject;
  /** The QoS levels among them have no name. */
  readonly system: readonly Subject[];
}

export interface SubjectFinder {
  ofNode(): Promise<NodeSubjects>;
  ofPods(): Promise<PodSubject[]>;
}

/** Runtimes name a cgroup `ID`, `crio-ID` or `cri-containerd-ID.scope`. CRI-O's monitor has one of its own beside it. */
function isCgroupOf(id: string, name: string): boolean {
  return name.replace(/\.scope$/, "").endsWith(id) && !name.includes("conmon");
}

export function createSubjectFinder(context: Context, tree: CgroupTree): SubjectFinder {
  const { pods, cgroupOf, systemCgroups, host } = context;
  /** By the id of a container or a sandbox. A cgroup is there before its container runs, so a miss is final too. */
  let known = new Map<string, string | undefined>();
  const settingsMemory = createSettingsMemory(context.clock);

  const ownFacts = lazy(async () => {
    const [stat, cgroups] = await host.files.readKernelFiles(["/proc/stat", "/proc/self/cgroup"]);
    return { bootedAtMs: (fieldOf(stat, "btime") ?? 0) * 1000, kubelet: parseOwnCgroup(cgroups) };
  });

  async function ofNode(): Promise<NodeSubjects> {
    const { bootedAtMs, kubelet } = await ownFacts();
    const podsCgroup = context.podsCgroup?.();
    const levels = podsCgroup === undefined ? [] : await tree.childrenOf(podsCgroup);
    const wanted: [name: string | undefined, cgroup: string | undefined][] = [
      ...Object.entries({ pods: podsCgroup, kubelet, ...systemCgroups }),
      ...levels
        .filter((level) => /(burstable|besteffort)(\.slice)?$/.test(level))
        .map((level): [undefined, string] => [undefined, `${podsCgroup}/${level}`]),
    ];
    const system: Subject[] = [];
    for (const [name, cgroup] of wanted) {
      const startedAtMs = cgroup === undefined ? undefined : await tree.createdAtMs(cgroup);
      if (startedAtMs !== undefined) system.push({ name, cgroup, startedAtMs });
    }
    return { node: { cgroup: "/", startedAtMs: bootedAtMs }, system };
  }

  async function ofPod(pod: Pod, found: typeof known): Promise<PodSubject | undefined> {
    const observed = pods.observed(pod.metadata.uid);
    const [sandbox] = observed.sandboxes;
    const running = observed.containers.filter(({ state }) => state === "running");
    if (!sandbox || (!sandbox.ready && running.length === 0)) return undefined;

    const cgroup = cgroupOf(pod);
    const childrenOnce = lazy(async () => (cgroup === undefined ? [] : tree.childrenOf(cgroup)));
    for (const { id } of [sandbox, ...running]) {
      const child = known.has(id) ? undefined : (await childrenOnce()).find((name) => isCgroupOf(id, name));
      found.set(id, child === undefined ? known.get(id) : `${cgroup}/${child}`);
    }
    const settingsOf = settingsMemory.ofPod(pod.metadata.uid, running);
    const at = (path: string | undefined): InCgroup => ({ cgroup: path, settings: settingsOf(path) });
    return {
      pod,
      ...at(cgroup),
      startedAtMs: sandbox.createdAtMs,
      hostNetwork: sandbox.hostNetwork,
      sandbox: { id: sandbox.id, ...at(found.get(sandbox.id)), startedAtMs: sandbox.createdAtMs },
      containers: running
        .filter(({ name }, index) => running.findIndex((newest) => newest.name === name) === index)
        .map(({ id, name, image, createdAtMs }) => ({
          id,
          name,
          image,
          startedAtMs: createdAtMs,
          ...at(found.get(id)),
        })),
    };
  }

  return {
    ofNode,
    async ofPods() {
      const found: typeof known = new Map();
      const listed = pods.list();
      settingsMemory.keepOnly(new Set(listed.map(({ metadata }) => metadata.uid)));
      const subjects = await Promise.all(listed.map((pod) => ofPod(pod, found)));
      known = found;
      return subjects.filter((subject) => subject !== undefined);
    },
  };
}
