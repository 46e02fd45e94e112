import { abortable, messageOf, systemClock, withTimeout } from "@kubelet-ts/base";
import { createCriClient } from "@kubelet-ts/cri-client";
import { systemHost, systemNetwork } from "@kubelet-ts/host";
import { createHttp2Transport } from "@kubelet-ts/kube-client";
import { createLayout } from "@kubelet-ts/kube-model";
import { checkApiServer, surveyCluster } from "./api-server.ts";
import { checkCertificates } from "./certificates.ts";
import { checkCgroups } from "./cgroups.ts";
import { checkClock } from "./clock.ts";
import { checkCni } from "./cni.ts";
import { checkConfig } from "./config.ts";
import { findCredentials } from "./credentials.ts";
import { checkDisk } from "./disk.ts";
import { failure, type CheckName, type Finding, type Note } from "./finding.ts";
import { checkMachine, checkSwap } from "./machine.ts";
import { ANSWER_TIMEOUT_MS, type Context, type DoctorOptions } from "./options.ts";
import { checkPorts } from "./ports.ts";
import { checkRuntime, surveyRuntime } from "./runtime.ts";
import { checkManifests, rehearseStaticPods } from "./static-pods.ts";
import { checkSwapToGo } from "./swap-to-go.ts";
import { checkSwapToTs } from "./swap-to-ts.ts";

/** Enough for a check that waits out two silent peers in turn. Only a dead disk or a stuck plugin takes longer. */
const CHECK_TIMEOUT_MS = 3 * ANSWER_TIMEOUT_MS;

/** All run side by side, and what several need is found out once. */
function startChecks(context: Context, warnings: readonly string[]): Record<CheckName, Promise<readonly Note[]>> {
  const runtime = surveyRuntime(context);
  const credentials = findCredentials(context);
  const cluster = credentials.then((found) => surveyCluster(context, found));
  const staticPods = runtime.then((found) => rehearseStaticPods(context, found));
  return {
    config: checkConfig(context, warnings),
    manifests: staticPods.then((found) => checkManifests(found)),
    machine: checkMachine(context),
    swap: checkSwap(context),
    runtime: runtime.then((found) => checkRuntime(found)),
    cgroups: runtime.then((found) => checkCgroups(context, found)),
    cni: runtime.then((found) => checkCni(context, found)),
    disk: runtime.then((found) => checkDisk(context, found)),
    ports: checkPorts(context),
    certificates: credentials.then((found) => checkCertificates(context, found)),
    "api-server": cluster.then((found) => checkApiServer(context, found)),
    clock: credentials.then((found) => checkClock(context, found)),
    "swap-to-ts": Promise.all([runtime, staticPods, cluster]).then((found) => checkSwapToTs(context, ...found)),
    "swap-to-go": Promise.all([runtime, staticPods]).then((found) => checkSwapToGo(context, ...found)),
  };
}

/** Says whether the agent would work on this machine with these settings. It only reads, so a kubelet may be running. */
export async function examineNode(options: DoctorOptions, signal: AbortSignal): Promise<Finding[]> {
  const { loaded, nodeName, flagsThatGoRefuses = [], host = systemHost, network = systemNetwork } = options;
  const { connectRuntime = createCriClient, connectApi = createHttp2Transport, clock = systemClock } = options;
  if (loaded.kind === "invalid") {
    const fix = "Correct it, and run this again: every other check depends on the settings.";
    return loaded.problems.map((problem) => ({ check: "config", ...failure(problem, fix) }));
  }
  if (host.machine.uid !== 0) {
    const message = `This runs as user id ${host.machine.uid}, and a kubelet's files and sockets are root's`;
    return [{ check: "machine", ...failure(message, "Run it as root.") }];
  }

  const { config: settings, warnings } = loaded;
  const { containerRuntimeEndpoint: endpoint, imageServiceEndpoint } = settings;
  const cri = connectRuntime({ endpoint, imageEndpoint: imageServiceEndpoint || undefined });
  const shared = { settings, nodeName, flagsThatGoRefuses, layout: createLayout(settings), cri, connectApi };
  return withTimeout(clock, CHECK_TIMEOUT_MS, signal, async (timed) => {
    const checks = startChecks({ ...shared, host, network, clock, signal: timed }, warnings);
    const findings = Object.entries(checks).map(async ([check, running]) => {
      const notes = await abortable(running, timed).catch((error: unknown) => {
        signal.throwIfAborted();
        const fix = "Look for a disk, a mount or a credential plugin that fails or hangs, and run this again.";
        return [failure(`The check could not finish: ${messageOf(error)}`, fix)];
      });
      return notes.map((note) => ({ check: check as CheckName, ...note }));
    });
    return (await Promise.all(findings)).flat();
  });
}
