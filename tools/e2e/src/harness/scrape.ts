import { parseExposition, type MetricFamily } from "./exposition.ts";
import { callKubelet } from "./kubelet-client.ts";

export const METRICS_PATHS = ["/metrics", "/metrics/probes", "/metrics/slis", "/metrics/resource", "/metrics/cadvisor"];

export type Scrape = Map<string, MetricFamily>;

export async function scrape(path: string): Promise<Scrape> {
  const { status, body } = await callKubelet(path);
  if (status !== 200) throw new Error(`${path} answered ${status}: ${body}`);
  return parseExposition(body);
}

/** Of the samples with this name and these labels. It is zero if there are none. */
export function sumOf(families: Scrape, name: string, labels: Record<string, string> = {}): number {
  return [...families.values()]
    .flatMap(({ samples }) => samples)
    .filter((sample) => sample.name === name)
    .filter((sample) => Object.entries(labels).every(([label, value]) => sample.labels[label] === value))
    .reduce((sum, { value }) => sum + value, 0);
}
