import type { Pod } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import go from "../fixtures/go-placement-1.34.3.json" with { type: "json" };
import { allOf, type PodShares } from "../ledger.ts";
import { GIB, guaranteed, makeMachine, sized } from "../testing/machines.ts";
import { banksOf, checkTotal } from "./banks.ts";
import { decodeMemory, encodeMemory } from "./checkpoint.ts";
import { afterInits, chooseMemory, memoryHints, type Blocks } from "./policy.ts";

/** Node 0 offers 6 GiB, and each other node 7. */
function setUp(sockets: number) {
  const banks = banksOf(makeMachine({ sockets }).nodes, new Map([[0, GIB]]));
  const shares = new Map<string, PodShares<Blocks>>();
  /** Each block as `GIB@NODES`, or the refusal's message. */
  function admit(pod: Pod, nodes?: number[]): string {
    for (const container of [...(pod.spec.initContainers ?? []), ...pod.spec.containers]) {
      const choice = chooseMemory(banks, shares, {
        pod,
        container,
        adopted: false,
        affinity: nodes && { nodes, preferred: false },
      });
      if (choice.kind === "refused") {
        shares.delete(pod.metadata.uid);
        return choice.verdict.message;
      }
      shares.set(pod.metadata.uid, choice.own);
    }
    return [...shares.get(pod.metadata.uid)!.values()]
      .flat()
      .map(({ bytes, nodes: on }) => `${bytes / GIB}@${on.join("")}`)
      .join(" ");
  }
  let count = 0;
  return {
    banks,
    shares,
    admit,
    take: (gib: number, nodes?: number[]) => admit(guaranteed(`p${count++}`, "100m", `${gib}Gi`), nodes),
  };
}

test("takes the fewest and lowest nodes, and never mixes a node's groups", () => {
  const { take } = setUp(3);
  expect([take(4), take(8), take(3), take(4)]).toEqual([
    "4@0",
    "8@12",
    "3@12",
    expect.stringContaining("no NUMA nodes with enough memory"),
  ]);
});

test("an affinity that is too small is widened", () => {
  expect(setUp(3).take(8, [2])).toBe("8@02");
});

test("huge pages come from the same nodes as the rest", () => {
  const limits = { cpu: "1", memory: "1Gi", "hugepages-2Mi": "1Gi" };
  const pod = (name: string) =>
    makePod(name, { containers: [makeContainer("main", { resources: { limits, requests: limits } })] });
  const { admit } = setUp(2);
  expect([admit(pod("a")), admit(pod("b"))]).toEqual(["1@0 1@0", "1@1 1@1"]);
});

test("an init container's memory is used again, and counts once", () => {
  const pod = makePod("p", {
    initContainers: [sized("init", 1, "6Gi")],
    containers: [sized("a", 1, "4Gi"), sized("b", 1, "1Gi")],
  });
  const { admit, banks, shares } = setUp(2);
  expect(memoryHints(banks, shares, pod).get("memory")?.[0]).toEqual({ nodes: [0], preferred: true });
  expect(admit(pod)).toBe("1@0 4@0 1@0");
});

test("what an init container holds beyond its successors is free once the next container is created", () => {
  const [init, main] = [sized("init", 1, "6Gi"), sized("main", 1, "1Gi")];
  const pod = makePod("p", { initContainers: [init], containers: [main] });
  const { admit, shares, take } = setUp(1);
  const uid = pod.metadata.uid;
  admit(pod);
  expect(afterInits(pod, shares.get(uid)!, init)).toBeUndefined();
  expect(take(5)).toContain("no NUMA nodes with enough memory");

  shares.set(uid, afterInits(pod, shares.get(uid)!, main)!);
  expect(shares.get(uid)!.get("init")).toEqual([{ resource: "memory", bytes: 0, nodes: [0] }]);
  expect(afterInits(pod, shares.get(uid)!, main)).toBeUndefined();
  expect(take(5)).toBe("5@0");
});

test("an affinity for one node of a group is widened to the group", () => {
  const { take } = setUp(3);
  expect([take(8), take(1, [1])]).toEqual(["8@01", "1@01"]);
});

test("reservations must suit the machine and the Node", () => {
  const { nodes } = makeMachine({});
  expect(() => banksOf(nodes, new Map([[1, GIB]]))).toThrow("NUMA node 1, which this machine lacks");
  expect(() => banksOf(nodes, new Map([[0, 8 * GIB]]))).toThrow("more than NUMA node 0 has");
  const check = (bytes: number) => () =>
    checkTotal(new Map([[0, bytes]]), { memory: "8Gi", "hugepages-2Mi": "1Gi" }, { memory: "6Gi" });
  expect(check(GIB)).not.toThrow();
  expect(check(2 * GIB)).toThrow("adds up to 2Gi, and must equal the 1Gi of");
});

test("a checkpoint that the Go kubelet wrote is read, and written back the same", () => {
  const nodes = [0, 1, 2, 3].map((id) => ({
    id,
    memoryBytes: GIB,
    hugePages: new Map([["hugepages-2Mi", 0]]),
    distances: [],
  }));
  const banks = banksOf(nodes, new Map([[0, 100 * 2 ** 20]]));
  expect(encodeMemory(banks, decodeMemory(banks, go.memory))).toEqual(go.memory);
});

test("a checkpoint from other memory is refused", () => {
  expect(() => decodeMemory(setUp(2).banks, encodeMemory(setUp(1).banks, new Map()))).toThrow("has changed");
});

test("on eight nodes, whatever comes and goes, groups never overlap, none is overfull, and every byte is accounted for", () => {
  const step = fc.record({
    pod: fc.nat(9),
    gib: fc.integer({ min: 1, max: 20 }),
    init: fc.integer({ min: 1, max: 9 }),
    nodes: fc.option(fc.subarray([0, 3, 7]), { nil: undefined }),
  });
  fc.assert(
    fc.property(fc.array(step, { minLength: 5, maxLength: 15 }), (steps) => {
      const { banks, shares, admit } = setUp(8);
      for (const { pod, gib, init, nodes } of steps) {
        if (shares.delete(`uid-p${pod}`)) continue;
        admit(
          makePod(`p${pod}`, {
            initContainers: [sized("init", 1, `${init}Gi`)],
            containers: [sized("main", 1, `${gib}Gi`)],
          }),
          nodes,
        );
      }
      const blocks = allOf(shares).flat();
      const groups = [...new Set(blocks.map(({ nodes }) => nodes.join("")))].join("");
      expect(new Set(groups).size).toBe(groups.length);
      const document = JSON.parse(JSON.stringify(encodeMemory(banks, shares)));
      const tables = Object.values<{ memoryMap: { memory: { reserved: number } } }>(document.machineState);
      // A node's count stops at what it has, so an overfull group would leave bytes out.
      expect(tables.reduce((sum, { memoryMap }) => sum + memoryMap.memory.reserved, 0)).toBe(
        blocks.reduce((sum, { bytes }) => sum + bytes, 0),
      );
      expect(decodeMemory(banks, document)).toEqual(shares);
    }),
    { numRuns: 40 },
  );
});
