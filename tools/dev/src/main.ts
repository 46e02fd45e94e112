import { apiReportsCommand } from "./commands/api-reports.ts";
import { benchCommand } from "./commands/bench.ts";
import { buildCommand } from "./commands/build.ts";
import { clusterOptionsHelp, type Command } from "./commands/command.ts";
import { downCommand } from "./commands/down.ts";
import { e2eCommand } from "./commands/e2e.ts";
import { packageCommand } from "./commands/package.ts";
import { kubectlCommand, runCommand } from "./commands/run.ts";
import { simulateCommand } from "./commands/simulate.ts";
import { soakCommand } from "./commands/soak.ts";
import { testCommand } from "./commands/test.ts";
import { upCommand } from "./commands/up.ts";
import { vmCommand } from "./commands/vm.ts";
import { codeOf, Failure } from "./failure.ts";

const commands = new Map<string, Command>([
  ["up", upCommand],
  ["kubectl", kubectlCommand],
  ["run", runCommand],
  ["vm", vmCommand],
  ["down", downCommand],
  ["build", buildCommand],
  ["test", testCommand],
  ["e2e", e2eCommand],
  ["soak", soakCommand],
  ["bench", benchCommand],
  ["simulate", simulateCommand],
  ["package", packageCommand],
  ["api-reports", apiReportsCommand],
]);

function help(): string {
  const lines = [...commands].map(
    ([name, { usage, summary }]) => `  ./dev ${`${name} ${usage}`.trim()}\n      ${summary}`,
  );
  return `Commands:\n${lines.join("\n")}\n\nOptions of up and e2e:\n${clusterOptionsHelp}`;
}

async function main([name = "help", ...args]: string[]): Promise<number> {
  const asksForHelp = (word = ""): boolean => ["--help", "-h"].includes(word);
  if (name === "help" || asksForHelp(name) || (name !== "kubectl" && asksForHelp(args[0]))) {
    console.log(help());
    return 0;
  }
  const command = commands.get(name);
  if (!command) throw new Failure(`there is no command "${name}".\n\n${help()}`);
  return command.run(args);
}

// `su` without a dash leaves these out, and ip and iptables live there.
process.env["PATH"] += ":/usr/sbin:/sbin";
// Files in images and in the cluster must be readable by containers that do not run as root.
process.umask(0o022);

try {
  process.exitCode = await main(process.argv.slice(2));
} catch (error) {
  const isUsage = codeOf(error)?.startsWith("ERR_PARSE_ARGS") ?? false;
  if (!(error instanceof Error) || !(error instanceof Failure || isUsage)) throw error;
  console.error(`dev: ${error.message}`);
  process.exitCode = isUsage ? 2 : 1;
}
