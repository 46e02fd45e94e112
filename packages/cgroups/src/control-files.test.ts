import fc from "fast-check";
import { expect, test } from "vitest";
import { CONTROL_FILES } from "./control-files.ts";
import { loosest } from "./limits.ts";

const maybe = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: null });
const limits = fc.record({
  cpuShares: fc.bigInt(2n, 262_144n),
  cpuQuota: maybe(fc.record({ quotaMicros: fc.bigInt(1000n, 10n ** 8n), periodMicros: fc.bigInt(1000n, 10n ** 6n) })),
  memoryBytes: maybe(fc.bigInt(1n, 2n ** 60n)),
  protectedBytes: fc.bigInt(0n, 2n ** 60n),
});

test.each([1, 2] as const)("v%i limits that are read back write the same files again", async (version) => {
  const { encode, decode } = CONTROL_FILES[version];
  await fc.assert(
    fc.asyncProperty(limits, async (original) => {
      const files = new Map(encode(original));
      expect(new Map(encode(await decode(async (file) => `${files.get(file) ?? 100_000}\n`)))).toEqual(files);
    }),
  );
});

test("the largest value that v1 shows means no limit", async () => {
  expect((await CONTROL_FILES[1].decode(async () => "9223372036854771712\n")).memoryBytes).toBeNull();
});

test("the first step of a resize is as loose as both the old limits and the new", () => {
  type Limits = Parameters<typeof loosest>[0];
  const room = ({ cpuShares, cpuQuota, memoryBytes }: Limits) => [
    Number(cpuShares),
    cpuQuota ? Number(cpuQuota.quotaMicros) / Number(cpuQuota.periodMicros) : Infinity,
    Number(memoryBytes ?? Infinity),
  ];
  fc.assert(
    fc.property(limits, limits, (before, after) => {
      expect(room(loosest(before, after))).toEqual(
        room(before).map((amount, index) => Math.max(amount, room(after)[index]!)),
      );
    }),
  );
});
