// Measures the time from crossing a memory threshold to the kill. It prints the figures, and judges none of them.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import {
  cgroupFolder,
  container,
  isFinished,
  needsBothKubelets,
  statusOf,
  test,
  uidOf,
  until,
} from "../harness/index.ts";
import type { TestNamespace } from "../harness/index.ts";
import { eat, MIB, podsGetMemory, podsMemory } from "../harness/pressure.ts";

const ROUNDS = 5;
const [LIMIT_MIB, THRESHOLD_MIB] = [500, 300];
/** The Go kubelet looks this often. Its rounds are spread evenly over that, since each eviction resets its timer. */
const GO_PERIOD_MS = 10_000;
const CLOSELY = { intervalMs: 2 };

function processesOf(folder: string): number[] {
  try {
    return readFileSync(`${folder}/cgroup.procs`, "utf8").split("\n").filter(Boolean).map(Number);
  } catch {
    return [];
  }
}

/** The pod takes its memory when it gets SIGUSR1, and exits as soon as it gets SIGTERM. */
async function measure(ns: TestNamespace, name: string, delayMs: number): Promise<number> {
  const script = `trap 'exit 1' TERM; trap '${eat(LIMIT_MIB - THRESHOLD_MIB + 50)}' USR1; sleep 9999 & while true; do wait; done`;
  // With a request, it is let in while the last round's pressure condition lasts.
  const resources = { requests: { memory: "10Mi" } };
  const pod = await ns.start(name, { restartPolicy: "Never", containers: [container(script, { resources })] });
  const id = statusOf(pod)?.containerID?.replace(/^.*\/\//, "");
  const folder = cgroupFolder("memory", `/kubepods/burstable/pod${uidOf(pod)}/${id}`);
  await until("the traps to be set", () => processesOf(folder).length === 2);
  await new Promise((resolve) => setTimeout(resolve, delayMs));
  process.kill(Math.min(...processesOf(folder)), "SIGUSR1");

  await until("the crossing", () => podsMemory().workingSetBytes > (LIMIT_MIB - THRESHOLD_MIB) * MIB, CLOSELY);
  const crossedMs = performance.now();
  await until("the kill", () => processesOf(folder).length === 0, CLOSELY);
  const tookMs = performance.now() - crossedMs;
  expect((await ns.wait(name, isFinished)).status?.reason).toBe("Evicted");
  return Math.round(tookMs);
}

test.for(["ours", "go"] as const)(
  "from threshold to kill: %s",
  { ...needsBothKubelets(), timeout: 900_000 },
  async (which, { ns, node }) => {
    await node.emptied();
    const evictionHard = { "memory.available": `${THRESHOLD_MIB}Mi` };
    await node.swapKubelet(which, { config: { ...podsGetMemory(LIMIT_MIB), evictionHard } });
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      times.push(await measure(ns, `greedy-${round}`, (GO_PERIOD_MS * round) / ROUNDS));
    }
    const median = times.toSorted((a, b) => a - b)[Math.floor(ROUNDS / 2)];
    console.log(`Threshold to kill, ${which}: median ${median} ms (${times.join(", ")})`);
  },
);
