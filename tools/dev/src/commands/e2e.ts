import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { requireHostRoot, withCluster } from "../cluster/lifecycle.ts";
import { inside } from "../cluster/namespaces.ts";
import { Failure } from "../failure.ts";
import { forwardToGuest, programsFor } from "../guest/forward.ts";
import { isGuest } from "../guest/image.ts";
import { prepareGuestTrials, prepareTrials } from "../packaging/trials.ts";
import { repositoryRoot } from "../paths.ts";
import { note } from "../progress.ts";
import { ensureEarlierContainerd, ensurePrometheus, type ClusterPrograms } from "../toolchain/cluster-programs.ts";
import { addTallies, emptyTally, formatTally, runVitest, type Tally } from "../vitest.ts";
import { build, installDependencies } from "../workspace.ts";
import { clusterOptions, readClusterChoices, type ClusterChoices, type Command } from "./command.ts";

const suiteFolder = join(repositoryRoot, "tools/e2e");

/** In the order in which they run. Each is a folder of the suite. */
const phases = ["contracts", "scenarios", "disruptions", "slow", "guest"];

/**
 * What runs in a guest when no path is named: emulation is slow, so only what cgroup v2 or systemd could change. The
 * halves of `guest/reboot/` need a reboot between them.
 */
const guestSuite =
  /^(scenarios\/(lifecycle|node|stats|cgroups|resources|resize)\.|contracts\/cgroups\.|guest\/(?!reboot\/))/;

export interface PhaseRun {
  readonly phase: string;
  readonly args: readonly string[];
}

/**
 * Filters that all match files select those files. Otherwise they are patterns for the names of tests, and only those
 * that have a folder still select files.
 */
export function selectRuns(files: readonly string[], filters: readonly string[], inGuest = false): PhaseRun[] {
  const parts = filters.map((filter) => filter.replace(/^.*\bsrc\//, ""));
  const isPath = (part: string): boolean => files.some((file) => file.includes(part));
  const paths = parts.every(isPath) ? parts : parts.filter((part) => part.includes("/") && isPath(part));
  const patterns = parts.filter((part) => !paths.includes(part));
  // The slow suites do not fit in CI's time, so they run only when a path asks for them.
  const isUsual = (file: string): boolean => (inGuest ? guestSuite.test(file) : !file.startsWith("slow/"));
  const chosen = files
    .filter((file) => (paths.length > 0 ? paths.some((part) => file.includes(part)) : isUsual(file)))
    .filter((file) => inGuest || !file.startsWith("guest/"));
  const byName = patterns.length === 0 ? [] : [`--testNamePattern=${patterns.join("|")}`];
  return phases.flatMap((phase) => {
    const own = chosen.filter((file) => file.startsWith(`${phase}/`));
    return own.length > 0 ? { phase, args: [...own, ...byName] } : [];
  });
}

/** Chooses the files to run, and installs the programs that they need. */
async function prepare(
  choices: ClusterChoices,
  filters: readonly string[],
): Promise<{ programs: ClusterPrograms; runs: PhaseRun[] }> {
  const programs = await programsFor(choices);
  const files = readdirSync(join(suiteFolder, "src"), { recursive: true, encoding: "utf8" });
  const runs = selectRuns(
    files.filter((file) => file.endsWith(".e2e.ts")),
    filters,
    choices.vm || isGuest(),
  );
  if (runs.some(({ args }) => args.some((file) => file.includes("prometheus")))) await ensurePrometheus();
  // A test's name alone selects every usual file, and most such runs need none of this.
  const chosen = runs.flatMap(({ phase, args }) =>
    phase !== "slow" && args.some((arg) => arg.startsWith("--")) ? [] : args,
  );
  if (!isGuest()) await (choices.vm ? prepareGuestTrials(chosen) : prepareTrials(chosen));
  if (chosen.some((file) => file.includes("faults/containerd"))) await ensureEarlierContainerd();
  return { programs, runs };
}

export async function runEndToEnd(choices: ClusterChoices, filters: readonly string[], keep: boolean): Promise<Tally> {
  const { name, kubelet, cgroupDriver } = choices;
  const { programs, runs } = await prepare(choices, filters);
  return withCluster({ name, kubelet, cgroupDriver, programs, keep }, async (cluster) => {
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
    if (choices.vm) {
      const { programs } = await prepare(choices, positionals);
      return forwardToGuest(["e2e", "--keep", "--", ...positionals], choices, programs, values.keep ?? false);
    }
    const tally = await runEndToEnd(choices, positionals, values.keep ?? false);
    if (values.keep && !isGuest())
      note(`The next run reuses this cluster; ./dev down --name ${choices.name} removes it.`);
    if (tally.passed + tally.failed === 0) throw new Failure(`no test ran for "${positionals.join(" ")}"`);
    console.log(formatTally(tally));
    return tally.failed === 0 ? 0 : 1;
  },
};
