import { makeObservedContainer, makeObservedSandbox, makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { planNodeGarbage, type ContainerGcPolicy, type Tenant } from "./node-garbage.ts";

const DEFAULTS = { deadInstancesKept: 1, minDeadAgeMs: 0, maxDeadContainers: Infinity };

/** A pod whose one container was created at these times, newest first. The newest of a running pod runs. */
function tenant(name: string, finished: boolean, createdAtMs: number[]): Tenant {
  const containers = createdAtMs.map((atMs, age) =>
    makeObservedContainer("main", {
      id: `${name}@${atMs}`,
      createdAtMs: atMs,
      state: age === 0 && !finished ? "running" : "exited",
    }),
  );
  return { pod: makePod(name), finished, observed: { containers, sandboxes: [] } };
}

test.each<[string, Partial<ContainerGcPolicy>, boolean, string[]]>([
  ["by default, the last two instances stay", {}, false, ["web@20", "job@5"]],
  ["a young one stays too", { minDeadAgeMs: 90 }, false, ["job@5"]],
  ["above the limit, the oldest goes", { maxDeadContainers: 2 }, false, ["web@20", "job@5", "job@10"]],
  ["a last instance goes last", { maxDeadContainers: 1 }, false, ["web@20", "job@5", "job@10", "web@30"]],
  ["short of disk, a finished pod keeps nothing", {}, true, ["web@20", "job@15", "job@10", "job@5"]],
])("%s", (_, policy, shortOfDisk, gone) => {
  const tenants = [tenant("web", false, [40, 30, 20]), tenant("job", true, [15, 10, 5])];
  const { containers } = planNodeGarbage(tenants, { ...DEFAULTS, ...policy }, shortOfDisk, 100);
  expect(containers.map(({ instance }) => instance.id)).toEqual(gone);
});

test("a finished pod keeps its newest sandbox, and those that hold a container", () => {
  const sandboxes = ["newest", "holding", "empty"].map((id) => makeObservedSandbox({ id, ready: false }));
  const containers = [makeObservedContainer("main", { state: "exited", sandboxId: "holding" })];
  const tenants = [{ pod: makePod("job"), finished: true, observed: { sandboxes, containers } }];
  expect(planNodeGarbage(tenants, DEFAULTS, false, 0).sandboxes.map(({ id }) => id)).toEqual(["empty"]);
});

test("no policy takes what may run, what is too young, or the last instance in a pod that goes on", () => {
  const instance = fc.record({
    name: fc.constantFrom("a", "b"),
    state: fc.constantFrom("created", "running", "exited", "unknown", "removed"),
    createdAtMs: fc.nat(100),
  });
  const tenants = fc.array(
    fc.record({ finished: fc.boolean(), instances: fc.array(instance) }).map(({ finished, instances }) => {
      const containers = instances.map((fields) => makeObservedContainer(fields.name, fields));
      return { pod: makePod("p"), finished, observed: { sandboxes: [], containers } };
    }),
  );
  const policies = fc.record({ deadInstancesKept: fc.nat(2), minDeadAgeMs: fc.nat(50), maxDeadContainers: fc.nat(5) });
  fc.assert(
    fc.property(tenants, policies, fc.boolean(), (all, policy, shortOfDisk) => {
      for (const { pod, instance: gone } of planNodeGarbage(all, policy, shortOfDisk, 100).containers) {
        const { finished, observed } = all.find((one) => one.pod === pod)!;
        expect(["created", "exited"]).toContain(gone.state);
        expect(100 - gone.createdAtMs).toBeGreaterThanOrEqual(policy.minDeadAgeMs);
        expect(finished || observed.containers.find(({ name }) => name === gone.name) !== gone).toBe(true);
      }
    }),
  );
});
