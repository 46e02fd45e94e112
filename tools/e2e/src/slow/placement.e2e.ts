import { existsSync, rmSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import {
  conditionOf,
  container,
  differs,
  isFinished,
  needsBothKubelets,
  statusOf,
  test,
  uidOf,
  until,
  type TestNamespace,
} from "../harness/index.ts";
import { limitsOf, MIB, resize } from "../harness/inspect.ts";
import {
  changingPolicies,
  CHECKPOINTS,
  checkpointOf,
  onlineCpus,
  placed,
  placesOf,
  STATIC_POLICIES,
  untilOnCpus,
} from "../harness/placement.ts";

const config = STATIC_POLICIES;
const allButReserved = (): string => String(onlineCpus().length - 1);

/** Without the memory of init containers that have ended: the Go kubelet drops their entries, and ours empties them. */
function checkpoints(): unknown[] {
  const pods = Object.values(checkpointOf("memory").entries ?? {}) as Record<string, { size: number }[]>[];
  const held = pods
    .flatMap(Object.entries<{ size: number }[]>)
    .filter(([, blocks]) => blocks.some(({ size }) => size > 0));
  return [checkpointOf("cpu"), Object.fromEntries(held)];
}

async function expectNoCpuLeft(ns: TestNamespace, name: string): Promise<void> {
  await ns.create(name, { containers: [placed("1")] });
  expect((await ns.wait(name, isFinished)).status?.message).toContain("requested=1, available=0");
}

test.for([
  ["go", "ours"],
  ["ours", "go"],
] as const)(
  "pinned pods that %s started keep their places under %s",
  needsBothKubelets(),
  ([first, second], { ns, node }) =>
    changingPolicies(node, async () => {
      await node.swapKubelet(first, { config });
      const init = container("true", { name: "init", resources: { limits: { cpu: "1", memory: "96Mi" } } });
      const before = await ns.start("own", { initContainers: [init], containers: [placed(allButReserved())] });
      const written = checkpoints();

      await node.swapKubelet(second, { config });
      await expectNoCpuLeft(ns, "late");
      await ns.start("shared", { containers: [placed()] });
      await untilOnCpus(ns, "shared", [0]);
      expect(checkpoints()).toEqual(written);
      expect(Object.values(CHECKPOINTS).filter((path) => node.kubelet.log().includes(`${path}.set-aside`))).toEqual([]);
      expect(statusOf(await ns.wait("own"))?.containerID).toBe(statusOf(before)?.containerID);
      expect(await placesOf(ns, "own")).toHaveLength(1);

      await ns.delete("own");
      await untilOnCpus(ns, "shared", onlineCpus());
    }),
);

test("a pod with exclusive CPUs can have more memory unless that is pinned too, and still has no quota", ({
  ns,
  node,
}) =>
  changingPolicies(node, async () => {
    const more = (memory: string): Promise<void> =>
      resize(ns, "own", { main: { requests: { memory }, limits: { memory } } });
    await node.restartKubelet({ config: { ...config, memoryManagerPolicy: "None" } });
    const pod = await ns.start("own", { containers: [placed("1")] });
    await more("96Mi");
    await until("the new limit", () => limitsOf(pod, "main").memoryBytes === 96 * MIB);
    expect([limitsOf(pod).cpuQuotaMicros, limitsOf(pod, "main").cpuQuotaMicros]).toEqual([Infinity, Infinity]);
    expect(await placesOf(ns, "own")).toHaveLength(1);

    await node.kubelet.stop();
    rmSync(CHECKPOINTS.memory);
    await node.restartKubelet({ config });
    await more("128Mi");
    expect(
      conditionOf(await ns.wait("own", (each) => conditionOf(each, "PodResizePending")), "PodResizePending"),
    ).toMatchObject({
      reason: "Infeasible",
      message: 'Resize is infeasible for Guaranteed Pods alongside Memory Manager policy "Static"',
    });
  }));

test(
  "torn checkpoints are set aside, and rebuilt from the runtime",
  differs("a-bad-checkpoint-is-set-aside"),
  ({ ns, node }) =>
    changingPolicies(node, async () => {
      await node.restartKubelet({ config });
      const pod = await ns.start("own", { containers: [placed(allButReserved())] });
      const written = checkpoints();
      expect(checkpointOf("memory").entries).toHaveProperty(uidOf(pod));

      await node.kubelet.stop();
      for (const path of Object.values(CHECKPOINTS)) writeFileSync(path, '{"policyName":"sta');
      await node.restartKubelet({ config });
      await expectNoCpuLeft(ns, "late");
      expect(checkpoints()).toEqual(written);
      expect(Object.values(CHECKPOINTS).map((path) => existsSync(`${path}.set-aside`))).toEqual([true, true]);
      expect(await placesOf(ns, "own")).toHaveLength(1);
    }),
);

test(
  "after a change back to the default policies, the Go kubelet starts on our checkpoints",
  needsBothKubelets(),
  ({ ns, node }) =>
    changingPolicies(node, async () => {
      await node.restartKubelet({ config });
      await ns.start("first");
      await node.restartKubelet();
      await until("the default checkpoints", () => checkpointOf("memory").policyName === "None");
      await node.swapKubelet("go");
      expect((await ns.start("second")).status?.phase).toBe("Running");
    }),
);
