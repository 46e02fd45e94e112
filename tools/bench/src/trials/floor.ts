import { setTimeout as sleep } from "node:timers/promises";
import { footprint } from "../cluster/footprint.ts";
import { findIdler, IDLE } from "../cluster/pods.ts";
import { openRuntime } from "../cluster/runtime.ts";
import { FULL_NODE, numbered, ROUNDS, timed } from "../timing.ts";
import type { Trial } from "./trial.ts";

/** containerd finishes a burst soonest with this many. */
const STARTS_AT_ONCE = 4;

export const latencyFloor: Trial = async (record) => {
  const runtime = await openRuntime();
  for (let round = 0; round < ROUNDS; round++) {
    const [web, job, inits] = [runtime.pod(`web-${round}`), runtime.pod(`job-${round}`), runtime.pod(`inits-${round}`)];
    record("start", await timed(() => web.start(IDLE)));
    await sleep(1500);
    const crash = await findIdler();
    record(
      "restart",
      await timed(async () => {
        crash();
        await web.exited();
        await web.start(IDLE);
      }),
    );
    record(
      "job",
      await timed(async () => {
        await job.start("true");
        await job.exited();
        await job.stop();
      }),
    );
    record(
      "threeInits",
      await timed(async () => {
        for (let init = 0; init < 3; init++) await inits.start("true").then(inits.exited);
        await inits.start(IDLE);
      }),
    );
    record("delete", await timed(web.stop));
    await inits.stop();
    for (const pod of [web, job, inits]) await pod.remove();
  }
};

export const burstFloor: Trial = async (record) => {
  const runtime = await openRuntime();
  const pods = numbered("pod", FULL_NODE).map(runtime.pod);
  const queue = pods.values();
  const lane = async (): Promise<void> => {
    for (const pod of queue) await pod.start(IDLE);
  };
  record("burst", await timed(() => Promise.all(Array.from({ length: STARTS_AT_ONCE }, lane))));
  record("idleRuntimeCpu", (await footprint()).runtimeMillicores);
  record("drain", await timed(() => Promise.all(pods.map((pod) => pod.stop()))));
};
