import { createScope, untilWatched, withTimeout } from "@kubelet-ts/base";
import { CONFIG_ANNOTATIONS, POD_SOURCES, type EventRecorder, type Pod } from "@kubelet-ts/kube-model";
import { createPodSources, type RunningPod } from "@kubelet-ts/pod-sources";
import { counted } from "../wording.ts";
import { failure, orElseOk, warning, type Note } from "./finding.ts";
import { ANSWER_TIMEOUT_MS, type Context } from "./options.ts";
import type { RuntimeSurvey } from "./runtime.ts";

export interface Rehearsal {
  readonly pods: readonly Pod[];
  /** A source that could not be read is not among them. */
  readonly synced: ReadonlySet<string>;
  readonly notices: readonly { readonly reason: string; readonly message: string }[];
}

export interface StaticPods {
  /** What the agent would run if it started now. */
  readonly wanted: Rehearsal;
  /** What the manifests alone say, with no record of earlier ones and no running pod to adopt. */
  readonly described: Rehearsal;
}

export const sourceOfRunning = ({ annotations }: RunningPod): string => annotations[CONFIG_ANNOTATIONS.source] ?? "";
export const keyOfRunning = ({ namespace, name }: RunningPod): string => `${namespace}/${name}`;

/** Runs the agent's own pod sources until they have had their say, with their writes dropped. */
async function rehearse(context: Context, stateDir: string, running: readonly RunningPod[]): Promise<Rehearsal> {
  const { settings, nodeName, host, network, clock } = context;
  const notices: { reason: string; message: string }[] = [];
  const events: EventRecorder = { record: (_about, _type, reason, message) => void notices.push({ reason, message }) };
  const dropped = async (): Promise<void> => {};
  const sources = createPodSources({
    nodeName,
    staticPodPath: settings.staticPodPath,
    manifestUrl: settings.staticPodURL,
    manifestUrlHeaders: settings.staticPodURLHeader,
    acceptManifests: settings.enableStaticPodEndpoint,
    runningStaticPods: async () => running,
    layout: { stateDir },
    host: { files: { ...host.files, makeDir: dropped, writeAtomic: dropped } },
    network,
    events,
    clock,
  });
  const scope = createScope(context.signal);
  const settled = withTimeout(clock, ANSWER_TIMEOUT_MS, scope.signal, (timed) =>
    untilWatched(sources.synced, ({ size }) => size === POD_SOURCES.length, timed),
  ).then(scope.cancel, scope.cancel);
  await Promise.all([sources.run(scope.signal), settled]);
  return { pods: sources.list(), synced: sources.synced.get(), notices };
}

export async function rehearseStaticPods(context: Context, runtime: RuntimeSurvey): Promise<StaticPods> {
  const { stateDir } = context.layout;
  const [wanted, described] = await Promise.all([
    rehearse(context, stateDir, runtime.kind === "answers" ? runtime.pods : []),
    rehearse(context, `${stateDir}/absent`, []),
  ]);
  return { wanted, described };
}

function noteOf({ reason, message }: Rehearsal["notices"][number]): Note {
  switch (reason) {
    case "InvalidManifest":
      return failure(message, "Correct the manifest, or move it out of the folder.");
    case "ManifestsUnavailable":
      return failure(message, "Make it readable, or correct staticPodPath or staticPodURL.");
    case "DuplicateManifest":
      return warning(message, "Move the copy out of the folder: the Go kubelet may run either.");
    default:
      return warning(message, "Correct or remove that field.");
  }
}

export function checkManifests({ wanted }: StaticPods): readonly Note[] {
  return orElseOk(wanted.notices.map(noteOf), `They describe ${counted(wanted.pods.length, "static pod")}`);
}
