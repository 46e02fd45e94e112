import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { ensurePrometheus } from "@kubelet-ts/dev/cluster";
import { expect } from "vitest";
import { callKubelet, capture, container, eventually, facts, idle, nodeFolder, test } from "../harness/index.ts";
import { METRICS_PATHS } from "../harness/scrape.ts";

const ADDRESS = "127.0.0.1:19090";

function jobFor(path: string): object {
  const identity = `${facts.pki}/apiserver-kubelet-client`;
  return {
    job_name: path,
    metrics_path: path,
    scheme: "https",
    tls_config: { cert_file: `${identity}.crt`, key_file: `${identity}.key`, insecure_skip_verify: true },
    static_configs: [{ targets: [`${facts.nodeIp}:10250`] }],
  };
}

/** The jobs of the series that an expression gives. */
async function jobsOf(query: string): Promise<string[]> {
  const response = await fetch(`http://${ADDRESS}/api/v1/query?${new URLSearchParams({ query }).toString()}`);
  const { data } = (await response.json()) as { data: { result: { metric: { job: string } }[] } };
  return data.result.map(({ metric }) => metric.job).toSorted();
}

test("Prometheus scrapes every metrics endpoint, and a dashboard's queries find data", async ({
  ns,
  expect,
  onTestFinished,
}) => {
  const readinessProbe = { exec: { command: ["true"] }, timeoutSeconds: 30 };
  await ns.start("p", { containers: [container(idle, { readinessProbe })] });
  const folder = nodeFolder();
  const global = { scrape_interval: "8s", scrape_timeout: "8s" };
  writeFileSync(`${folder}/config.yml`, JSON.stringify({ global, scrape_configs: METRICS_PATHS.map(jobFor) }));
  const flags = [
    `--config.file=${folder}/config.yml`,
    `--storage.tsdb.path=${folder}/data`,
    `--web.listen-address=${ADDRESS}`,
  ];
  const prometheus = spawn(`${await ensurePrometheus()}/prometheus`, flags, { stdio: "ignore" });
  onTestFinished(() => void prometheus.kill());

  const expectJobs = (query: string, jobs: string[]): Promise<void> =>
    eventually(async () => expect(await jobsOf(query), query).toEqual(jobs), { intervalMs: 1000 });
  await expectJobs("up == 1", METRICS_PATHS.toSorted());
  const slowestCall = "sum by (job, le) (rate(rest_client_request_duration_seconds_bucket[5m]))";
  await expectJobs(`histogram_quantile(0.99, ${slowestCall}) > 0`, ["/metrics"]);
  await expectJobs(`prober_probe_total{namespace="${ns.name}",result="successful"}`, ["/metrics/probes"]);
  await expectJobs(`container_memory_working_set_bytes{namespace="${ns.name}",container="main"}`, [
    "/metrics/cadvisor",
    "/metrics/resource",
  ]);
});

test("promtool parses every metrics endpoint", async () => {
  const promtool = `${await ensurePrometheus()}/promtool`;
  const file = `${nodeFolder()}/metrics.txt`;
  const LINT_REMARKS = 3;
  for (const path of METRICS_PATHS) {
    const { status, body } = await callKubelet(path);
    writeFileSync(file, body);
    const { exitCode, stderr } = await capture(["sh", "-c", '"$0" check metrics < "$1"', promtool, file]);
    expect({ path, status }).toEqual({ path, status: 200 });
    // It has remarks on some of Kubernetes' names, which are not ours to change.
    expect([0, LINT_REMARKS], `${path}: ${stderr}`).toContain(exitCode);
  }
});
