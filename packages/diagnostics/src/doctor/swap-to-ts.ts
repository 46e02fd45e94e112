import { codeOf } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import { CONFIG_ANNOTATIONS, podKey } from "@kubelet-ts/kube-model";
import type { RunningPod } from "@kubelet-ts/pod-sources";
import { VOLUME_PLUGINS } from "@kubelet-ts/volume-manager";
import { counted } from "../wording.ts";
import type { ClusterSurvey } from "./api-server.ts";
import { failure, listed, orElseOk, skipped, type Note } from "./finding.ts";
import type { Context } from "./options.ts";
import { NEEDS_RUNTIME, type RuntimeSurvey } from "./runtime.ts";
import { keyOfRunning, sourceOfRunning, type Rehearsal, type StaticPods } from "./static-pods.ts";

function checkStaticPod(running: RunningPod, { pods, synced }: Rehearsal): Note[] {
  const [key, source] = [keyOfRunning(running), sourceOfRunning(running)];
  // The agent leaves a pod alone until its source has been read.
  if (source === "api" || !synced.has(source)) return [];
  const wanted = pods.find((pod) => podKey(pod) === key)?.metadata;
  if (!wanted) {
    const fix = "Give the running kubelet's staticPodPath, staticPodURL and node name, or correct the manifest.";
    return [failure(`The static pod ${key} would be stopped: no valid manifest describes it`, fix)];
  }
  const { hash, seen } = CONFIG_ANNOTATIONS;
  if (wanted.uid === running.uid && wanted.annotations?.[hash] === running.annotations[hash]) return [];
  const fix = `Expect that; or, if the content is the same, date the file back: touch -d ${running.annotations[seen]} FILE`;
  return [failure(`The static pod ${key} would restart: its manifest was written after it started`, fix)];
}

function checkApiPods({ settings, nodeName }: Context, running: readonly RunningPod[], cluster: ClusterSurvey): Note[] {
  const fromApi = running.filter((pod) => sourceOfRunning(pod) === "api");
  if (fromApi.length === 0) return [];
  if (!settings.kubeconfig) {
    const message = `Without an API server, its pods would be stopped: ${listed(fromApi.map(keyOfRunning))}`;
    return [failure(message, "Give the running kubelet's --kubeconfig.")];
  }
  if (cluster.kind !== "answers" || !cluster.node) return [skipped("To judge its pods, it needs the API server")];
  const { podUids } = cluster.node;
  // A few may have been deleted a moment ago, and either kubelet would stop those.
  if (cluster.node.isRegistered && (podUids.size === 0 || fromApi.some(({ uid }) => podUids.has(uid)))) return [];
  const message = `Pods would be stopped, since ${cluster.server} has none of them on ${nodeName}: ${listed(fromApi.map(keyOfRunning))}`;
  return [failure(message, "Give the running kubelet's --kubeconfig and --hostname-override.")];
}

async function namesIn(files: Files, folder: string): Promise<string[]> {
  try {
    return (await files.list(folder)).map(({ name }) => name);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}

async function checkFolders({ layout, host }: Context, running: readonly RunningPod[]): Promise<Note[]> {
  const known = await namesIn(host.files, layout.podsDir);
  const lost = running.filter(({ uid }) => !known.includes(uid)).map(keyOfRunning);
  if (lost.length === 0) return [];
  const message = `Volumes would be left behind, since ${layout.podsDir} has no folder for ${listed(lost)}`;
  return [failure(message, "Give the running kubelet's --root-dir.")];
}

/** It reads no deeper than the names of volumes, so a dead mount cannot hold it up. */
async function checkVolumes({ layout, host: { files } }: Context, running: RunningPod): Promise<Note[]> {
  const troubles: Note[] = [];
  for (const folder of ["volumes", "volumeDevices"].map((each) => `${layout.podDir(running.uid)}/${each}`)) {
    for (const plugin of await namesIn(files, folder)) {
      const names = Object.values<string>(VOLUME_PLUGINS).includes(plugin)
        ? []
        : await namesIn(files, `${folder}/${plugin}`);
      if (names.length === 0) continue;
      const volume = `${plugin.replaceAll("~", "/")} volume ${listed(names)}`;
      const message = `The ${volume} of ${keyOfRunning(running)} would stay in use, but kubelet-ts cannot set it up again or detach it`;
      troubles.push(failure(message, "Move the pod to another node, or the volume to a CSI driver."));
    }
  }
  return troubles;
}

async function checkPolicy({ settings, layout, host }: Context, manager: "cpu" | "memory"): Promise<Note[]> {
  const [path, setting] = [`${layout.rootDir}/${manager}_manager_state`, `${manager}ManagerPolicy` as const];
  const recorded = /"policyName":\s*"(\w+)"/.exec(await host.files.readText(path).catch(() => ""))?.[1];
  if (recorded?.toLowerCase() !== "static" || recorded === settings[setting]) return [];
  const message = `The assignments in ${path} would be dropped, since ${setting} is ${settings[setting]}`;
  return [failure(message, `Set ${setting} to ${recorded}, or drain the node first.`)];
}

/** What would become of the running pods if this agent were started in the place of the running kubelet. */
export async function checkSwapToTs(
  context: Context,
  runtime: RuntimeSurvey,
  { wanted }: StaticPods,
  cluster: ClusterSurvey,
): Promise<readonly Note[]> {
  if (runtime.kind === "silent") return NEEDS_RUNTIME;
  const { pods } = runtime;
  const troubles = await Promise.all([
    ...pods.map(async (pod) => [...checkStaticPod(pod, wanted), ...(await checkVolumes(context, pod))]),
    checkFolders(context, pods),
    checkPolicy(context, "cpu"),
    checkPolicy(context, "memory"),
  ]);
  const all = [...checkApiPods(context, pods, cluster), ...troubles.flat()];
  return orElseOk(all, `kubelet-ts would take over ${counted(pods.length, "pod")} and restart none`);
}
