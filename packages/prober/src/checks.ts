import { codeOf, formatDuration, messageOf, type Clock } from "@kubelet-ts/base";
import type { Network } from "@kubelet-ts/host";
import { createExpander, goQuote, type Container, type Probe } from "@kubelet-ts/kube-model";
import { describeDialError, formatAddress, isOwnShortage, resolveAddress, type Address } from "./address.ts";
import { withFairTimeout } from "./deadline.ts";
import { httpGet } from "./http-get.ts";
import type { Reply } from "./http-reply.ts";
import { requestFor } from "./http-request.ts";
import { KUBERNETES_RELEASE, MAX_OUTPUT_BYTES, PASSED, type Outcome } from "./outcome.ts";

/** Runs a command in a container. Once the time is up it throws an error whose code is `DEADLINE_EXCEEDED`. */
export type Exec = (
  containerId: string,
  command: string[],
  timeoutMs: number,
  signal: AbortSignal,
) => Promise<{ exitCode: number; output: string }>;

export interface CheckPorts {
  readonly exec: Exec | undefined;
  readonly execTimeoutFails?: boolean;
  readonly network: Pick<Network, "dial" | "grpcHealth">;
  readonly clock: Clock;
}

export interface Subject {
  readonly container: Container;
  readonly containerId: string;
  readonly podIp: string | undefined;
}

const MAX_ATTEMPTS = 3;
const USER_AGENT = `kube-probe/${KUBERNETES_RELEASE}`;

const failed = (message: string): Outcome => ({ kind: "failed", message });
const errored = (message: string): Outcome => ({ kind: "errored", message, state: "unknown" });
const unreached = (error: unknown, message: string): Outcome => (isOwnShortage(error) ? errored : failed)(message);

async function checkExec(
  { exec, execTimeoutFails = true }: CheckPorts,
  words: readonly string[],
  { container, containerId }: Subject,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<Outcome> {
  if (!exec) return errored("this prober was given no way to run commands");
  // Only literal values are known here, so a variable that comes from elsewhere expands to nothing.
  const values = new Map(container.env?.map(({ name, value = "" }) => [name, value]));
  const command = words.map(createExpander((name) => values.get(name)));
  try {
    const { exitCode, output } = await exec(containerId, command, timeoutMs, signal);
    return exitCode === 0
      ? PASSED
      : failed(Buffer.from(output.slice(0, MAX_OUTPUT_BYTES)).toString("utf8", 0, MAX_OUTPUT_BYTES));
  } catch (error) {
    if (codeOf(error) !== "DEADLINE_EXCEEDED") throw error;
    const message = `command timed out: ${goQuote(command.join(" "))} timed out after ${formatDuration(timeoutMs)}`;
    return execTimeoutFails ? failed(message) : errored(message);
  }
}

async function judgeReply({ status, readBody }: Reply): Promise<Outcome> {
  try {
    const body = await readBody();
    if (status < 200 || status >= 400) return failed(`HTTP probe failed with statuscode: ${status}`);
    return status < 300 ? PASSED : { kind: "passed", warning: `Probe terminated redirects, Response body: ${body}` };
  } catch (error) {
    const detail = codeOf(error) === "TIMEOUT" ? " (Client.Timeout or context cancellation while reading body)" : "";
    return { kind: "errored", state: "failure", message: messageOf(error) + detail };
  }
}

async function checkTcp({ network }: CheckPorts, address: Address, signal: AbortSignal): Promise<Outcome> {
  try {
    (await network.dial(address, signal)).close();
    return PASSED;
  } catch (error) {
    return unreached(error, describeDialError(error, address));
  }
}

async function checkGrpc(
  { network }: CheckPorts,
  request: Address & { service: string },
  timeoutMs: number,
  signal: AbortSignal,
): Promise<Outcome> {
  const within = `within ${formatDuration(timeoutMs)}`;
  const health = await network.grpcHealth({ ...request, userAgent: USER_AGENT }, signal).catch((error: unknown) => {
    if (codeOf(error) !== "TIMEOUT") throw error;
    return { kind: "failed", code: "DEADLINE_EXCEEDED", detail: "" } as const;
  });
  if (health.kind === "answered") {
    return health.status === "SERVING"
      ? PASSED
      : failed(`service unhealthy (responded with ${goQuote(health.status)})`);
  }
  switch (health.code) {
    case "DEADLINE_EXCEEDED":
      return failed(`timeout: health rpc did not complete ${within}`);
    case "UNAVAILABLE":
      return failed(
        `timeout: failed to connect service ${goQuote(formatAddress(request))} ${within}: ${health.detail}`,
      );
    case "UNIMPLEMENTED":
      return failed(
        `error: this server does not implement the grpc health protocol (grpc.health.v1.Health): ${health.detail}`,
      );
    default: {
      const code = health.code.replace(
        /_?([A-Z])([A-Z]*)/g,
        (_, head: string, tail: string) => head + tail.toLowerCase(),
      );
      return failed(`error: health rpc probe failed: rpc error: code = ${code} desc = ${health.detail}`);
    }
  }
}

async function attempt(ports: CheckPorts, probe: Probe, subject: Subject, signal: AbortSignal): Promise<Outcome> {
  const { container, podIp } = subject;
  const timeoutMs = (probe.timeoutSeconds || 1) * 1000;
  try {
    // The runtime keeps this time itself.
    if (probe.exec) return await checkExec(ports, probe.exec.command ?? [], subject, timeoutMs, signal);
    const action = probe.httpGet ?? probe.tcpSocket ?? probe.grpc;
    if (!action) return errored("the probe has none of exec, httpGet, tcpSocket and grpc");
    const address = resolveAddress(action, container, podIp);
    return await withFairTimeout(ports.clock, timeoutMs, signal, (timed) => {
      if (probe.httpGet) {
        const reply = httpGet(ports.network, requestFor(probe.httpGet, address, USER_AGENT), timed, judgeReply);
        return reply.catch((error: unknown) => unreached(error, messageOf(error)));
      }
      if (probe.tcpSocket) return checkTcp(ports, address, timed);
      return checkGrpc(ports, { ...address, service: probe.grpc?.service ?? "" }, timeoutMs, timed);
    });
  } catch (error) {
    return errored(messageOf(error));
  }
}

/** Tries a probe, again at once if that says nothing. It never throws; after an abort its outcome means nothing. */
export async function check(ports: CheckPorts, probe: Probe, subject: Subject, signal: AbortSignal): Promise<Outcome> {
  for (let attempts = 1; ; attempts++) {
    const outcome = await attempt(ports, probe, subject, signal);
    if (outcome.kind !== "errored" || attempts === MAX_ATTEMPTS || signal.aborted) return outcome;
  }
}
