import { parseTime } from "@kubelet-ts/base";
import { POD_SOURCES, type NodeCondition } from "@kubelet-ts/kube-model";
import { NETWORK_FIX, RUNTIME_FIX } from "./advice.ts";
import type { ExplainerOptions, Moment } from "./options.ts";
import type { Finding } from "./report.ts";

type Trouble = Omit<Finding, "failing">;

/** A start this young is not late yet. */
const SETTLING_MS = 5000;

const PRESSURES: ReadonlyMap<string, { lack: string; fix: string }> = new Map([
  [
    "MemoryPressure",
    {
      lack: "memory",
      fix: "Give pods memory limits, or reserve what the machine's own programs use with systemReserved.",
    },
  ],
  [
    "DiskPressure",
    {
      lack: "disk space or inodes",
      fix: "Free space under the kubelet's and the runtime's folders, or lower the thresholds in evictionHard.",
    },
  ],
  ["PIDPressure", { lack: "process ids", fix: "Find the pod that forks so much, and set podPidsLimit." }],
]);

const SOURCE_FIXES = {
  api: "Check that the node's credentials may list pods.",
  endpoint: "Check that the kubelet's root folder can be read.",
  file: "Check that staticPodPath can be read.",
  http: "Check that staticPodURL answers with valid manifests.",
};

function troublesOfRuntime(
  { runtime, journal }: ExplainerOptions,
  { epochOf }: Moment,
  notReadySinceMs?: number,
): Trouble[] {
  const outage = journal.outages().runtime;
  const { checked, ready, message, networkReady, networkMessage } = runtime.state();
  if (outage) {
    const summary = `The container runtime does not answer at ${runtime.endpoint}`;
    const fix = `${RUNTIME_FIX} If its socket is elsewhere, set containerRuntimeEndpoint.`;
    return [
      {
        reason: "RuntimeDown",
        summary,
        sinceMs: epochOf(outage.sinceMs),
        error: outage.message,
        nextTry: "within a second",
        fix,
      },
    ];
  }
  if (!checked) return [];
  if (!ready)
    return [
      {
        reason: "RuntimeNotReady",
        summary: "The container runtime is not ready",
        sinceMs: notReadySinceMs,
        error: message,
        fix: RUNTIME_FIX,
      },
    ];
  if (networkReady) return [];
  return [
    {
      reason: "NetworkNotReady",
      summary: "The pod network is not ready",
      sinceMs: notReadySinceMs,
      error: networkMessage,
      fix: NETWORK_FIX,
    },
  ];
}

function troublesOfApi({ api, journal, nodeName }: ExplainerOptions, { epochOf }: Moment, isLate: boolean): Trouble[] {
  const { api: away, credentials } = journal.outages();
  const server = api?.host ? `the API server at ${api.host}` : "the API server";
  if (away) {
    const fix = "Check the server in the kubeconfig, and this node's way to it. Pods keep running meanwhile.";
    return [
      {
        reason: "ApiUnreachable",
        summary: `Cannot reach ${server}`,
        sinceMs: epochOf(away.sinceMs),
        error: away.message,
        fix,
      },
    ];
  }
  if (credentials) {
    const fix =
      "Check that the kubeconfig's certificate or token has not expired, and that this machine's clock is right.";
    return [
      {
        reason: "Unauthorized",
        summary: `Our credentials are refused by ${server}`,
        sinceMs: epochOf(credentials.sinceMs),
        error: credentials.message,
        fix,
      },
    ];
  }
  if (!isLate || api?.isRegistered() !== false) return [];
  const fix =
    "Restart the kubelet if the Node was deleted. Otherwise check registerNode, and that the credentials are this node's.";
  return [{ reason: "NotRegistered", summary: `There is no Node ${nodeName} in ${server}`, fix }];
}

function troubleOfCondition({ type, status, message = "", lastTransitionTime }: NodeCondition): Trouble[] {
  const sinceMs = parseTime(lastTransitionTime);
  if (type === "Ready" && message.includes("shutting down")) {
    return [{ reason: "NodeShutdown", summary: "The machine is shutting down, so pods are being stopped", sinceMs }];
  }
  const pressure = status === "True" && PRESSURES.get(type);
  if (!pressure) return [];
  return [
    {
      reason: type,
      summary: `The node is short of ${pressure.lack}, so pods may be evicted or refused`,
      sinceMs,
      fix: pressure.fix,
    },
  ];
}

function troubleOfManifest(problem: string): Trouble {
  // The rest can quote the manifest.
  const [, summary = "A manifest is broken", output = problem] = /^(.*?)[,:] (.*)/s.exec(problem) ?? [];
  const fix = "Correct the manifest. Its last good version, if it had one, runs meanwhile.";
  return { reason: "BrokenManifest", summary, output, nextTry: "as soon as it changes", fix };
}

export function troublesOfNode(options: ExplainerOptions, moment: Moment): Finding[] {
  const { sources, journal } = options;
  const conditions = options.node().status?.conditions ?? [];
  const notReady = conditions.find(({ type, status }) => type === "Ready" && status !== "True");
  const startedAtMs = moment.epochOf(journal.startedAtMs);
  const isLate = moment.nowMs - startedAtMs > SETTLING_MS;
  const causes = [
    ...troublesOfRuntime(options, moment, parseTime(notReady?.lastTransitionTime)),
    ...troublesOfApi(options, moment, isLate),
  ];
  // Those would be why.
  const unread = isLate && causes.length === 0 ? POD_SOURCES.filter((source) => !sources.synced.get().has(source)) : [];
  return [
    ...causes,
    ...conditions.flatMap(troubleOfCondition),
    ...unread.map((source): Trouble => {
      return {
        reason: "SourceNotSynced",
        summary: `The pods of the ${source} source are not known yet`,
        sinceMs: startedAtMs,
        fix: SOURCE_FIXES[source],
      };
    }),
    ...sources.brokenManifests().map(troubleOfManifest),
  ].map(({ reason, ...trouble }) => ({ reason, failing: true, ...trouble }));
}
