import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeCpus } from "../../../packages/resource-managers/src/cpu/checkpoint.ts";
import { cpuPolicy } from "../../../packages/resource-managers/src/cpu/policy.ts";
import * as devices from "../../../packages/resource-managers/src/devices/checkpoint.ts";
import * as claims from "../../../packages/resource-managers/src/dra/checkpoint.ts";
import go from "../../../packages/resource-managers/src/fixtures/go-placement-1.34.3.json" with { type: "json" };
import { banksOf } from "../../../packages/resource-managers/src/memory/banks.ts";
import { decodeMemory } from "../../../packages/resource-managers/src/memory/checkpoint.ts";
import { GIB, makeMachine } from "../../../packages/resource-managers/src/testing/machines.ts";
import { damaged, numRuns } from "./damage.ts";

const policy = cpuPolicy(makeMachine({ coresPerCache: 32 }).cpus, { reserved: [0] });
const nodes = [0, 1, 2, 3].map((id) => ({
  id,
  memoryBytes: GIB,
  hugePages: new Map([["hugepages-2Mi", 0]]),
  distances: [],
}));
const banks = banksOf(nodes, new Map([[0, 100 * 2 ** 20]]));
const allotments = devices.decodeEntries([
  { ContainerName: "main", ResourceName: "a.test/gpu", DeviceIDs: { 0: ["a"] } },
]);
const device = { pool: "p", name: "d", requests: ["r"], cdiDevices: ["a.test/gpu=d"] };

const checkpoints: [name: string, decode: (json: unknown) => unknown, document: object][] = [
  ["CPU", (json) => decodeCpus(policy, json), go.cpu],
  ["memory", (json) => decodeMemory(banks, json), go.memory],
  [
    "device",
    devices.decodeCheckpoint,
    devices.encodeCheckpoint({
      pods: new Map([["uid", allotments]]),
      registered: new Map([["a.test/gpu", ["a", "b"]]]),
      isIncomplete: false,
    }),
  ],
  [
    "claim",
    claims.decodeCheckpoint,
    claims.encodeCheckpoint([
      { uid: "c", name: "c", namespace: "n", pods: new Set(["uid"]), drivers: new Map([["a.test", [device]]]) },
    ]),
  ],
];

test.each(checkpoints)("a damaged %s checkpoint is refused, or says what it said before", (_, decode, document) => {
  const whole = decode(document);
  function wholeIfRefused(text: string) {
    try {
      return decode(JSON.parse(text));
    } catch {
      return whole;
    }
  }
  fc.assert(
    fc.property(damaged([JSON.stringify(document)]), (text) => {
      expect(wholeIfRefused(text)).toEqual(whole);
    }),
    { numRuns },
  );
});
