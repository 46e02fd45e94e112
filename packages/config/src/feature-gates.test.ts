import { expect, test } from "vitest";
import { checkGates, resolveGates } from "./feature-gates.ts";
import { GATES } from "./gate-table.ts";

const NOTHING = { problems: [], warnings: [] };

test("a gate's own entry comes before that of its stage, and that before its default", () => {
  expect(resolveGates({ AllBeta: false, KubeletPSI: true })).toMatchObject({
    KubeletPSI: true,
    ContainerCheckpoint: false,
    ExecProbeTimeout: true,
    MemoryQoS: false,
  });
});

test("asking for what happens anyway says nothing, whatever the default", () => {
  expect(checkGates({})).toEqual(NOTHING);
  expect(checkGates({ EventedPLEG: true, PodLevelResources: true, SELinuxMountReadWriteOncePod: false })).toEqual(
    NOTHING,
  );
});

test("asking for a feature that is missing gets a warning, even if that is its default", () => {
  expect(checkGates({ SELinuxMountReadWriteOncePod: true }).warnings).toEqual([
    expect.stringMatching(
      /^feature gate SELinuxMountReadWriteOncePod=true has no effect, because the runtime relabels/,
    ),
  ]);
});

test("a refusal names the entry that switched the gate", () => {
  expect(checkGates({ AllAlpha: true }).problems).toContain(
    "feature gate EnvFiles=true (by AllAlpha) is refused, because a container with a fileKeyRef would not start",
  );
});

test("each gate that is not honoured has one value that passes in silence, and one that is reported", () => {
  for (const [name, { support }] of GATES) {
    if (support.kind === "honoured") continue;
    const reports = [true, false].flatMap((on) => Object.values(checkGates({ [name]: on })).flat());
    expect(reports).toEqual([expect.stringContaining(`feature gate ${name}=`)]);
  }
});
