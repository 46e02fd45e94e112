import { CONFIG_ANNOTATIONS, podKey } from "@kubelet-ts/kube-model";
import type { RunningPod } from "@kubelet-ts/pod-sources";
import { counted } from "../wording.ts";
import { orElseOk, warning, type Note } from "./finding.ts";
import type { Context } from "./options.ts";
import { NEEDS_RUNTIME, type RuntimeSurvey } from "./runtime.ts";
import { keyOfRunning, sourceOfRunning, type Rehearsal, type StaticPods } from "./static-pods.ts";

function checkCommandLine({ flagsThatGoRefuses, settings }: Context): Note[] {
  const fix = "Take it off the command line. A setting of kubelet-ts can go in /etc/kubernetes/kubelet-ts.yaml.";
  const notes = flagsThatGoRefuses.map((flag) => warning(`The Go kubelet would not start with ${flag}`, fix));
  if (settings.configFile || !settings.enableServer) return notes;
  const message = "Without --config, the Go kubelet's defaults open port 10255 and let anyone in on port 10250";
  return [...notes, warning(message, "Give both kubelets a --config file.")];
}

function checkStaticPod(running: RunningPod, { pods, synced }: Rehearsal): Note[] {
  const [key, source] = [keyOfRunning(running), sourceOfRunning(running)];
  if (source === "endpoint") {
    const message = `The static pod ${key} would be stopped: it was put to /staticPods, which the Go kubelet lacks`;
    return [warning(message, "Put its manifest in the folder of staticPodPath instead.")];
  }
  if (source === "api" || !synced.has(source)) return [];
  const described = pods.find((pod) => podKey(pod) === key)?.metadata;
  if (!described) {
    return [warning(`The static pod ${key} would be stopped: no valid manifest describes it`, "Correct the manifest.")];
  }
  // A UID that we derived from the manifest is also the pod's hash.
  if (running.uid !== described.annotations?.[CONFIG_ANNOTATIONS.hash]) return [];
  const message = `The static pod ${key} would restart once: the Go kubelet would give it another UID`;
  return [warning(message, "Expect that; or set metadata.uid in its manifest, which restarts it now instead.")];
}

/** What a roll back would do. None of it harms the node as it runs, so these are warnings. */
export function checkSwapToGo(context: Context, runtime: RuntimeSurvey, { described }: StaticPods): readonly Note[] {
  const ofFlags = checkCommandLine(context);
  if (runtime.kind === "silent") return [...ofFlags, ...NEEDS_RUNTIME];
  const troubles = [...ofFlags, ...runtime.pods.flatMap((pod) => checkStaticPod(pod, described))];
  return orElseOk(troubles, `The Go kubelet would take over ${counted(runtime.pods.length, "pod")} and restart none`);
}
