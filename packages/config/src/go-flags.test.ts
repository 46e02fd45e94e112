import { expect, test } from "vitest";
import go from "./fixtures/go-kubelet-1.34.3.json" with { type: "json" };
import { flagsThatGoRefuses } from "./index.ts";
import { SETTINGS } from "./settings.ts";

// The fixture lists only the flags that take a value.
test("a flag is named if, and only if, the Go kubelet's help lacks it", () => {
  const ours = [...SETTINGS.values()].flatMap(({ flag, type }) => (type.name === "bool" ? [] : (flag ?? [])));
  const lacking = ours.filter((flag) => !go.flags.includes(flag)).map((flag) => `--${flag}`);
  expect(lacking).toEqual(expect.arrayContaining(["--ts-config", "--container-runtime"]));
  expect(flagsThatGoRefuses(ours.map((flag) => `--${flag}=1`))).toEqual(lacking);
});

test("so is a switch", () => {
  const switches = ["--runonce", "--early-probes=false", "--logtostderr", "--fail-swap-on"];
  expect(flagsThatGoRefuses(switches)).toEqual(["--early-probes", "--logtostderr"]);
});
