import { run, until } from "@kubelet-ts/dev/cluster";
import type { V1Pod, V1PodSpec, V1ResourceRequirements } from "@kubernetes/client-node";
import { expect, onTestFinished } from "vitest";
import { makeCgroup, readCgroupTree, removeCgroup, usesSlices } from "./cgroup-tree.ts";
import { resize } from "./inspect.ts";
import type { TestNamespace } from "./namespace.ts";
import type { NodeControl } from "./node.ts";
import { conditionOf, container, idle, statusOf } from "./pods.ts";

type Tree = Record<string, string>;

export interface Comparison {
  readonly config?: Readonly<Record<string, unknown>>;
  readonly pods: Readonly<Record<string, Partial<V1PodSpec>>>;
  /** New resources for the `main` container of some pods. */
  readonly resizes?: Readonly<Record<string, V1ResourceRequirements>>;
  /** Made afresh for each kubelet, and compared along with `kubepods`. */
  readonly otherCgroups?: readonly string[];
}

export const sized = (resources: V1ResourceRequirements): Partial<V1PodSpec> => ({
  containers: [container(idle, { resources })],
});

function isSameInEffect(path: string, go?: string, ours?: string): boolean {
  // Under v2 the Go kubelet lists every CPU where we leave the list empty, which also means all.
  if (ours === "" && /^[^/]+\/cpuset\.cpus$/.test(path)) return true;
  // Under v1 it leaves this one to the runtime, so it comes only with the class's first pod.
  if (go === undefined && /^devices\/.*burstable(\.slice)?(\/[^/<]+)?$/.test(path)) return true;
  // With Memory QoS, it leaves a resized pod's protection at the old request.
  if (/<resized>(\.slice)?\/memory\.min$/.test(path)) return true;
  return go === ours;
}

function differences(go: Tree, ours: Tree): string[] {
  const paths = [...new Set([...Object.keys(go), ...Object.keys(ours)])];
  const differing = paths.filter((path) => !isSameInEffect(path, go[path], ours[path]));
  return differing.map((path) => `${path}: Go ${go[path]}, ours ${ours[path]}`);
}

/** Has each kubelet build the tree from nothing, and fails unless they agree. It gives ours, whose pods still run. */
export async function expectSameCgroups(ns: TestNamespace, node: NodeControl, comparison: Comparison): Promise<Tree> {
  const { config, pods, resizes = {}, otherCgroups = [] } = comparison;
  const names = [...Object.keys(pods), "last"];
  const read = (): Tree =>
    readCgroupTree(
      ["/kubepods", ...otherCgroups],
      names.map((name) => ns.get(name) ?? {}),
    );
  const removeOthers = (): Promise<unknown> => Promise.all(otherCgroups.map(removeCgroup));
  onTestFinished(async () => {
    await removeOthers();
  });

  async function build(which: "go" | "ours"): Promise<void> {
    await node.emptied();
    await node.kubelet.stop();
    await Promise.all([removeCgroup("/kubepods"), removeOthers()]);
    await Promise.all(otherCgroups.map(makeCgroup));
    await node.swapKubelet(which, { config });
    await Promise.all(Object.entries(pods).map(([name, spec]) => ns.start(name, spec)));
    for (const [name, main] of Object.entries(resizes)) {
      await resize(ns, name, { main });
      const isResized = (pod: V1Pod): boolean =>
        statusOf(pod)?.resources?.limits?.["memory"] === main.limits?.["memory"] &&
        !conditionOf(pod, "PodResizeInProgress");
      await ns.wait(name, isResized);
    }
    // A new pod makes the Go kubelet bring the QoS levels up to date.
    await ns.start("last");
  }

  await build("go");
  const go = read();
  await Promise.all(names.map((name) => ns.delete(name, 1).then(() => ns.gone(name))));
  await build("ours");
  const agrees = (): boolean => differences(go, read()).length === 0;
  await until("the trees to agree", agrees, { timeoutMs: 10_000, intervalMs: 1000 }).catch(() => {});
  const ours = read();
  const found = differences(go, ours);
  // Vitest's running report shows the message alone.
  expect(found, found.join("\n")).toEqual([]);
  if (usesSlices()) {
    await run(["systemctl", "daemon-reload"]);
    expect(read()).toEqual(ours);
  }
  return ours;
}

/** The setting whose path ends like this, whichever way the driver spells the levels. */
export function settingOf(tree: Tree, level: string, file: string): string | undefined {
  const pattern = new RegExp(`${level}(\\.slice|\\.scope)?/${file}$`);
  return Object.entries(tree).find(([path]) => pattern.test(path))?.[1];
}
