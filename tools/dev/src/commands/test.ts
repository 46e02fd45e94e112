import { parseArgs } from "node:util";
import { checkApiReports } from "../checks/api-reports.ts";
import { checkImportDirection } from "../checks/import-direction.ts";
import { checkPacked } from "../checks/packed.ts";
import { Failure } from "../failure.ts";
import { preparePacked } from "../packaging/trials.ts";
import { repositoryRoot } from "../paths.ts";
import { isRoot, run } from "../processes.ts";
import { note, step } from "../progress.ts";
import { addTallies, emptyTally, formatTally, runVitest, type Tally } from "../vitest.ts";
import { build } from "../workspace.ts";
import { clusterOptions, readClusterChoices, type ClusterChoices, type Command } from "./command.ts";
import { runEndToEnd } from "./e2e.ts";

const oneFailure: Tally = { ...emptyTally, failed: 1 };

/** A stage that breaks off counts as one failure, and the later stages still run. */
async function stage(work: () => Promise<Tally | void>): Promise<Tally> {
  try {
    return (await work()) ?? emptyTally;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    note(error.message);
    return oneFailure;
  }
}

async function script(label: string, name: string): Promise<void> {
  await step(label, () => run(["pnpm", name], { cwd: repositoryRoot }));
}

/** A developer may do without the end-to-end suite, but CI must never pass without it. */
export function leaveOutEndToEnd(env: NodeJS.ProcessEnv): Tally {
  note("Left out: the end-to-end suite (contracts on real containerd, and every scenario), which needs root.");
  if (env["CI"] !== "true") return emptyTally;
  note("CI=true, so that is a failure.");
  return oneFailure;
}

async function runStages(choices: ClusterChoices): Promise<Tally> {
  let tally = await stage(() => build("all"));
  if (tally.failed > 0) return tally;
  const stages: (() => Promise<Tally | void>)[] = [
    () => script("Checking the format", "format:check"),
    () => script("Linting", "lint"),
    () => script("Checking the types", "typecheck"),
    () => step("Checking the direction of imports", async () => checkImportDirection(repositoryRoot)),
    () => step("Checking the API reports", checkApiReports),
    () => preparePacked().then((project) => step("Checking them", () => checkPacked(project))),
    () => runVitest(["--reporter=dot", "--maxWorkers=100%"]),
    async () => (isRoot() ? runEndToEnd(choices, [], false) : leaveOutEndToEnd(process.env)),
  ];
  for (const work of stages) tally = addTallies(tally, await stage(work));
  return tally;
}

export const testCommand: Command = {
  usage: "[--name NAME] [--containerd VERSION]",
  summary:
    "Build, check the format, lint, types, imports and packed packages, and run the unit tests and (as root) the end-to-end suite.",
  async run(args) {
    const { name, containerd } = clusterOptions;
    const tally = await runStages(
      readClusterChoices(parseArgs({ args, options: { name, containerd } }).values, "test"),
    );
    console.log(formatTally(tally));
    return tally.failed === 0 ? 0 : 1;
  },
};
