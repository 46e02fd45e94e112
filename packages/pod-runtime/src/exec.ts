import type { CriClient } from "@kubelet-ts/cri-client";

export interface ExecResult {
  readonly exitCode: number;
  readonly output: string;
}

/** The runtime enforces the timeout, since only it can end the process. */
export async function exec(
  runtime: CriClient["runtime"],
  containerId: string,
  cmd: string[],
  timeoutMs: number,
  signal: AbortSignal,
): Promise<ExecResult> {
  const timeout = BigInt(Math.ceil(timeoutMs / 1000));
  const { exitCode, stdout, stderr } = await runtime.execSync({ containerId, cmd, timeout }, { signal });
  return { exitCode, output: Buffer.concat([stdout, stderr]).toString() };
}
