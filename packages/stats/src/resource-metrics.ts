import { counter, exposition, gauge, labelText, secondsOf, type Family } from "./exposition.ts";
import type { Timed, Usage } from "./readings.ts";
import type { Sample } from "./sampler.ts";
import type { Subject } from "./subjects.ts";
import { containerSwapLimit } from "./summary.ts";

interface Row extends Timed<Usage> {
  readonly labels: string;
  readonly subject: Subject;
  readonly sample: Sample;
}

function usageFamilies(level: "node" | "pod" | "container"): Family<Row>[] {
  return [
    counter(`${level}_cpu_usage_seconds_total`, `CPU time that the ${level} has used.`, (row, add) =>
      add(row.labels, secondsOf(row.value.cpuNs), row.atMs),
    ),
    gauge(`${level}_memory_working_set_bytes`, `Memory that the ${level} uses, less idle page cache.`, (row, add) =>
      add(row.labels, row.value.memory?.workingSetBytes, row.atMs),
    ),
    gauge(`${level}_swap_usage_bytes`, `Swap that the ${level} uses.`, (row, add) =>
      add(row.labels, row.value.memory?.swapBytes, row.atMs),
    ),
  ];
}

const CONTAINER_FAMILIES: readonly Family<Row>[] = [
  ...usageFamilies("container"),
  gauge("container_start_time_seconds", "When the container started, since the epoch.", (row, add) =>
    add(row.labels, row.subject.startedAtMs / 1000),
  ),
  gauge("container_swap_limit_bytes", "Swap that the container may use.", ({ labels, value, atMs, sample }, add) =>
    add(labels, value.memory && containerSwapLimit(value.memory, sample), atMs),
  ),
];

const SCRAPE_ERROR = gauge<Sample>("resource_scrape_error", "1 if the node's usage could not be read.", (sample, add) =>
  add("", Number(!sample.usage.has(sample.node))),
);

export function* resourceMetricsText(sample: Sample): Generator<string> {
  function rowsOf(subject: Subject, labels: Record<string, string>): Row[] {
    const usage = sample.usage.get(subject);
    return usage ? [{ ...usage, subject, sample, labels: labelText(labels) }] : [];
  }
  const pods = sample.pods.map((subject) => {
    const { namespace, name } = subject.pod.metadata;
    return { subject, labels: { namespace, pod: name } };
  });
  const containerRows = pods.flatMap(({ subject, labels }) =>
    subject.containers.flatMap((container) => rowsOf(container, { container: container.name, ...labels })),
  );
  const podRows = pods.flatMap(({ subject, labels }) => rowsOf(subject, labels));
  yield* exposition(CONTAINER_FAMILIES, containerRows);
  yield* exposition(usageFamilies("node"), rowsOf(sample.node, {}));
  yield* exposition(usageFamilies("pod"), podRows);
  yield* exposition([SCRAPE_ERROR], [sample]);
}
