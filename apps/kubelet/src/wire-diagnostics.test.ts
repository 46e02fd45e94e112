import { readAll } from "@kubelet-ts/host";
import { pods } from "@kubelet-ts/kube-client";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { createSimulatedNode } from "./testing/simulated-node.ts";

const READ_ONLY = { readOnlyPort: 10_255 };

function setUp() {
  const node = createSimulatedNode(1);
  const { api, clock, network } = node;
  async function ask(path: string, method = "GET") {
    const response = await network.request(
      { url: `http://127.0.0.1:10255${path}`, method },
      new AbortController().signal,
    );
    return Buffer.from(await readAll(response.body, 2 ** 24)).toString();
  }
  return {
    ...node,
    ask: (path: string, method?: string) => clock.drive(ask(path, method)),
    async scrape(path = "/metrics") {
      const lines = (await clock.drive(ask(path))).match(/^\w.*/gm) ?? [];
      return Object.fromEntries(
        lines.map((line) => [line.replace(/ \S+$/, "").replaceAll('"', ""), Number(line.split(" ").at(-1))]),
      );
    },
    createWeb() {
      const readinessProbe = { exec: { command: ["true"] } };
      const main = makeContainer("main", {
        readinessProbe,
        imagePullPolicy: "Always",
        volumeMounts: [{ name: "v", mountPath: "/v" }],
      });
      const init = makeContainer("init", { command: ["sh", "-c", "true"] });
      api.create(
        pods,
        makePod("web", { initContainers: [init], containers: [main], volumes: [{ name: "v", emptyDir: {} }] }),
      );
    },
  };
}

test("the metrics follow a pod from its start to its removal", async () => {
  const { boot, api, clock, scrape, createWeb } = setUp();
  boot(READ_ONLY);
  createWeb();
  api.create(
    pods,
    makePod("huge", { containers: [makeContainer("main", { resources: { requests: { cpu: "1000" } } })] }),
  );
  await clock.advance(20_000);
  const emptyDirs = "volume_manager_total_volumes{plugin_name=kubernetes.io/empty-dir,state=actual_state_of_world}";
  expect(await scrape()).toMatchObject({
    kubelet_running_pods: 1,
    "kubelet_running_containers{container_state=running}": 1,
    "kubelet_running_containers{container_state=exited}": 1,
    "kubelet_desired_pods{static=}": 2,
    "kubelet_active_pods{static=}": 1,
    "kubelet_admission_rejections_total{reason=OutOfcpu}": 1,
    kubelet_started_pods_total: 1,
    "kubelet_started_containers_total{container_type=init_container}": 1,
    "kubelet_runtime_operations_total{operation_type=start_container}": 2,
    "kubelet_pod_worker_duration_seconds_count{operation_type=create}": 1,
    "kubelet_cgroup_manager_duration_seconds_count{operation_type=create}": 1,
    "rest_client_requests_total{code=201,host=,method=POST}": expect.any(Number),
    kubelet_pod_start_duration_seconds_count: 1,
    kubelet_pod_start_sli_duration_seconds_count: 1,
    kubelet_containers_per_pod_count_count: 2,
    [emptyDirs]: 1,
  });
  expect(Object.keys(await scrape()).join()).toMatch(
    /kubelet_image_pull_duration_seconds_count\{image_size_in_bytes=\d/,
  );
  expect(Object.keys(await scrape("/metrics/probes")).join()).toContain("pod=web,probe_type=Readiness");

  api.delete(pods, { namespace: "default", name: "web" });
  await clock.advance(60_000);
  const after = await scrape();
  expect(after).toMatchObject({
    kubelet_running_pods: 0,
    kubelet_orphaned_runtime_pods_total: 0,
    "storage_operation_duration_seconds_count{migrated=false,operation_name=volume_unmount,status=success,volume_plugin=kubernetes.io/empty-dir}": 1,
  });
  expect(after).not.toHaveProperty([emptyDirs]);
  expect(Object.keys(await scrape("/metrics/probes")).join()).not.toContain("web");
});

test("after a restart, an adopted pod is running but not started, and an unwanted one is an orphan", async () => {
  const { boot, api, clock, scrape, createWeb } = setUp();
  const first = boot();
  createWeb();
  api.create(pods, makePod("old"));
  await clock.advance(20_000);
  await first.crash();
  api.delete(pods, { namespace: "default", name: "old" }, { gracePeriodSeconds: 0 });
  boot(READ_ONLY);
  await clock.advance(60_000);
  expect(await scrape()).toMatchObject({
    kubelet_running_pods: 1,
    kubelet_started_pods_total: 0,
    kubelet_pod_start_duration_seconds_count: 0,
    kubelet_orphaned_runtime_pods_total: 1,
  });
});

test("a caller's own path or method never becomes a label", async () => {
  const { boot, clock, ask, scrape } = setUp();
  boot(READ_ONLY);
  await clock.advance(1000);
  await ask("/invented", "PROPFIND");
  await ask("/healthz");
  expect(await scrape()).toMatchObject({
    "kubelet_http_requests_total{long_running=false,method=other,path=other,server_type=readonly}": 1,
    "kubelet_http_inflight_requests{long_running=false,method=GET,path=healthz,server_type=readonly}": 0,
    "kubelet_http_inflight_requests{long_running=false,method=GET,path=metrics,server_type=readonly}": 1,
  });
  expect(await scrape("/metrics/slis")).toMatchObject({ "kubernetes_healthcheck{name=syncloop,type=healthz}": 1 });
});
