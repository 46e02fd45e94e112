import { join } from "node:path";
import { repositoryRoot } from "../paths.ts";
import { runAttached } from "../processes.ts";
import { installDependencies } from "../workspace.ts";
import type { Command } from "./command.ts";

export const simulateCommand: Command = {
  usage: "[--seed N] [--count N] [--trace]",
  summary: "Run the agent on fakes and virtual time under seeded faults: the fixed seeds, or --count from --seed.",
  async run(args) {
    await installDependencies();
    const main = join(repositoryRoot, "tools/simulation/src/main.ts");
    return runAttached([process.execPath, "--conditions=@kubelet-ts/source", main, ...args], { cwd: repositoryRoot });
  },
};
