// Looks inside our agent, through a module that is loaded before it. The agent itself is the one that ships.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isHealthy, nodeFolder, prepareKubelet, until } from "../harness/index.ts";
import type { NodeControl } from "../harness/node.ts";

export interface Vitals {
  /** Live objects, just after a collection. */
  readonly heapMib: number;
  readonly residentMib: number;
  readonly descriptors: number;
  readonly timers: number;
}

const reporter = (path: string): string => `
import { writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

delete process.env.NODE_OPTIONS;
setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");
process.on("SIGUSR2", () => {
  collect();
  const timers = process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
  writeFileSync(${JSON.stringify(path)}, JSON.stringify({ ...process.memoryUsage(), timers }));
});
`;

const inMib = (bytes: number): number => Math.round((10 * bytes) / 2 ** 20) / 10;

/** Restarts the agent, and gives a function that reads its vitals. */
export async function restartWithVitals({ kubelet }: NodeControl): Promise<() => Promise<Vitals>> {
  const folder = nodeFolder();
  const [module, report] = [`${folder}/reporter.mjs`, `${folder}/report.json`];
  writeFileSync(module, reporter(report));
  await kubelet.stop();
  await kubelet.start(["env", `NODE_OPTIONS=--import=${module}`, ...prepareKubelet()]);
  await kubelet.waitFor("the kubelet's /healthz", isHealthy);
  const pid = kubelet.pid();

  return async () => {
    rmSync(report, { force: true });
    process.kill(pid, "SIGUSR2");
    const { heapUsed, rss, timers } = await until(
      "the agent's vitals",
      () => JSON.parse(readFileSync(report, "utf8")) as NodeJS.MemoryUsage & { timers: number },
    );
    return {
      heapMib: inMib(heapUsed),
      residentMib: inMib(rss),
      descriptors: readdirSync(`/proc/${pid}/fd`).length,
      timers,
    };
  };
}
