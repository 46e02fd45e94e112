import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { requireHostRoot, withCluster } from "../cluster/lifecycle.ts";
import { inside } from "../cluster/namespaces.ts";
import { Failure } from "../failure.ts";
import { repositoryRoot } from "../paths.ts";
import { note } from "../progress.ts";
import { ensureClusterPrograms, ensurePrometheus } from "../toolchain/cluster-programs.ts";
import { addTallies, emptyTally, formatTally, runVitest, type Tally } from "../vitest.ts";
import { build, installDependencies } from "../workspace.ts";
import { clusterOptions, readClusterChoices, type ClusterChoices, type Command } from "./command.ts";

const suiteFolder = join(repositoryRoot, "tools/e2e");

/** In the order in which they run. Each is a folder of the suite. */
const phases = ["contracts", "scenarios", "disruptions", "slow"];

export interface PhaseRun {
  readonly phase: string;
  readonly args: readonly string[];
}

/** Filters that all match files select those files. Otherwise they are patterns for the names of tests. */
export function selectRuns(files: readonly string[], filters: readonly string[]): PhaseRun[] {
  const parts = filters.map((filter) => filter.replace(/^.*\bsrc\//, ""));
  const byFile = parts.length > 0 && parts.every((part) => files.some((file) => file.includes(part)));
  // The slow suites do not fit in CI's time, so they run only when a path asks for them.
  const chosen = files.filter((file) =>
    byFile ? parts.some((part) => file.includes(part)) : !file.startsWith("slow/"),
  );
  const byName = byFile || filters.length === 0 ? [] : [`--testNamePattern=${filters.join("|")}`];
  return phases.flatMap((phase) => {
    const own = chosen.filter((file) => file.startsWith(`${phase}/`));
    return own.length > 0 ? { phase, args: [...own, ...byName] } : [];
  });
}

export async function runEndToEnd(choices: ClusterChoices, filters: readonly string[], keep: boolean): Promise<Tally> {
  const { name, kubelet } = choices;
  const programs = await ensureClusterPrograms(choices.containerd);
  const files = readdirSync(join(suiteFolder, "src"), { recursive: true, encoding: "utf8" });
  const runs = selectRuns(
    files.filter((file) => file.endsWith(".e2e.ts")),
    filters,
  );
  if (runs.some(({ args }) => args.some((file) => file.includes("prometheus")))) await ensurePrometheus();
  return withCluster({ name, kubelet, programs, keep }, async (cluster) => {
    let tally = emptyTally;
    for (const { phase, args } of runs) {
      const options = ["--config=vitest.e2e.config.ts", `--mode=${phase}`, "--reporter=verbose", "--hideSkippedTests"];
      tally = addTallies(tally, await runVitest([...args, ...options], (argv) => inside(cluster, argv, suiteFolder)));
    }
    return tally;
  });
}

export const e2eCommand: Command = {
  usage: "[options] [--keep] [FILTER...]",
  summary:
    "Run the end-to-end suite in a cluster named \"e2e\". A filter is part of a file's path or of a test's name.",
  async run(args) {
    const options = { ...clusterOptions, keep: { type: "boolean" } } as const;
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    const choices = readClusterChoices(values, "e2e");
    requireHostRoot();
    if (choices.kubelet === "ts") await build(choices.build);
    else if (choices.build === "all") await installDependencies();
    const tally = await runEndToEnd(choices, positionals, values.keep ?? false);
    if (values.keep) note(`The next run reuses this cluster; ./dev down --name ${choices.name} removes it.`);
    if (tally.passed + tally.failed === 0) throw new Failure(`no test ran for "${positionals.join(" ")}"`);
    console.log(formatTally(tally));
    return tally.failed === 0 ? 0 : 1;
  },
};
