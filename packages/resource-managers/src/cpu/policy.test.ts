import type { Pod } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import go from "../fixtures/go-placement-1.34.3.json" with { type: "json" };
import { allOf } from "../ledger.ts";
import { guaranteed, makeMachine, sized, type Shape } from "../testing/machines.ts";
import type { Cpu } from "../topology/machine.ts";
import { decodeCpus, encodeCpus } from "./checkpoint.ts";
import { chooseCpus, cpuHints, cpuPolicy, exclusiveCount, listOf, sharedPool, type CpuSettings } from "./policy.ts";

function setUp(shape: Shape, settings: Partial<CpuSettings> = {}) {
  const policy = cpuPolicy(makeMachine(shape).cpus, { reserved: [0], ...settings });
  const shares = new Map<string, Map<string, readonly Cpu[]>>();
  /** Each container's CPUs, or the refusal's message. */
  function admit(pod: Pod, nodes?: number[]): string {
    const own = new Map<string, readonly Cpu[]>();
    shares.set(pod.metadata.uid, own);
    for (const container of [...(pod.spec.initContainers ?? []), ...pod.spec.containers]) {
      const choice = chooseCpus(policy, shares, {
        pod,
        container,
        adopted: false,
        affinity: nodes && { nodes, preferred: true },
      });
      if (choice.kind === "refused") {
        shares.delete(pod.metadata.uid);
        return choice.verdict.message;
      }
      own.set(container.name, choice.cpus);
    }
    return [...own.values()].map(listOf).join(" ");
  }
  let count = 0;
  return {
    policy,
    shares,
    admit,
    take: (cpus: number, nodes?: number[]) => admit(guaranteed(`p${count++}`, cpus), nodes),
  };
}

test("only whole CPUs of a Guaranteed pod that is sized by container are exclusive", () => {
  const limits = { cpu: "2", memory: "1Gi" };
  const pods = [
    guaranteed("p", "2000m"),
    guaranteed("p", "1500m"),
    makePod("p", { containers: [sized("main", 2), makeContainer("unsized")] }),
    makePod("p", { containers: [sized("main", 2)], resources: { limits, requests: limits } }),
  ];
  expect(pods.map((pod) => exclusiveCount(pod, pod.spec.containers[0]!))).toEqual([2, 0, 0, 0]);
});

test("a counted reservation takes whole low cores, and an impossible one is refused", () => {
  expect(listOf(setUp({}, { reserved: 3 }).policy.reserved)).toBe("0-1,4");
  for (const reserved of [0, 9, [8]])
    expect(() => setUp({}, { reserved })).toThrow("must reserve at least one of the CPUs 0-7");
});

test("takes whole sockets, then whole cores, then the spare threads of cores in use", () => {
  const { take } = setUp({ sockets: 2 });
  expect([take(1), take(3), take(9), take(3)]).toEqual([
    "8",
    "1-2,9",
    "4-7,10,12-15",
    expect.stringContaining("not enough cpus available to satisfy request: requested=3, available=2"),
  ]);
});

test("an affinity is used up before other nodes are", () => {
  const { take } = setUp({ sockets: 2 });
  expect([take(2, [1]), take(8, [1])]).toEqual(["4,12", "1,5-7,9,13-15"]);
});

test("containers use an init container's CPUs again, but not a sidecar's", () => {
  const pod = makePod("p", {
    initContainers: [sized("init", 6), sized("side", 2, "1Gi", { restartPolicy: "Always" }), sized("later", 4)],
    containers: [sized("main", 4)],
  });
  expect(setUp({}).admit(pod)).toBe("1-3,5-7 1,5 2-3,6-7 2-3,6-7");
});

test("hints cover the nodes that have room, and stay with what an init container holds", () => {
  const { policy, shares, admit } = setUp({ sockets: 2 });
  const nodesFor = (pod: Pod) =>
    cpuHints(policy, shares, pod, pod.spec.containers[0])?.map(({ nodes, preferred }) => [nodes, preferred]);
  expect(nodesFor(guaranteed("p", 8))).toEqual([
    [[1], true],
    [[0, 1], false],
  ]);
  const initContainers = [sized("init", 1)];
  admit(makePod("p", { initContainers, containers: [] }), [0]);
  expect(nodesFor(makePod("p", { initContainers, containers: [sized("main", 2)] }))).toEqual([
    [[0], true],
    [[0, 1], false],
  ]);
});

test("full-pcpus-only refuses part of a core, and the sibling of a reserved CPU", () => {
  const { take } = setUp({}, { fullCoresOnly: true });
  expect([take(3), take(6), take(2)]).toEqual([
    "SMT Alignment Error: requested 3 cpus not multiple cpus per core = 2",
    "1-3,5-7",
    "SMT Alignment Error: not enough free physical CPUs: available physical CPUs = 0, requested CPUs = 2, CPUs per core = 2",
  ]);
});

test("a request can be spread evenly over nodes, or kept within a cache", () => {
  expect(setUp({ sockets: 2, threadsPerCore: 1, coresPerCache: 8 }, { spreadAcrossNodes: true }).take(11)).toBe(
    "1-5,8-13",
  );
  expect(setUp({ cachesPerNode: 2, threadsPerCore: 1 }).take(4)).toBe("1-4");
  expect(setUp({ cachesPerNode: 2, threadsPerCore: 1 }, { alignCaches: true }).take(4)).toBe("4-7");
});

test("a checkpoint that the Go kubelet wrote is read, and written back the same", () => {
  const { policy } = setUp({ coresPerCache: 32 });
  expect(encodeCpus(policy, decodeCpus(policy, go.cpu))).toEqual(go.cpu);
});

test("a checkpoint that no longer suits the machine or the settings says why", () => {
  const { policy, shares, take } = setUp({});
  take(1);
  const document = encodeCpus(policy, shares);
  const under = (shape: Shape, settings?: Partial<CpuSettings>) => () =>
    decodeCpus(setUp(shape, settings).policy, document);
  expect(under({}, { reserved: [0, 4] })).toThrow("reserved or offline");
  expect(under({ coresPerCache: 5 })).toThrow("its shared pool is 0-3,5-7, and should now be 0-3,5-9");
  expect(() => decodeCpus(policy, { ...document, defaultCpuSet: "0" })).toThrow("checksum");
  expect(() => decodeCpus(policy, null)).toThrow("policy");
  shares.set("twin", shares.get("uid-p0")!);
  expect(() => decodeCpus(policy, encodeCpus(policy, shares))).toThrow("two pods");
});

test("on large machines, whatever comes and goes, no CPU is given twice and none is lost", () => {
  const shapes = fc.record({
    sockets: fc.integer({ min: 1, max: 4 }),
    nodesPerSocket: fc.integer({ min: 1, max: 2 }),
    cachesPerNode: fc.integer({ min: 1, max: 3 }),
    coresPerCache: fc.integer({ min: 4, max: 8 }),
    threadsPerCore: fc.constantFrom(1, 2, 4),
  });
  const settings = fc.record({
    reserved: fc.integer({ min: 1, max: 3 }),
    fullCoresOnly: fc.boolean(),
    spreadAcrossNodes: fc.boolean(),
    alignCaches: fc.boolean(),
  });
  const step = fc.record({
    pod: fc.nat(7),
    cpus: fc.integer({ min: 1, max: 70 }),
    nodes: fc.option(fc.subarray([0, 1, 2, 5]), { nil: undefined }),
  });
  fc.assert(
    fc.property(shapes, settings, fc.array(step, { minLength: 8, maxLength: 20 }), (shape, chosen, steps) => {
      const { policy, shares, admit } = setUp(shape, chosen);
      for (const { pod, cpus, nodes } of steps) {
        if (shares.delete(`uid-p${pod}`)) continue;
        const free = sharedPool(policy, shares).length - chosen.reserved;
        admit(guaranteed(`p${pod}`, cpus), nodes);
        const given = shares.get(`uid-p${pod}`)?.get("main");
        if (given || !chosen.fullCoresOnly) expect(given?.length).toBe(cpus <= free ? cpus : undefined);
        const everywhere = [...allOf(shares).flat(), ...sharedPool(policy, shares)];
        expect([everywhere.length, listOf(everywhere)]).toEqual([policy.machine.length, listOf(policy.machine)]);
      }
      const reread = decodeCpus(policy, JSON.parse(JSON.stringify(encodeCpus(policy, shares))));
      expect(allOf(reread).map(listOf)).toEqual(allOf(shares).map(listOf));
    }),
    { numRuns: 60 },
  );
});
