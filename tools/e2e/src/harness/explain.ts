import { currentCluster, run, until } from "@kubelet-ts/dev/cluster";
import type { Explanation, Finding } from "@kubelet-ts/diagnostics/explain";
import type { TestNamespace } from "./namespace.ts";

/** What `kubelet explain` prints, run as an operator would run it. */
export function explain(...args: string[]): Promise<string> {
  return run([currentCluster().kubelet.program, "explain", ...args]);
}

export async function explainAsJson(...args: string[]): Promise<Explanation> {
  return JSON.parse(await explain("--json", ...args)) as Explanation;
}

/** Each look starts a process, so wait for the trouble itself first. */
export function untilExplained(ns: TestNamespace, podName: string, reason: RegExp): Promise<Finding> {
  const look = async (): Promise<Finding | undefined> =>
    (await explainAsJson(`${ns.name}/${podName}`)).pods[0]?.findings.find((finding) => reason.test(finding.reason));
  return until(`kubelet explain to give ${reason} for ${podName}`, look, { intervalMs: 1000 });
}

export function untilNodeSays(words: RegExp): Promise<string> {
  const look = (): Promise<string | false> => explain().then((text) => words.test(text) && text);
  return until(`kubelet explain to say ${words}`, look, { intervalMs: 1000 });
}
