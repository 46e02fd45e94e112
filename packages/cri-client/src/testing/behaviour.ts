import type { ContainerConfig } from "../api.ts";

/** What a container's process does once it is started. */
export interface ContainerBehaviour {
  /** Without it, the process runs until it is stopped. */
  readonly exitAfterMs?: number;
  /** The code of that exit: 0 by default. */
  readonly exitCode?: number;
  /** How long after the stop signal it exits, with 0. At once by default, and `Infinity` ignores the signal. */
  readonly stopAfterMs?: number;
  /** Makes the start fail with this text, as a missing program does. */
  readonly startError?: string;
}

export interface ExecOutcome {
  readonly exitCode?: number;
  readonly stdout?: string;
  readonly stderr?: string;
  readonly durationMs?: number;
}

/** Understands `true`, `false`, `sleep N`, `exit N`, `echo TEXT` and `trap '' TERM`, also as a `sh -c` list. */
function interpret(argv: readonly string[]): { durationMs?: number; exitCode: number; stdout: string; deaf: boolean } {
  const script = argv[1] === "-c" ? (argv[2] ?? "") : argv.join(" ");
  const result = { exitCode: 0, stdout: "", deaf: false };
  let durationMs = 0;
  for (const statement of script.split(";")) {
    const [program, ...words] = statement.trim().split(/\s+/);
    result.exitCode = program === "false" ? 1 : 0;
    if (program === "exit") return { ...result, durationMs, exitCode: Number(words[0] ?? 0) };
    if (program === "sleep") durationMs += Number(words[0]?.replace("infinity", "Infinity")) * 1000;
    else if (program === "echo") result.stdout += `${words.join(" ")}\n`;
    else if (program === "trap") result.deaf = words[0] === "''";
    else if (program !== "true" && program !== "false") return result;
  }
  return { ...result, durationMs };
}

/** A command that is not understood stands for a server: it runs until it is stopped. */
export function behaviourOfCommand({ command, args }: ContainerConfig): ContainerBehaviour {
  const { durationMs, exitCode, deaf } = interpret([...command, ...args]);
  return { exitAfterMs: durationMs, exitCode, stopAfterMs: deaf ? Infinity : 0 };
}

/** A command that is not understood succeeds. */
export function outcomeOfCommand(command: readonly string[]): ExecOutcome {
  const { durationMs, exitCode, stdout } = interpret(command);
  return { durationMs, exitCode, stdout };
}
