import { parseArgs } from "node:util";
import { codeOf, messageOf, systemClock, withTimeout, type Clock } from "@kubelet-ts/base";
import { decodeText, readAll, systemNetwork, type Network } from "@kubelet-ts/host";
import { EXPLAIN_SOCKET } from "../listeners.ts";
import type { Explanation } from "./report.ts";
import { inert, nodeText, podText } from "./text.ts";

export interface ExplainCommandOptions {
  socketPath?: string;
  network?: Pick<Network, "request">;
  clock?: Clock;
}

export interface CommandResult {
  readonly status: number;
  readonly stdout?: string;
  readonly stderr?: string;
}

const USAGE = `Usage: kubelet explain [NAMESPACE/POD] [--json]

Asks the kubelet that runs on this machine what a pod is waiting for, and where its start went.
With no pod, it lists the node's troubles. It needs root, and no API server.

  --json      Print the same for programs.
  -h, --help  Print this text.
`;

const TIMEOUT_MS = 10_000;
const MAX_REPLY_BYTES = 64 * 2 ** 20;
const POD_NAME = /^([^/]{1,63}\/)?[^/]{1,510}$/;

const refuse = (problem: string, more = ""): CommandResult => ({
  status: 1,
  stderr: `kubelet explain: ${inert(problem)}\n${more}`,
});

function whyUnanswered(error: unknown, socketPath: string): string {
  switch (codeOf(error)) {
    case "EACCES":
      return `only root may ask the kubelet (${socketPath}); run this with sudo`;
    case "ENOENT":
    case "ECONNREFUSED":
      return `no kubelet answers at ${socketPath}. It has stopped, is still starting, or is not kubelet-ts; see journalctl -u kubelet, or run kubelet doctor`;
    default:
      return `the kubelet did not answer at ${socketPath}: ${messageOf(error)}`;
  }
}

/** `kubelet explain`, given the arguments after those words. The status is 0 whenever there is an answer, good or bad. */
export async function runExplain(argv: readonly string[], options: ExplainCommandOptions = {}): Promise<CommandResult> {
  const { socketPath = EXPLAIN_SOCKET, network = systemNetwork, clock = systemClock } = options;
  const { values, positionals } = parseArgs({
    args: [...argv],
    strict: false,
    options: { help: { type: "boolean", short: "h" } },
  });
  const { help, json, ...unknown } = values;
  if (help) return { status: 0, stdout: USAGE };
  const [name, ...extra] = positionals;
  if (Object.keys(unknown).length > 0 || typeof json === "string")
    return refuse("the only flag is --json, and it takes no value", `\n${USAGE}`);
  if (extra.length > 0 || !POD_NAME.test(name ?? "any")) return refuse("name one pod, as NAMESPACE/POD", `\n${USAGE}`);

  let explanation: Explanation;
  try {
    explanation = await withTimeout(clock, TIMEOUT_MS, new AbortController().signal, async (signal) => {
      const url = `http://kubelet/${name === undefined ? "" : `?${new URLSearchParams({ pod: name }).toString()}`}`;
      const { status, body } = await network.request({ url, socketPath }, signal);
      const text = decodeText(await readAll(body, MAX_REPLY_BYTES));
      if (status !== 200) throw new Error(`it replied with the status ${status}`);
      return JSON.parse(text) as Explanation;
    });
  } catch (error) {
    return refuse(whyUnanswered(error, socketPath));
  }

  if (name !== undefined && explanation.pods.length === 0) {
    const doubt = explanation.troubles.map(({ summary }) => `\n  ${summary}`).join("");
    const hint = doubt
      ? `The node's troubles may be why:${doubt}`
      : "`kubectl get pod -o wide` says which node has it, if any.";
    return refuse(`the node ${explanation.node} has no pod ${name}. ${hint}`);
  }
  if (json) return { status: 0, stdout: `${inert(JSON.stringify(explanation, undefined, 2))}\n` };
  return { status: 0, stdout: name === undefined ? nodeText(explanation) : podText(explanation) };
}
