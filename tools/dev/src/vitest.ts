import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { repositoryRoot } from "./paths.ts";
import { runAttached, type Argv } from "./processes.ts";

export interface Tally {
  readonly passed: number;
  readonly failed: number;
  readonly skipped: number;
}

export const emptyTally: Tally = { passed: 0, failed: 0, skipped: 0 };

export function addTallies(a: Tally, b: Tally): Tally {
  return { passed: a.passed + b.passed, failed: a.failed + b.failed, skipped: a.skipped + b.skipped };
}

export function formatTally({ passed, failed, skipped }: Tally): string {
  return `${passed} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ""}`;
}

interface JsonReport {
  readonly numPassedTests?: number;
  readonly numFailedTests?: number;
  readonly numPendingTests?: number;
}

/** A run can fail with no failed test, as when a file does not load. That counts as one failure. */
export function tallyOf(report: JsonReport, exitCode: number): Tally {
  const { numPassedTests: passed = 0, numFailedTests = 0, numPendingTests: skipped = 0 } = report;
  return { passed, failed: Math.max(numFailedTests, exitCode === 0 ? 0 : 1), skipped };
}

/** Runs vitest on the terminal and counts its results. `wrap` may move the command, for example into a cluster. */
export async function runVitest(args: readonly string[], wrap = (argv: Argv): Argv => argv): Promise<Tally> {
  const folder = mkdtempSync(join(tmpdir(), "kubelet-ts-"));
  const reportPath = join(folder, "report.json");
  const vitest = join(repositoryRoot, "node_modules/vitest/vitest.mjs");
  const argv: Argv = [process.execPath, vitest, "run", ...args, "--reporter=json", `--outputFile.json=${reportPath}`];
  try {
    const exitCode = await runAttached(wrap(argv), { cwd: repositoryRoot });
    return tallyOf(
      existsSync(reportPath) ? (JSON.parse(readFileSync(reportPath, "utf8")) as JsonReport) : {},
      exitCode,
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}
