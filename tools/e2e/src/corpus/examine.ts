import { readlinkSync } from "node:fs";
import type { V1Pod } from "@kubernetes/client-node";
import {
  cgroupFolder,
  core,
  isFinished,
  isReady,
  readIfPresent,
  readNode,
  statusOf,
  strategicMerge,
  uidOf,
  until,
  type TestNamespace,
} from "../harness/index.ts";
import type { CriRecorder } from "./cri-recorder.ts";
import { noteCriRequests } from "./cri-requests.ts";
import { createFindings, type Findings } from "./findings.ts";
import { CGROUP_FILES, inspectionLog, noteInspection } from "./inspection.ts";
import { corpus, type Specimen } from "./pods.ts";
import { resetNodeFiles } from "./surroundings.ts";
import { serveTargets } from "./targets.ts";

/** Some twenty pods start at once, perhaps on a busy machine. */
const PATIENCE_MS = 300_000;

const metadata = { labels: { app: "corpus", "example.com/tier": "" }, annotations: { note: 'a "quoted"\nnote' } };

interface Examination {
  readonly ns: TestNamespace;
  readonly findings: Findings;
  readonly hasProbed: (probe: string) => boolean;
}

function noteStatus(findings: Findings, stage: string, { metadata: { name = "" } = {}, status = {} }: V1Pod): void {
  const { initContainerStatuses = [], containerStatuses = [], ephemeralContainerStatuses = [], ...ofPod } = status;
  const containers = [...initContainerStatuses, ...containerStatuses, ...ephemeralContainerStatuses];
  findings.note(name, stage, { ...ofPod, order: containers.map((container) => container.name).join(" ") });
  for (const container of containers) findings.note(`${name}/${container.name}`, stage, container);
}

function notePodCgroup(findings: Findings, stage: string, pod: V1Pod): void {
  const qos = pod.status?.qosClass === "Guaranteed" ? "" : `/${pod.status?.qosClass?.toLowerCase()}`;
  for (const [controller, files] of Object.entries(CGROUP_FILES)) {
    const folder = cgroupFolder(controller, `/kubepods${qos}/pod${uidOf(pod)}`);
    for (const file of files) {
      findings.note(pod.metadata?.name ?? "", `${stage}.cgroup[${file}]`, readIfPresent(`${folder}/${file}`));
    }
  }
}

async function start(ns: TestNamespace, name: string, { spec, settled = isReady }: Specimen): Promise<V1Pod> {
  const { ephemeralContainers, ...atFirst } = spec;
  await ns.create(name, { terminationGracePeriodSeconds: 600, ...atFirst }, metadata);
  const pod = await ns.wait(name, settled, PATIENCE_MS);
  if (!ephemeralContainers) return pod;
  const body = { spec: { ephemeralContainers } };
  await core.patchNamespacedPodEphemeralcontainers({ namespace: ns.name, name, body }, strategicMerge);
  const wereTried = (now: V1Pod): boolean =>
    ephemeralContainers
      .map((added) => statusOf(now, added.name)?.state)
      .every((state) => state?.running ?? state?.waiting?.message);
  return ns.wait(name, wereTried, PATIENCE_MS);
}

async function resize(ns: TestNamespace, name: string, { resize: resources }: Specimen): Promise<V1Pod> {
  const body = { spec: { containers: [{ name: "main", resources }] } };
  await core.patchNamespacedPodResize({ namespace: ns.name, name, body }, strategicMerge);
  const isResized = (pod: V1Pod): boolean =>
    statusOf(pod)?.resources?.limits?.["memory"] === resources?.limits?.["memory"] &&
    !pod.status?.conditions?.some(({ type }) => type.startsWith("PodResize"));
  return ns.wait(name, isResized);
}

/** Follows one pod from its creation until it is gone, and returns its UID. */
async function examinePod({ ns, findings, hasProbed }: Examination, name: string, specimen: Specimen): Promise<string> {
  const pod = await start(ns, name, specimen);
  findings.alias(uidOf(pod), "pod UID");
  if (!specimen.spec.hostNetwork) findings.alias(pod.status?.podIP, "pod IP");
  const { initContainers = [], containers, ephemeralContainers = [] } = specimen.spec;
  for (const { name: container } of [...initContainers, ...containers, ...ephemeralContainers]) {
    const { running, terminated } = statusOf(pod, container)?.state ?? {};
    if (!running && !terminated?.containerID) continue;
    const log = await inspectionLog(ns, name, container, running !== undefined);
    noteInspection(findings, `${name}/${container}`, log);
  }
  if (!isFinished(pod)) {
    noteStatus(findings, "status", pod);
    notePodCgroup(findings, "status", pod);
  }
  for (const probe of specimen.awaitedProbes ?? []) await until(`the probe ${probe}`, () => hasProbed(probe));
  if (specimen.resize) {
    const resized = await resize(ns, name, specimen);
    noteStatus(findings, "resized", resized);
    notePodCgroup(findings, "resized", resized);
  }
  await ns.delete(name);
  await ns.gone(name);
  noteStatus(findings, "final", ns.history(name).at(-1) ?? {});
  return uidOf(pod);
}

/** Events are sent in order, so when that of one more pod has come, the others' have. */
async function flushEvents(ns: TestNamespace): Promise<void> {
  const last = await ns.create("last", { nodeSelector: { absent: "label" } });
  await until("the last event", () =>
    ns.events("last").some(({ involvedObject }) => involvedObject.uid === uidOf(last)),
  );
  await ns.delete("last", 0);
}

function noteEvents(ns: TestNamespace, findings: Findings, name: string, uid: string): void {
  for (const { involvedObject, reason, type } of ns.events(name)) {
    const container = /\{(.+)\}/.exec(involvedObject.fieldPath ?? "")?.[1];
    if (involvedObject.uid !== uid) continue;
    findings.note(
      container ? `${name}/${container}` : name,
      `event[${reason}]`,
      `${type} ${involvedObject.fieldPath ?? ""}`,
    );
  }
}

async function runnableSpecimens(): Promise<[string, Specimen][]> {
  const hasUserNamespaces = (await readNode()).status?.runtimeHandlers?.some(
    ({ features }) => features?.userNamespaces,
  );
  return Object.entries(corpus).filter(([, { spec }]) => spec.hostUsers !== false || hasUserNamespaces);
}

/** Runs the whole corpus on the kubelet that is up, which must reach its runtime through the recorder. */
export async function examineCorpus(ns: TestNamespace, recorder: CriRecorder): Promise<Map<string, string>> {
  const findings = createFindings();
  for (const kind of ["ipc", "net", "pid", "user", "uts"]) {
    findings.alias(/\d+/.exec(readlinkSync(`/proc/self/ns/${kind}`))?.[0], "the node's");
  }
  resetNodeFiles();
  recorder.clear();
  const targets = await serveTargets(findings);
  const hasProbed = (probe: string): boolean =>
    targets.wasAskedFor(probe) ||
    recorder.calls.some(({ method, request }) => method === "ExecSync" && Buffer.from(request).includes(probe));
  const examined = (await runnableSpecimens()).map(async ([name, specimen]) => ({
    name,
    uid: await examinePod({ ns, findings, hasProbed }, name, specimen),
  }));
  const pods = await Promise.all(examined).finally(() => targets.close());
  await flushEvents(ns);
  for (const { name, uid } of pods) noteEvents(ns, findings, name, uid);
  noteCriRequests(findings, recorder.calls);
  return findings.normalised();
}
