import { setTimeout as sleep } from "node:timers/promises";
import type { KubeletOptions } from "@kubelet-ts/dev/cluster";
import type { Pod } from "@kubelet-ts/kube-model";
import { container, findIdler, isReady } from "../cluster/pods.ts";
import type { FigureName } from "../figures.ts";
import { numbered, ROUNDS, stagger, timed } from "../timing.ts";
import { warmNode, type Trial } from "./trial.ts";

const isReadyAgain = (pod: Pod | undefined): boolean =>
  isReady(pod) && pod?.status?.containerStatuses?.[0]?.restartCount === 1;

export const latency: Trial = async (record) => {
  const workload = await warmNode();
  const initContainers = numbered("init", 3).map((name) => container("true", { name }));
  for (let round = 0; round < ROUNDS; round++) {
    const [web, job, inits] = [`web-${round}`, `job-${round}`, `inits-${round}`];
    const measure = async (figure: FigureName, work: () => Promise<void>): Promise<void> => {
      await stagger(round);
      record(figure, await timed(work));
    };
    await measure("start", () => workload.start([web]));
    await sleep(1500);
    const crash = await findIdler();
    await measure("restart", () => {
      crash();
      return workload.until([web], isReadyAgain);
    });
    await measure("job", async () => {
      await workload.create(job, { containers: [container("true")], restartPolicy: "Never" });
      await workload.until([job], (pod) => pod?.status?.phase === "Succeeded");
    });
    await measure("threeInits", () => workload.start([inits], () => ({ initContainers })));
    await measure("delete", () => workload.remove([web]));
    await workload.remove([job, inits]);
  }
};

export function startsOnly(figure: FigureName, options?: KubeletOptions): Trial {
  return async (record) => {
    const workload = await warmNode(options);
    for (const [round, name] of numbered("web", ROUNDS).entries()) {
      await stagger(round);
      record(figure, await timed(() => workload.start([name])));
      await workload.remove([name]);
    }
  };
}
