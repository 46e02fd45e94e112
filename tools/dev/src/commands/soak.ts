import { parseArgs } from "node:util";
import { requireHostRoot } from "../cluster/lifecycle.ts";
import { Failure } from "../failure.ts";
import { soakVariable } from "../soak-time.ts";
import { formatTally } from "../vitest.ts";
import { build } from "../workspace.ts";
import { clusterOptions, readClusterChoices, type Command } from "./command.ts";
import { runEndToEnd } from "./e2e.ts";

const MAX_MINUTES = 24 * 60;

export const soakCommand: Command = {
  usage: "[--minutes N] [--name NAME] [--containerd VERSION] [--build SCOPE]",
  summary: "Churn pods, probes, logs and exec for 45 minutes and check that nothing leaks. Then flood the agent.",
  async run(args) {
    const { name, containerd, build: scope } = clusterOptions;
    const options = { name, containerd, build: scope, minutes: { type: "string", default: "45" } } as const;
    const { values } = parseArgs({ args, options });
    const minutes = Number(values.minutes);
    if (!(minutes > 0 && minutes <= MAX_MINUTES)) {
      throw new Failure(`--minutes is "${values.minutes}", but must be a number above 0 and at most ${MAX_MINUTES}`);
    }
    const choices = readClusterChoices(values, "soak");
    requireHostRoot();
    await build(choices.build);
    process.env[soakVariable] = String(minutes);
    const tally = await runEndToEnd(choices, ["slow/soak"], false);
    console.log(formatTally(tally));
    return tally.failed === 0 ? 0 : 1;
  },
};
