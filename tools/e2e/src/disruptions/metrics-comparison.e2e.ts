import { expect } from "vitest";
import {
  callKubelet,
  container,
  currentCluster,
  idle,
  isFinished,
  isHealthy,
  needsBothKubelets,
  test,
  until,
  type MetricFamily,
  type TestNamespace,
} from "../harness/index.ts";
import { familiesUnder, fits } from "../harness/metrics-document.ts";
import { METRICS_PATHS, scrape, sumOf } from "../harness/scrape.ts";

interface Shape {
  readonly type: string;
  readonly labels: string[];
  /** As they are written, since Prometheus 2 compares them as text. */
  readonly bounds: string[];
}

function shapeOf({ type, samples }: MetricFamily): Shape {
  const labels = new Set(samples.flatMap((sample) => Object.keys(sample.labels)));
  const bounds = new Set(samples.flatMap((sample) => sample.labels["le"] ?? []));
  return { type, labels: [...labels].toSorted(), bounds: [...bounds] };
}

/** A pull, a volume, a probe, a failure, a refusal and a token. Gives each family's shape, by `path name`. */
async function shapesUnderLoad(ns: TestNamespace): Promise<Map<string, Shape>> {
  const main = container(`echo started; ${idle}`, {
    imagePullPolicy: "Always",
    volumeMounts: [{ name: "scratch", mountPath: "/scratch" }],
    readinessProbe: { exec: { command: ["true"] }, timeoutSeconds: 30 },
    resources: { limits: { cpu: "500m", memory: "64Mi" } },
  });
  await ns.create("huge", { containers: [container(idle, { resources: { requests: { cpu: "1000" } } })] });
  await ns.create("broken", { restartPolicy: "Never", containers: [container(idle, { command: ["/absent"] })] });
  await ns.start("web", { containers: [main], volumes: [{ name: "scratch", emptyDir: {} }] });
  await ns.wait("huge", isFinished);
  await ns.wait("broken", isFinished);
  await isHealthy();
  await callKubelet("/pods", { token: "not-a-token" });
  await until("figures for the container", async () =>
    sumOf(await scrape("/metrics/resource"), "container_memory_working_set_bytes", { pod: "web" }),
  );
  await until("the size of its log", async () =>
    (await scrape("/metrics")).has("kubelet_container_log_filesystem_used_bytes"),
  );

  const shapes = new Map<string, Shape>();
  for (const path of METRICS_PATHS) {
    for (const [name, family] of await scrape(path)) shapes.set(`${path} ${name}`, shapeOf(family));
  }
  for (const name of ["web", "huge", "broken"]) await ns.delete(name);
  return shapes;
}

/** With no cgroup v2 tree the kernel has no pressure figures, and the Go kubelet serves zeros. */
const isUnmeasurable = (key: string): boolean =>
  key.includes(" container_pressure_") && currentCluster().cgroups.version === 1;
const nameIn = (key: string): string => key.split(" ")[1] ?? "";

test(
  "under one load, every metric family is as the Go kubelet's, or docs/metrics.md says why not",
  needsBothKubelets(),
  async ({ ns, node }) => {
    await node.swapKubelet("go");
    const go = await shapesUnderLoad(ns);
    await node.emptied();
    await node.swapKubelet("ours");
    const ours = await shapesUnderLoad(ns);

    const leftOut = ["Left out", "Served once there is something to count"].flatMap(familiesUnder);
    const isExcused = (key: string): boolean => leftOut.some((pattern) => fits(pattern, nameIn(key)));
    const [goKeys, ourKeys] = [[...go.keys()], [...ours.keys()]];
    const isGos = (pattern: string): boolean => goKeys.some((key) => fits(pattern, nameIn(key)));
    expect
      .soft(
        goKeys.filter((key) => !ours.has(key) && !isExcused(key) && !isUnmeasurable(key)),
        "missing, with no reason given",
      )
      .toEqual([]);
    expect
      .soft(
        ourKeys.filter((key) => !go.has(key)),
        "served, though not by Go",
      )
      .toEqual([]);
    expect.soft(ourKeys.filter(isExcused), "served, though said to be missing").toEqual([]);
    expect
      .soft(
        leftOut.filter((pattern) => !isGos(pattern)),
        "said to be left out, though Go lacks it too",
      )
      .toEqual([]);
    for (const [key, shape] of ours) if (go.has(key)) expect.soft(shape, key).toEqual(go.get(key));
  },
);
