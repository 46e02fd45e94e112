import type { V1Pod, V1PodCondition, V1PodSpec } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  conditionOf,
  container,
  core,
  differs,
  facts,
  idle,
  isFinished,
  isReady,
  kubectl,
  readNode,
  statusOf,
  test,
  tryKubectl,
  until,
} from "../harness/index.ts";
import { awaitNote, containerIdOf, createJournal, limitsOf, note, resize } from "../harness/inspect.ts";
import { createWorkload, rolledOut } from "../harness/workloads.ts";

const cores = Number((await readNode()).status?.allocatable?.["cpu"]);

/** A request for this share of the node's CPU. */
function cpuShare(percent: number): { requests: { cpu: string } } {
  return { requests: { cpu: `${cores * percent * 10}m` } };
}

const needing = (percent: number): Partial<V1PodSpec> => ({
  containers: [container(idle, { resources: cpuShare(percent) })],
});
const pendingResize = (pod: V1Pod): V1PodCondition | undefined => conditionOf(pod, "PodResizePending");

test("a critical pod preempts as few as it must, and an ordinary one is rejected", async ({ ns, node }) => {
  await node.emptied();
  const failing = container("trap 'exit 1' TERM; sleep 2147483647 & wait", { resources: cpuShare(60) });
  await Promise.all([ns.start("victim", { containers: [failing] }), ns.start("spared", needing(10))]);
  await ns.create("ordinary", needing(70));
  expect((await ns.wait("ordinary", isFinished)).status?.reason).toBe("OutOfcpu");

  await ns.start("critical", { ...needing(70), priorityClassName: "system-node-critical" });
  const victim = await ns.wait("victim", isFinished);
  const verdict = { reason: "Preempting", message: "Preempted in order to admit critical pod" };
  expect(victim.status).toMatchObject({ phase: "Failed", ...verdict });
  expect(conditionOf(victim, "DisruptionTarget")).toMatchObject({
    status: "True",
    reason: "TerminationByKubelet",
    message: "Pod was preempted by Kubelet to accommodate a critical pod.",
  });
  expect(await ns.event("victim", "Preempting")).toMatchObject({ type: "Warning", ...verdict });

  await ns.create("hopeless", { ...needing(70), priorityClassName: "system-cluster-critical" });
  expect((await ns.wait("hopeless", isFinished)).status).toMatchObject({
    reason: "UnexpectedAdmissionError",
    message: expect.stringMatching(
      /^Pod was rejected: Unexpected error while attempting to recover from admission failure: preemption: error finding a set of pods to preempt: no set of running pods found to reclaim resources: \[\(res: cpu, q: \d+\), \]$/,
    ),
  });
  expect(statusOf(ns.get("spared"))).toMatchObject({ ready: true, restartCount: 0 });
});

test(
  "a preempted pod has failed even if it exits with 0",
  differs("a-preempted-pod-has-failed"),
  async ({ ns, node }) => {
    await node.emptied();
    await ns.start("victim", needing(60));
    await ns.create("critical", { ...needing(70), priorityClassName: "system-node-critical" });
    expect((await ns.wait("victim", isFinished)).status).toMatchObject({ phase: "Failed", reason: "Preempting" });
  },
);

test("a NoExecute taint rejects a pod that does not tolerate it, but no static pod", async ({
  ns,
  node,
  onTestFinished,
}) => {
  await node.emptied();
  onTestFinished(async () => {
    await tryKubectl("taint", "node", facts.nodeName, "e2e-");
  });
  await kubectl("taint", "node", facts.nodeName, "e2e=yes:NoExecute", "e2e=other:NoSchedule");
  await ns.start("tolerant", { tolerations: [{ key: "e2e", value: "yes", effect: "NoExecute" }] });
  await ns.create("p");
  expect(await ns.event("p", "TaintToleration")).toMatchObject({
    type: "Warning",
    message: "Predicate TaintToleration failed: node(s) had taints that the pod didn't tolerate",
  });

  const journal = createJournal();
  ns.writeManifest("app.json", ns.manifest("app", { volumes: journal.volumes, containers: [journal.service("main")] }));
  await journal.has("start main");
});

test("a resize that does not fit is Deferred, across a restart of the agent, until there is room", async ({
  ns,
  node,
}) => {
  await node.emptied();
  const [small, large] = [cpuShare(10), cpuShare(60)];
  const [before] = await Promise.all([ns.start("p", needing(10)), ns.start("other", needing(60))]);
  const { cpuWeight } = limitsOf(before);
  await resize(ns, "p", { main: large });
  const deferred = {
    reason: "Deferred",
    message: expect.stringMatching(/^Node didn't have enough resource: cpu, requested: \d+, used: \d+, capacity: \d+$/),
  };
  expect(pendingResize(await ns.wait("p", pendingResize))).toMatchObject(deferred);

  await node.restartKubelet();
  await ns.start("later");
  const waiting = await ns.wait("p", (pod) => isReady(pod) && pendingResize(pod));
  expect(pendingResize(waiting)).toMatchObject(deferred);
  expect([statusOf(waiting)?.allocatedResources, limitsOf(waiting).cpuWeight]).toEqual([small.requests, cpuWeight]);

  await ns.delete("other");
  const isDone = (pod: V1Pod): boolean =>
    !pendingResize(pod) &&
    !conditionOf(pod, "PodResizeInProgress") &&
    statusOf(pod)?.resources?.requests?.["cpu"] !== small.requests.cpu;
  const after = await ns.nudging("p", ns.wait("p", isDone));
  expect(limitsOf(after).cpuWeight).toBeGreaterThan(cpuWeight);
  expect(containerIdOf(after)).toBe(containerIdOf(before));
});

test(
  "a pod waits for the resources of one that is being torn down",
  differs("a-pod-waits-for-the-one-that-it-replaces"),
  async ({ ns, node }) => {
    await node.emptied();
    const journal = createJournal();
    const { volumes } = journal;
    const resources = cpuShare(60);
    await ns.start("old", {
      terminationGracePeriodSeconds: 9999,
      volumes,
      containers: [journal.service("old", { resources }, awaitNote("go"))],
    });
    await journal.has("start old");
    await ns.delete("old");
    await ns.create("new", { volumes, containers: [journal.service("new", { resources })] });
    await Promise.all([journal.has("stopping old"), ns.event("new", "WaitingForResources")]);
    await ns.start("later", { volumes, containers: [journal.container("main", `${note("go")}; ${idle}`)] });
    await journal.has("start new");
    expect(journal.lines()).toEqual(["start old", "stopping old", "go", "stopped old", "start new"]);
  },
);

test(
  "a restarted agent does not put a running pod through admission again",
  differs("a-restart-admits-no-running-pod-again"),
  async ({ ns, node }) => {
    await node.emptied();
    await kubectl("label", "node", facts.nodeName, `${ns.name}=yes`);
    const before = await ns.start("p", { nodeSelector: { [ns.name]: "yes" }, ...needing(60) });
    await kubectl("label", "node", facts.nodeName, `${ns.name}-`);
    await node.restartKubelet();
    await ns.create("later", needing(60));
    expect((await ns.wait("later", isFinished)).status?.reason).toBe("OutOfcpu");
    expect(await ns.sh("p", "echo alive")).toBe("alive");
    expect(containerIdOf(await ns.wait("p"))).toBe(containerIdOf(before));
  },
);

test("kubectl drain evicts a Deployment's pod gracefully and leaves a DaemonSet's", async ({
  ns,
  node,
  onTestFinished,
}) => {
  await node.emptied();
  const journal = createJournal();
  await createWorkload(
    ns,
    "Deployment",
    {},
    { terminationGracePeriodSeconds: 200, volumes: journal.volumes, containers: [journal.service("main")] },
  );
  await createWorkload(ns, "DaemonSet", {});
  await Promise.all([rolledOut(ns, "Deployment"), rolledOut(ns, "DaemonSet"), journal.has("start main")]);

  onTestFinished(async () => {
    await kubectl("uncordon", facts.nodeName);
  });
  await kubectl("drain", facts.nodeName, "--ignore-daemonsets", "--timeout=200s");
  expect(journal.lines()).toEqual(["start main", "stopping main", "stopped main"]);
  const { items } = await core.listPodForAllNamespaces({ fieldSelector: `spec.nodeName=${facts.nodeName}` });
  expect(items.map((pod) => [pod.metadata?.labels?.["app"], isReady(pod)])).toEqual([["DaemonSet", true]]);

  await kubectl("uncordon", facts.nodeName);
  await until("the replacement to start", () => journal.lines().length === 4);
});
