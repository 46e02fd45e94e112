import type { V1Pod } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  conditionOf,
  container,
  core,
  differs,
  hasRestarted,
  idle,
  isFinished,
  isReady,
  runtimeIds,
  statusOf,
  strategicMerge,
  test,
  type TestNamespace,
} from "../harness/index.ts";
import { containerIdOf, createJournal, killTask, note } from "../harness/inspect.ts";

function patchSpec(ns: TestNamespace, spec: object): Promise<V1Pod> {
  return core.patchNamespacedPod({ namespace: ns.name, name: "p", body: { spec } }, strategicMerge);
}

async function killSandbox(ns: TestNamespace, pod: V1Pod): Promise<void> {
  const statuses = JSON.stringify(pod.status);
  const sandboxes = (await runtimeIds(ns, "p")).filter((id) => !statuses.includes(id));
  expect(sandboxes).toHaveLength(1);
  await Promise.all(sandboxes.map(killTask));
}

test("a second deletion shortens the grace period", differs("a-shorter-grace-period-takes-effect"), async ({ ns }) => {
  const journal = createJournal();
  await ns.start("p", {
    terminationGracePeriodSeconds: 9999,
    volumes: journal.volumes,
    containers: [journal.service("main", {}, "sleep 9999")],
  });
  await journal.has("start main");
  await ns.delete("p");
  await journal.has("stopping main");
  await ns.delete("p", 1);
  await ns.gone("p");
  expect(statusOf(ns.history("p").at(-1))?.state?.terminated?.exitCode).toBe(137);
});

test("activeDeadlineSeconds fails a pod whatever its restart policy and exit code, also when set later", async ({
  ns,
}) => {
  await ns.start("p");
  await patchSpec(ns, { activeDeadlineSeconds: 5 });
  const pod = await ns.nudging(
    "p",
    ns.wait("p", (version) => isFinished(version) && statusOf(version)?.state?.terminated),
  );
  const verdict = {
    reason: "DeadlineExceeded",
    message: "Pod was active on the node longer than the specified deadline",
  };
  expect(pod.status).toMatchObject({ phase: "Failed", ...verdict });
  expect(statusOf(pod)?.restartCount).toBe(0);
  expect(conditionOf(pod, "Ready")).toMatchObject({ status: "False", reason: "PodFailed" });
  expect(await ns.event("p", "DeadlineExceeded")).toMatchObject({ type: "Normal", ...verdict });
});

test("a changed image restarts only its container, and observedGeneration follows", async ({ ns }) => {
  const before = await ns.start("p", { containers: [container(), container(idle, { name: "other" })] });
  expect(before.status?.observedGeneration).toBe(1);
  await patchSpec(ns, { containers: [{ name: "main", image: "busybox:2" }] });
  const after = await ns.wait("p", (pod) => hasRestarted()(pod) && isReady(pod));
  expect(await ns.sh("p", "cat /etc/tag")).toBe("2");
  expect(statusOf(after)).toMatchObject({ restartCount: 1, image: "docker.io/library/busybox:2" });
  expect(statusOf(after)?.lastState?.terminated?.containerID).toBe(statusOf(before)?.containerID);
  expect([containerIdOf(after, "other"), after.status?.podIP]).toEqual([
    containerIdOf(before, "other"),
    before.status?.podIP,
  ]);
  expect([after.status?.observedGeneration, conditionOf(after, "Ready")?.observedGeneration]).toEqual([2, 2]);
  await ns.event("p", "Killing", /^Container main definition changed, will be restarted$/);
});

test("a changed image restarts a running container under restartPolicy Never too", async ({ ns }) => {
  await ns.start("p", { restartPolicy: "Never" });
  await patchSpec(ns, { containers: [{ name: "main", image: "busybox:2" }] });
  await ns.wait("p", (pod) => hasRestarted()(pod) && isReady(pod));
  expect(await ns.sh("p", "cat /etc/tag")).toBe("2");
});

test("a lost sandbox is made again under restartPolicy Always, and its init containers run again", async ({ ns }) => {
  const journal = createJournal();
  const before = await ns.start("p", {
    volumes: journal.volumes,
    initContainers: [journal.container("init", note("init"))],
  });
  await killSandbox(ns, before);
  const after = await ns.wait("p", (pod) => hasRestarted()(pod) && isReady(pod));
  expect(journal.lines()).toEqual(["init", "init"]);
  expect([statusOf(after)?.restartCount, statusOf(after, "init")?.restartCount]).toEqual([1, 1]);
  expect(await ns.sh("p", "ip -o -4 address show eth0")).toContain(` ${after.status?.podIP}/`);
  expect(await ns.event("p", "SandboxChanged")).toMatchObject({
    type: "Normal",
    message: "Pod sandbox changed, it will be killed and re-created.",
  });
});

test("a lost sandbox under restartPolicy OnFailure brings back only what had not succeeded", async ({ ns }) => {
  await ns.create("p", { restartPolicy: "OnFailure", containers: [container(), container("true", { name: "done" })] });
  const before = await ns.wait("p", (pod) => statusOf(pod)?.ready && statusOf(pod, "done")?.state?.terminated);
  await killSandbox(ns, before);
  const after = await ns.wait("p", (pod) => hasRestarted()(pod) && statusOf(pod)?.ready);
  expect(after.status?.phase).toBe("Running");
  expect(statusOf(after, "done")).toMatchObject({ restartCount: 0, state: { terminated: { exitCode: 0 } } });
});

test("a lost sandbox ends a pod under restartPolicy Never", async ({ ns }) => {
  const containers = [container("", { command: ["sleep", "9999"] })];
  await killSandbox(ns, await ns.start("p", { restartPolicy: "Never", terminationGracePeriodSeconds: 1, containers }));
  const pod = await ns.wait("p", isFinished);
  expect(pod.status?.phase).toBe("Failed");
  expect(statusOf(pod)).toMatchObject({ restartCount: 0, state: { terminated: { exitCode: 137 } } });
  expect(conditionOf(pod, "PodReadyToStartContainers")?.status).toBe("False");
});
