import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { Profile } from "pprof-format";
import { expect } from "vitest";
import {
  callKubelet,
  container,
  eventually,
  facts,
  idle,
  isFinished,
  isHealthy,
  openKubelet,
  test,
  uidOf,
  until,
  waitsFor,
} from "../harness/index.ts";
import { scrape, sumOf } from "../harness/scrape.ts";

test("/metrics counts a pod's start, its volumes and the calls that it took", async ({ ns, expect }) => {
  const before = await scrape("/metrics");
  const volumeMounts = [{ name: "scratch", mountPath: "/scratch" }];
  await ns.start("p", {
    initContainers: [container("true", { name: "init" })],
    containers: [container(idle, { volumeMounts })],
    volumes: [{ name: "scratch", emptyDir: {} }],
  });
  const counters: [string, Record<string, string>?][] = [
    ["kubelet_started_pods_total"],
    ["kubelet_started_containers_total", { container_type: "init_container" }],
    ["kubelet_runtime_operations_total", { operation_type: "run_podsandbox" }],
    ["kubelet_pod_start_duration_seconds_count"],
    ["kubelet_pod_start_sli_duration_seconds_count"],
    ["kubelet_pod_worker_duration_seconds_count", { operation_type: "create" }],
    ["kubelet_pod_status_sync_duration_seconds_count"],
    ["kubelet_cgroup_manager_duration_seconds_count", { operation_type: "create" }],
    ["kubelet_pleg_relist_duration_seconds_count"],
    ["storage_operation_duration_seconds_count", { volume_plugin: "kubernetes.io/empty-dir", status: "success" }],
    ["rest_client_requests_total", { method: "PATCH", code: "200" }],
    ["kubelet_http_requests_total", { path: "metrics", method: "GET", server_type: "readwrite" }],
    ["process_cpu_seconds_total"],
  ];
  const unmoved = async (): Promise<unknown[]> => {
    const after = await scrape("/metrics");
    return counters.filter((counter) => sumOf(after, ...counter) <= sumOf(before, ...counter));
  };
  await eventually(async () => expect(await unmoved()).toEqual([]), { intervalMs: 2000 });

  const now = await scrape("/metrics");
  expect(sumOf(now, "kubelet_node_name", { node: facts.nodeName })).toBe(1);
  expect(sumOf(now, "kubelet_running_pods")).toBeGreaterThan(0);
  expect(sumOf(now, "kubelet_running_containers", { container_state: "running" })).toBeGreaterThan(0);
  const ready = { plugin_name: "kubernetes.io/empty-dir", state: "actual_state_of_world" };
  expect(sumOf(now, "volume_manager_total_volumes", ready)).toBeGreaterThan(0);
  expect(sumOf(now, "process_resident_memory_bytes")).toBeGreaterThan(2 ** 20);
  expect(Date.now() / 1000 - sumOf(now, "process_start_time_seconds")).toSatisfy(
    (age: number) => age > 0 && age < 86_400,
  );
});

test("/metrics counts refused pods and containers that cannot start, by reason", async ({ ns }) => {
  await ns.create("huge", { containers: [container(idle, { resources: { requests: { cpu: "1000" } } })] });
  await ns.create("absent", { containers: [container(idle, { image: "absent:1", imagePullPolicy: "Never" })] });
  await ns.wait("huge", isFinished);
  await ns.wait("absent", waitsFor("ErrImageNeverPull"));
  const families = await scrape("/metrics");
  expect(sumOf(families, "kubelet_admission_rejections_total", { reason: "OutOfcpu" })).toBeGreaterThan(0);
  expect(sumOf(families, "kubelet_started_containers_errors_total", { code: "ErrImageNeverPull" })).toBeGreaterThan(0);
});

test("/metrics/probes counts a pod's probes until the pod is deleted", async ({ ns }) => {
  const readinessProbe = { exec: { command: ["true"] }, timeoutSeconds: 30 };
  const pod = await ns.start("p", { containers: [container(idle, { readinessProbe })] });
  const probe = { namespace: ns.name, pod: "p", container: "main", probe_type: "Readiness" };
  const families = await scrape("/metrics/probes");
  expect(
    sumOf(families, "prober_probe_total", { ...probe, pod_uid: uidOf(pod), result: "successful" }),
  ).toBeGreaterThan(0);
  expect(sumOf(families, "prober_probe_duration_seconds_count", probe)).toBeGreaterThan(0);
  await ns.delete("p");
  await until("the pod's series to go", async () => !(await callKubelet("/metrics/probes")).body.includes(ns.name));
});

test("/metrics/slis counts health checks", async () => {
  const ping = { name: "ping", type: "healthz" };
  const before = sumOf(await scrape("/metrics/slis"), "kubernetes_healthchecks_total", ping);
  expect(await isHealthy()).toBe(true);
  const after = await scrape("/metrics/slis");
  expect(sumOf(after, "kubernetes_healthchecks_total", { ...ping, status: "success" })).toBeGreaterThan(before);
  expect(sumOf(after, "kubernetes_healthcheck", ping)).toBe(1);
});

test("/debug/pprof serves CPU and heap profiles to callers with credentials", async () => {
  for (const [name, type] of Object.entries({ profile: "cpu", heap: "inuse_space", allocs: "alloc_space" })) {
    const path = `/debug/pprof/${name}?seconds=2`;
    expect((await callKubelet(path, {})).status).toBe(401);
    const bytes = await buffer(await openKubelet(path));
    const { sampleType, stringTable } = Profile.decode(gunzipSync(bytes));
    expect(sampleType.map((each) => stringTable.strings[Number(each.type)])).toContain(type);
  }
});

test("/configz shows the configuration under one key", async () => {
  const shown: unknown = JSON.parse((await callKubelet("/configz")).body);
  expect(shown).toMatchObject({ kubeletconfig: { clusterDomain: "cluster.local" } });
});
