// Pods that come and go without a pause, so that a fault finds the kubelet in the midst of something.
import { setTimeout as sleep } from "node:timers/promises";
import { createSeededRandom } from "@kubelet-ts/base/testing";
import type { V1Container, V1Pod, V1PodSpec } from "@kubernetes/client-node";
import { expect, onTestFinished } from "vitest";
import {
  allow,
  container,
  idle,
  isFinished,
  isReady,
  nodeFolder,
  readIfPresent,
  serve,
  statusOf,
  until,
  type TestNamespace,
} from "../harness/index.ts";

export interface Churn {
  /** Waits until this many more pods have come and gone. */
  progress(pods: number): Promise<void>;
  /** Lets the pods under way end, and checks the life of every pod. Gives their number. */
  readonly finish: () => Promise<number>;
}

export interface ChurnOptions {
  /** Of the pods' names, to tell one churn from the next. */
  readonly prefix?: string;
  /** Called for each pod that has become Ready, before it is deleted. */
  readonly visit?: (pod: string) => Promise<unknown>;
}

const LANES = 3;
/** No fault lasts this long. */
const PATIENCE = { timeoutMs: 300_000 };
const KINDS = ["service", "job", "staged", "hasty"] as const;
type Kind = (typeof KINDS)[number];

function specOf(kind: Kind, podName: string, folder: string): Partial<V1PodSpec> {
  const volumeMounts = ["v", "memory", "config"].map((name) => ({ name, mountPath: `/${name}` }));
  const noting = (name: string, script: string): V1Container =>
    container(`echo ${name} >>/v/${podName}; ${script}`, { name, volumeMounts });
  const volumes = [
    { name: "v", hostPath: { path: folder } },
    { name: "memory", emptyDir: { medium: "Memory" } },
    // A name of its own makes the kubelet open a watch for each pod.
    { name: "config", configMap: { name: podName, optional: true } },
  ];
  if (kind === "job") return { volumes, restartPolicy: "Never", containers: [noting("main", "true")] };
  if (kind === "service") {
    const readinessProbe = { httpGet: { port: 80 }, periodSeconds: 1, timeoutSeconds: 10 };
    return { volumes, containers: [{ ...noting("main", serve), readinessProbe }] };
  }
  const initContainers = [noting("init", "true"), { ...noting("side", idle), restartPolicy: "Always" }];
  return { volumes, containers: [noting("main", idle)], ...(kind === "staged" && { initContainers }) };
}

/** What is wrong with a pod's life, by what its containers wrote and by each status that it had. */
function faultsOf(history: readonly V1Pod[], starts: readonly string[], ranToGoal: boolean): string[] {
  const faults: string[] = [];
  const phases = history.slice(history.findIndex(isFinished)).map((pod) => pod.status?.phase);
  if (history.some(isFinished) && new Set(phases).size > 1) faults.push(`its phase went ${phases.join(", ")}`);
  for (const name of new Set(starts)) {
    const statuses = history.flatMap((pod) => statusOf(pod, name) ?? []);
    const counts = statuses.map(({ restartCount }) => restartCount);
    if (counts.some((count, index) => count < (counts[index - 1] ?? 0))) {
      faults.push(`the restart count of ${name} went ${counts.join(", ")}`);
    }
    // No container here fails by itself. It may run again only if the runtime was interrupted as it started it.
    const times = starts.filter((started) => started === name).length;
    const allowed = history[0]?.spec?.restartPolicy === "Never" ? 1 : Math.max(...counts) + 1;
    if (ranToGoal && times > allowed) faults.push(`${name} ran ${times} times, and its status tells of ${allowed}`);
    const stopped = statuses.find(({ lastState }) => lastState?.terminated?.reason === "Completed");
    if (stopped) faults.push(`${name} had completed, or was stopped, and ran again`);
  }
  return faults;
}

export function startChurn(ns: TestNamespace, { prefix = "", visit }: ChurnOptions = {}): Churn {
  const [folder, random] = [nodeFolder(), createSeededRandom(1)];
  const lives: { name: string; kind: Kind }[] = [];
  let [begun, isOver] = [0, false];

  /** The API server may be away, and a call that failed may have been carried out. */
  const insist = (what: string, call: () => Promise<unknown>, done: number): Promise<unknown> =>
    until(
      what,
      () =>
        call()
          .catch(allow(done))
          .then(() => true),
      PATIENCE,
    );

  async function live(name: string, kind: Kind): Promise<void> {
    await insist(`${name} to be created`, () => ns.create(name, specOf(kind, name, folder)), 409);
    await ns.wait(name, () => true, PATIENCE.timeoutMs);
    if (kind === "hasty") await sleep(random.fraction() * 1000);
    else await ns.wait(name, kind === "job" ? isFinished : isReady, PATIENCE.timeoutMs);
    if (kind === "service" || kind === "staged") await visit?.(name);
    const graceSeconds = random.fraction() < 0.25 ? 0 : undefined;
    await insist(`${name} to be deleted`, () => ns.delete(name, graceSeconds), 404);
    await until(`${name} to go`, () => !ns.get(name), PATIENCE);
    lives.push({ name, kind });
  }

  async function lane(): Promise<void> {
    for (;;) {
      if (isOver) return;
      const kind = KINDS[begun % KINDS.length] ?? "service";
      await live(`${prefix}${kind}-${begun++}`, kind);
    }
  }

  const lanes = Promise.all(Array.from({ length: LANES }, lane));
  // A scenario that has failed for another reason never asks how the lanes ended.
  lanes.catch(() => {});
  onTestFinished(() => void (isOver = true));

  return {
    async progress(pods) {
      const goal = lives.length + pods;
      await Promise.race([lanes, until(`${pods} more pods to come and go`, () => lives.length >= goal, PATIENCE)]);
    },
    async finish() {
      isOver = true;
      await lanes;
      const faults = lives.flatMap(({ name, kind }) => {
        const starts = readIfPresent(`${folder}/${name}`).split("\n").filter(Boolean);
        return faultsOf(ns.history(name), starts, kind !== "hasty").map((fault) => `${name}: ${fault}`);
      });
      expect(faults).toEqual([]);
      const ends = lives
        .filter(({ kind }) => kind === "job")
        .map(({ name }) => ns.history(name).find(isFinished))
        .filter((pod) => pod?.status?.phase !== "Succeeded")
        .map((pod) => statusOf(pod)?.state?.terminated ?? pod?.status);
      console.log(
        `${lives.length} pods came and went, and ${ends.length} jobs failed`,
        ...ends.map((e) => JSON.stringify(e)),
      );
      return lives.length;
    },
  };
}
