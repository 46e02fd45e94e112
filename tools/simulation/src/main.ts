import { messageOf } from "@kubelet-ts/base";
import { FIXED_SEEDS, readChoices, type Choices } from "./arguments.ts";
import { createReport, describeFailure } from "./report.ts";
import { simulate } from "./simulate.ts";

const PROGRESS_SEEDS = 500;

async function run({ first, count, trace }: Choices): Promise<number> {
  // Expected errors, such as a file that is not there, are many, and their stacks are a tenth of the cost.
  if (count > 1) Error.stackTraceLimit = 0;
  const report = createReport();
  for (let done = 1; done <= count; done++) {
    const seed = first + done - 1;
    const outcome = await simulate(seed, { trace: trace ? console.log : undefined }).catch((cause: unknown) => {
      throw new Error(`seed ${seed} threw outside of any task: replay it with ./dev simulate --seed ${seed} --trace`, {
        cause,
      });
    });
    report.add(outcome);
    if (outcome.violations.length > 0) console.log(describeFailure(outcome));
    if (count === 1) console.log(`seed ${first} has the digest ${outcome.digest}`);
    if (done % PROGRESS_SEEDS === 0) console.log(`${done} seeds run, ${report.failedSeeds().length} failed`);
  }
  console.log(report.format());
  // Each seed has only some of the faults, so a few seeds cannot be expected to have them all.
  const unfired = count >= FIXED_SEEDS ? report.neverFired() : [];
  if (unfired.length > 0) console.log(`These faults never fired: ${unfired.join(", ")}`);
  return report.failedSeeds().length + unfired.length > 0 ? 1 : 0;
}

function main(args: string[]): Promise<number> | number {
  try {
    return run(readChoices(args));
  } catch (error) {
    console.error(`simulate: ${messageOf(error)}`);
    return 2;
  }
}

process.exitCode = await main(process.argv.slice(2));
