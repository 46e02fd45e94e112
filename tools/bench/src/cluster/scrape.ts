import { text } from "node:stream/consumers";
import type { Recorder } from "../figures.ts";
import { timed } from "../timing.ts";
import { fromKubelet } from "./api.ts";

/** Asks what metrics-server, Prometheus and a dashboard ask. Each scrape must have news of every pod. */
export function createScraper(names: readonly string[], record: Recorder = () => {}): () => Promise<void> {
  const history: Map<string | undefined, number>[] = [];
  return async () => {
    const resources = await text(fromKubelet("/metrics/resource"));
    const series = resources.matchAll(/^container_cpu_usage_seconds_total\{.*pod="(.*?)"\} \S+ (\d+)$/gm);
    const sampledAt = new Map([...series].map(([, pod, atMs]) => [pod, Number(atMs)]));
    // The Go kubelet may take twenty seconds to sample again, so the scrape before last is the measure.
    const earlier = history.at(-2);
    const stale = earlier && names.find((name) => (sampledAt.get(name) ?? 0) <= (earlier.get(name) ?? 0));
    if (stale) throw new Error(`the usage of the pod ${stale} is stale or missing`);
    history.push(sampledAt);
    record("cadvisor", await timed(() => text(fromKubelet("/metrics/cadvisor"))));
    record("summary", await timed(() => text(fromKubelet("/stats/summary"))));
  };
}
