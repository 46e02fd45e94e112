import { currentCluster, daemon, tail } from "@kubelet-ts/dev/cluster";
import { test as base, type TestContext } from "vitest";
import { createNamespace, type TestNamespace } from "./namespace.ts";
import { controlNode, type NodeControl } from "./node.ts";
import { restoreNode } from "./restore.ts";

interface Fixtures {
  ns: TestNamespace;
  /** Only for the scenarios in `disruptions/`, which run one at a time. */
  node: NodeControl;
}

function hasFailed(task: TestContext["task"]): boolean {
  return task.result?.state === "fail";
}

export const test = base.extend<Fixtures>({
  async ns({ task }, use) {
    const ns = await createNamespace();
    await use(ns);
    if (hasFailed(task)) console.error(`${task.name}:\n${ns.describe()}`);
    await ns.close();
  },
  // It names `ns` so that the node is restored before the namespace is cleared.
  async node({ task, ns }, use) {
    if (task.concurrent) throw new Error("a scenario that disturbs the node belongs in disruptions/");
    await use(controlNode());
    if (hasFailed(task)) console.error(`The kubelet's log, after ${ns.name}:\n${tail(daemon("kubelet").log(), 15)}`);
    await restoreNode();
  },
});

/**
 * Marks a scenario that the Go kubelet fails by design, so that it runs only on ours. The key is the anchor of the
 * heading in docs/differences.md that explains why.
 */
export function differs(_key: string): { skip: boolean } {
  return { skip: currentCluster().kubelet.kind === "go" };
}

/** Marks a scenario that swaps between the two kubelets. A run on the Go kubelet alone has not built ours. */
export function needsBothKubelets(): { skip: boolean } {
  return { skip: currentCluster().kubelet.kind === "go" };
}
