import { codeOf } from "@kubelet-ts/base";
import type { Processes } from "@kubelet-ts/host";

/** Runs one of the system's programs, and throws what it said if it fails. Arguments may be secret, so none is shown. */
export async function runProgram(
  processes: Processes,
  program: string,
  args: readonly string[],
  signal: AbortSignal,
): Promise<void> {
  const { exitCode, stdout, stderr } = await processes.run(program, args, {}, signal).catch((cause: unknown) => {
    throw codeOf(cause) === "ENOENT" ? new Error(`${program} is not installed on the node`, { cause }) : cause;
  });
  if (exitCode !== 0) throw new Error(`${program} failed: exit status ${exitCode}: ${(stderr || stdout).trim()}`);
}
