import { defaultConfig, flagsThatGoRefuses, loadConfig } from "@kubelet-ts/config";
import { examineNode, findRunningKubelet, formatFindings } from "@kubelet-ts/diagnostics/doctor";
import { systemHost } from "@kubelet-ts/host";
import { nodeNameOf } from "../node-name.ts";
import type { Outcome } from "./subcommands.ts";

const USAGE = `Checks whether the agent would work on this machine, and what a live swap would do. It changes nothing.

Usage: kubelet doctor [the agent's flags]

With no flags it takes those of the kubelet that is running. The exit status is 1 if a check fails.
`;

export async function doctor(argv: readonly string[], version: string): Promise<Outcome> {
  const running = argv.length === 0 ? await findRunningKubelet() : undefined;
  const flags = running?.flags ?? argv;
  const loaded = await loadConfig(flags, { version });
  if (loaded.kind === "print") return { status: 0, stdout: USAGE };
  const nodeName = nodeNameOf(loaded.kind === "run" ? loaded.config : defaultConfig(), systemHost);
  const { signal } = new AbortController();
  const findings = await examineNode({ loaded, nodeName, flagsThatGoRefuses: flagsThatGoRefuses(flags) }, signal);
  const source = running
    ? `With the flags of the running kubelet (pid ${running.pid})`
    : "With no flags, as no kubelet runs";
  return {
    status: findings.some(({ level }) => level === "failure") ? 1 : 0,
    stdout: (argv.length === 0 ? `${source}:\n\n` : "") + formatFindings(findings),
  };
}
