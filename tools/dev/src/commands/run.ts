import { requireCluster } from "../cluster/lifecycle.ts";
import { inside } from "../cluster/namespaces.ts";
import { runAttached, type Argv } from "../processes.ts";
import { clusterName, type Command } from "./command.ts";

/** Only a leading `--name` is ours. All that follows belongs to the program. */
export function splitName(args: readonly string[]): { name?: string; rest: string[] } {
  const [first = "", ...others] = args;
  if (first === "--name") return { name: others[0] ?? "", rest: others.slice(1) };
  return first.startsWith("--name=") ? { name: first.slice("--name=".length), rest: others } : { rest: [...args] };
}

function runInside(name: string | undefined, command: Argv): Promise<number> {
  return runAttached(inside(requireCluster(clusterName(name)), command));
}

export const kubectlCommand: Command = {
  usage: "[--name NAME] ARGUMENT...",
  summary: "Run kubectl against the cluster.",
  run(args) {
    const { name, rest } = splitName(args);
    return runInside(name, ["kubectl", ...rest]);
  },
};

export const runCommand: Command = {
  usage: "[--name NAME] [COMMAND...]",
  summary: "Run a command, or a shell, on the cluster's node.",
  run(args) {
    const { name, rest } = splitName(args);
    const [program = "sh", ...programArgs] = rest;
    return runInside(name, [program, ...programArgs]);
  },
};
