import { configMaps, nodes, pods } from "@kubelet-ts/kube-client";
import { isMirrorPod, isSidecar, isTerminalPhase, type Container, type Pod } from "@kubelet-ts/kube-model";
import { CONFIG_MAP, TOKEN_SECONDS } from "../workload/pods.ts";
import { DEVICE_RESOURCE, DEVICES } from "../world/device-plugin.ts";
import { describeRun, isReady, isRunning, programOf, type Run } from "../world/processes.ts";
import { NODE_NAME } from "../world/profile.ts";
import { nameOf, type Subject } from "../world/subjects.ts";
import type { World } from "../world/world.ts";
import { cpusOf, exclusiveCpuCount } from "./exclusive.ts";

export interface Expectations {
  readonly staticPods: readonly Subject[];
  readonly diskWasFull: boolean;
}

type Conditions = readonly { type: string; status: string }[] | undefined;
const isTrue = (conditions: Conditions, wanted: string): boolean =>
  conditions?.some(({ type, status }) => type === wanted && status === "True") ?? false;

const REJECTIONS = /^(NodePorts|OutOf.*|UnexpectedAdmissionError)$/;

/** Gives what still sets the node apart from what was asked of it: the first difference, which is cheap to find. */
export function createConvergenceCheck(world: World): (expectations: Expectations) => string | undefined {
  const { api, host, clock, processes, subjects, layout } = world;

  // The fake server numbers its tokens, from 1.
  const tokensIssuedAtMs = [-Infinity];
  api.inject(({ subresource, namespace, body }) => {
    const bound = (body as { spec?: { boundObjectRef?: Pod["metadata"] } }).spec?.boundObjectRef;
    if (subresource === "token" && bound && api.get(pods, { namespace, name: bound.name })?.metadata.uid === bound.uid)
      tokensIssuedAtMs.push(clock.nowMs());
    return undefined;
  });

  const hasCompleted = (subject: Subject, { name }: Container): boolean =>
    processes.runsOf(subject, name).some(({ completed }) => completed);

  function mayHaveEnded(subject: Subject, { spec, status }: Pod, { diskWasFull }: Expectations): boolean {
    const runs = processes.runsOf(subject);
    if (status?.reason === "Evicted") return diskWasFull;
    if (status?.reason === "Preempting") return subjects.all().some(({ source }) => source === "file");
    // A pod that has lost its sandbox is admitted anew by the next agent, and so is a static pod that has come back.
    const isNewcomer = runs.length === 0 || subject.lostSandbox || subject.wasWithdrawn;
    if (status?.reason) return REJECTIONS.test(status.reason) && isNewcomer;
    if (spec.containers.every((container) => hasCompleted(subject, container))) return status?.phase === "Succeeded";
    if (subject.lostRestartNote && status?.phase === "Succeeded") return true;
    return spec.restartPolicy === "Never" && runs.some((run) => !run.completed || subject.lostSandbox);
  }

  function* ofVolumes({ metadata: { uid }, spec }: Pod): Generator<string> {
    const has = (volume: string): boolean => spec.volumes?.some(({ name }) => name === volume) ?? false;
    const read = (plugin: string, volume: string, file: string): string => {
      const path = `${layout.volumeDir(uid, `kubernetes.io~${plugin}`, volume)}/${file}`;
      return host.now.stat(path) ? host.now.readText(path) : "";
    };
    if (has("settings")) {
      const wanted = api.get(configMaps, { namespace: "default", name: CONFIG_MAP })?.data?.["key"];
      if (read("configmap", "settings", "key") !== wanted) yield "has an old ConfigMap";
    }
    if (has("token")) {
      const issuedAtMs = tokensIssuedAtMs[Number(read("projected", "token", "token").split("-")[1])] ?? -Infinity;
      if (issuedAtMs + TOKEN_SECONDS * 1000 < clock.nowMs()) yield "has a token that has expired";
    }
  }

  function* ofRunning({ name, image }: Container, run: Run, { status }: Pod): Generator<string> {
    const shown = [...(status?.containerStatuses ?? []), ...(status?.initContainerStatuses ?? [])].find(
      (each) => each.name === name,
    );
    if (run.isSick) yield `leaves ${name} running, which fails its liveness probe`;
    if (!isReady(run.sandbox)) yield `leaves ${name} in a dead sandbox`;
    if (!run.container.status.image?.image.endsWith(image ?? "")) yield `runs ${name} on an old image`;
    if (!shown?.containerID?.endsWith(run.container.status.id) || !shown.state?.running || !shown.ready)
      yield `does not show ${name} as running and ready`;
  }

  function* ofPod(subject: Subject, pod: Pod, expectations: Expectations): Generator<string> {
    const { metadata, spec, status } = pod;
    const running = processes.runsOf(subject).filter(isRunning);
    if (metadata.deletionTimestamp) yield "is still being deleted";
    if (isTerminalPhase(status?.phase)) {
      if (running.length > 0) yield `is ${status?.phase} and still runs`;
      if (!mayHaveEnded(subject, pod, expectations)) yield `is ${status?.phase} (${status?.reason}) without cause`;
      return;
    }
    if (running.length === 0 || status?.phase !== "Running") yield `is ${status?.phase} and runs ${running.length}`;
    for (const container of [
      ...(spec.initContainers ?? []).filter((each) => isSidecar(pod, each)),
      ...spec.containers,
    ]) {
      const run = running.find(({ name }) => name === container.name);
      const mayBeOver = spec.restartPolicy === "Never" && processes.runsOf(subject, container.name).length > 0;
      if (programOf(container.command).workMs !== undefined) yield `has not finished ${container.name}`;
      else if (run) yield* ofRunning(container, run, pod);
      else if (!mayBeOver || isSidecar(pod, container)) yield `does not run ${container.name}`;
    }
    const isWhole = spec.containers.every(({ name }) => running.some((run) => run.name === name));
    if (isWhole !== isTrue(status?.conditions, "Ready")) yield "has a wrong Ready condition";
    if (subject.source === "api") yield* ofVolumes(pod);
  }

  function* differences(expectations: Expectations): Generator<string> {
    const inApi = new Map(api.list(pods).map((pod) => [subjects.of(pod.metadata), pod]));
    for (const subject of expectations.staticPods) if (!inApi.has(subject)) yield `${nameOf(subject)} has no mirror`;
    for (const [subject, pod] of inApi) {
      if (!subject || (isMirrorPod(pod) && !expectations.staticPods.includes(subject)))
        yield `${pod.metadata.name} mirrors nothing`;
      else for (const difference of ofPod(subject, pod, expectations)) yield `${nameOf(subject)} ${difference}`;
    }
    const running = processes.running();
    const exclusive = running.filter((run) => exclusiveCpuCount(world, run) > 0).flatMap(cpusOf);
    for (const run of running) {
      if (!inApi.has(run.subject)) yield `${describeRun(run)} runs for no pod`;
      if (exclusiveCpuCount(world, run) === 0 && cpusOf(run).some((cpu) => exclusive.includes(cpu)))
        yield `${describeRun(run)} shares an exclusive CPU`;
    }
    const { conditions, allocatable } = api.get(nodes, { name: NODE_NAME })?.status ?? {};
    if (!isTrue(conditions, "Ready") || isTrue(conditions, "DiskPressure")) yield "the Node is not healthy";
    if (allocatable?.[DEVICE_RESOURCE] !== String(DEVICES.length)) yield "the Node lacks its devices";
  }

  return (expectations) => {
    const [first] = differences(expectations);
    return first;
  };
}
