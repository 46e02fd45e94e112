import { sleep } from "@kubelet-ts/base";
import { createVirtualClock } from "@kubelet-ts/base/testing";
import { readAll } from "@kubelet-ts/host";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { createLayout, type ObservedPod, type Pod } from "@kubelet-ts/kube-model";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createStats, type Body, type StatsOptions } from "./index.ts";

const MIB = 2 ** 20;
const POD = "/kubepods/burstable/podu";
const [APP, SANDBOX] = [`${POD}/cri-containerd-app1.scope`, `${POD}/cri-containerd-box1.scope`];
const PAST_2_53 = 9_007_199_254_741_001_000n;
const PRESSURE =
  "some avg10=1.00 avg60=2.00 avg300=3.00 total=2500000\nfull avg10=0.50 avg60=0.00 avg300=0.00 total=500000\n";
const layout = createLayout();
const { signal } = new AbortController();

const pod: Pod = {
  metadata: { name: "web", namespace: "shop", uid: "u" },
  spec: {
    containers: [{ name: "app" }],
    volumes: [
      { name: "scratch", emptyDir: {} },
      { name: "memory", emptyDir: { medium: "Memory" } },
      { name: "data", persistentVolumeClaim: { claimName: "orders" } },
      { name: "host", hostPath: { path: "/etc" } },
    ],
  },
};

/** One cgroup in each version's files: 30 MiB used, of which 10 are idle page cache, under a limit of 100. */
function cgroupFiles(version: 1 | 2, cpuNs: bigint): Record<string, string> {
  if (version === 2) {
    return {
      "cpu.stat": `usage_usec ${cpuNs / 1000n}\nuser_usec 1500000\nsystem_usec 500000\nnr_periods 9\nnr_throttled 4\nthrottled_usec 250000\n`,
      "cpu.max": "50000 100000\n",
      "cpu.weight": "1\n",
      "cpu.pressure": PRESSURE,
      "memory.current": `${30 * MIB}\n`,
      "memory.max": `${100 * MIB}\n`,
      "memory.swap.current": `${MIB}\n`,
      "memory.swap.max": `${4 * MIB}\n`,
      "memory.stat": `anon ${12 * MIB}\nfile ${18 * MIB}\nfile_mapped 5\ninactive_file ${10 * MIB}\npgfault 70\npgmajfault 7\n`,
      "memory.events": "low 0\nmax 3\noom 2\noom_kill 1\n",
      "pids.current": "5\n",
      "io.stat": "8:0 rbytes=4096 wbytes=8192 rios=1 wios=2 dbytes=0 dios=0\n",
    };
  }
  return {
    "cpuacct.usage": `${cpuNs}\n`,
    "cpuacct.stat": "user 150\nsystem 50\n",
    "cpu.stat": "nr_periods 9\nnr_throttled 4\nthrottled_time 250000000\n",
    "cpu.cfs_quota_us": "50000\n",
    "cpu.cfs_period_us": "100000\n",
    "cpu.shares": "2\n",
    "cpu.pressure": PRESSURE,
    "memory.usage_in_bytes": `${30 * MIB}\n`,
    "memory.limit_in_bytes": `${100 * MIB}\n`,
    "memory.memsw.limit_in_bytes": `${104 * MIB}\n`,
    "memory.stat": `rss 1\ntotal_rss ${12 * MIB}\ntotal_cache ${18 * MIB}\ntotal_swap ${MIB}\ntotal_inactive_file ${10 * MIB}\ntotal_pgfault 70\ntotal_pgmajfault 7\n`,
    "memory.failcnt": "3\n",
    "memory.oom_control": "oom_kill_disable 0\nunder_oom 0\noom_kill 1\n",
    "pids.current": "5\n",
    "blkio.throttle.io_service_bytes_recursive": "8:0 Read 4096\n8:0 Write 8192\nTotal 12288\n",
    "blkio.throttle.io_serviced_recursive": "8:0 Read 1\n8:0 Write 2\nTotal 3\n",
  };
}

function setUp(version: 1 | 2, options: Partial<StatsOptions> = {}) {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  // A plain folder in place of the fake's cgroup filesystem, so that any file can be put there.
  host.now.mounts.unmount("/sys/fs/cgroup");
  const hierarchyOf = (file: string) =>
    version === 2 ? "" : file.endsWith("pressure") ? "unified" : file.replace("cgroup.", "memory.").split(".")[0];
  const put = (cgroup: string, file: string, text: string) =>
    host.put(`/sys/fs/cgroup/${hierarchyOf(file)}${cgroup}/${file}`, text);
  const fill = (cgroup: string, cpuNs: bigint) =>
    Object.entries(cgroupFiles(version, cpuNs)).forEach(([file, text]) => put(cgroup, file, text));
  if (version === 2) put("", "cgroup.controllers", "cpu memory\n");
  for (const cgroup of ["", "/kubepods", "/kubepods/burstable", POD, SANDBOX]) fill(cgroup, 2_000_000_000n);
  fill(APP, PAST_2_53);
  fill(`${POD}/conmon-app1.scope`.replace("conmon", "cri-conmon"), 1000n);
  if (version === 2) host.now.remove("/sys/fs/cgroup/memory.current");
  put(APP, "cgroup.procs", "21\n22\n");
  put(SANDBOX, "cgroup.procs", "20\n");

  host.put("/proc/meminfo", "MemTotal:  1048576 kB\nSwapTotal:  65536 kB\nSwapFree:  63488 kB\n");
  host.put("/proc/loadavg", "0.1 0.2 0.3 2/345 999\n");
  host.put("/proc/diskstats", "   8  0 sda 1 2 3 4000 5 6 7 8 9 10 11\n");
  host.put(
    "/proc/20/net/dev",
    "    lo: 1 1 0 0 0 0 0 0 1 1 0 0 0 0 0 0\n  eth0: 100 2 3 4 0 0 0 0 500 6 7 8 0 0 0 0\n",
  );
  host.put("/proc/21/limits", "Max open files            1024                 4096                 files\n");
  host.now.makeDir("/proc/21/fd");
  host.now.symlink("socket:[1]", "/proc/21/fd/3");
  host.now.symlink("/dev/null", "/proc/21/fd/0");
  const volumePath = (_: string, name: string) => (name === "host" ? "/etc" : layout.volumeDir("u", "plugin", name));
  for (const name of ["scratch", "memory", "data"]) host.put(`${volumePath("u", name)}/file`, "x".repeat(8192));
  host.put(`${layout.podLogDir(pod)}/app/0.log`, "line\n");
  host.put(layout.hostsFile("u"), "127.0.0.1 localhost\n");

  const longAgo = clock.nowMs() - 3_600_000;
  const observed = {
    sandboxes: [{ id: "box1", ready: true, createdAtMs: longAgo, hostNetwork: false }],
    containers: [
      { id: "app1", name: "app", state: "running", createdAtMs: longAgo, image: 'a"b' },
      { id: "init1", name: "init", state: "exited" },
    ],
  } as unknown as ObservedPod;
  const unimplemented = () => vi.fn().mockRejectedValue(new Error("unknown method"));
  const layer = {
    attributes: { id: "app1" },
    writableLayer: { usedBytes: { value: 40_960n }, inodesUsed: { value: 10n } },
  };
  const runtime = {
    listContainerStats: vi.fn().mockResolvedValue({ stats: [layer] }),
    podSandboxStatus: vi.fn().mockResolvedValue({ info: { info: '{"image":"pause:1"}' } }),
    podSandboxStats: unimplemented(),
    listMetricDescriptors: unimplemented(),
    listPodSandboxMetrics: unimplemented(),
  };
  const imageFilesystems = [{ fsId: { mountpoint: "/var" }, usedBytes: { value: 77n } }];
  const touched: string[] = [];
  host.intercept = (operation, path) => void touched.push(`${operation} ${path}`);
  const stats = createStats({
    nodeName: "node",
    pods: { list: () => [pod], observed: () => observed },
    cgroupOf: () => POD,
    podsCgroup: () => "/kubepods",
    images: { imageFsInfo: vi.fn().mockResolvedValue({ imageFilesystems, containerFilesystems: [] }) },
    volumePath,
    runtime,
    host,
    clock,
    ...options,
  });
  const life = new AbortController();
  const running = stats.run(life.signal);
  onTestFinished(() => {
    life.abort();
    return running;
  });

  const text = async (body: Promise<Body>) => Buffer.from(await readAll(await clock.drive(body), Infinity)).toString();
  const summary = async (onlyCpuAndMemory = false) =>
    JSON.parse(await text(stats.summary({ onlyCpuAndMemory }, signal)));
  return { clock, host, stats, runtime, touched, put, fill, text, summary, volumePath, observed };
}

/** The series of one cgroup, without the labels that name it and without timestamps. */
function seriesOf(text: string, cgroup: string): string[] {
  const lines = text.split("\n").filter((line) => line.includes(`id="${cgroup}"`));
  return lines.map((line) => line.replace(/container=.*pod="\w*",?/, "").replace(/(\} \S+) \d+$/, "$1"));
}

describe.each([1, 2] as const)("on cgroup v%d", (version) => {
  test("the activity has the counters of the node, the pod and its running containers", async () => {
    const { stats, clock } = setUp(version);
    const { node, pods } = await clock.drive(stats.sampleActivity(signal));
    const counters = { cpuSeconds: 2, workingSetBytes: 20 * MIB, readBytes: 4096, writtenBytes: 8192 };
    expect(node).toMatchObject(counters);
    expect(pods.get("u")).toMatchObject({ ...counters, receivedBytes: 100, sentBytes: 500 });
    expect([...pods.get("u")!.containers]).toMatchObject([["app", { readBytes: 4096, receivedBytes: undefined }]]);
  });

  test("the summary has the kernel's figures for the node, the pod and its running containers", async () => {
    const { node, pods } = await setUp(version).summary();
    expect(node).toMatchObject({
      memory: { usageBytes: 30 * MIB, workingSetBytes: 20 * MIB, availableBytes: 1004 * MIB },
      swap: { swapUsageBytes: 2 * MIB, swapAvailableBytes: 62 * MIB },
      rlimit: { maxpid: 63_000, curproc: 345 },
      runtime: { imageFs: { usedBytes: 77 }, containerFs: { usedBytes: 77 } },
      systemContainers: [{ name: "pods", memory: { availableBytes: 80 * MIB } }],
    });
    expect(pods).toMatchObject([
      {
        podRef: { name: "web", namespace: "shop", uid: "u" },
        network: { name: "eth0", rxBytes: 100, txErrors: 7, interfaces: [{ name: "eth0" }] },
        process_stats: { process_count: 2 },
        containers: [
          {
            name: "app",
            cpu: { psi: { some: { total: 2_500_000, avg60: 2 }, full: { avg10: 0.5 } } },
            memory: { availableBytes: 80 * MIB, rssBytes: 12 * MIB, pageFaults: 70, majorPageFaults: 7 },
            swap: { swapUsageBytes: MIB, swapAvailableBytes: 3 * MIB },
          },
        ],
      },
    ]);
  });

  test("a nanosecond counter past 2^53 is an exact JSON number", async () => {
    const { stats, text } = setUp(version);
    expect(await text(stats.summary({}, signal))).toContain(`"usageCoreNanoSeconds":${PAST_2_53},`);
  });

  test("the first request measures a rate of its own, and the next one takes it since the first", async () => {
    const { clock, fill, summary } = setUp(version);
    clock.after(100, () => fill(APP, PAST_2_53 + 125_000_000n));
    const firstAtMs = clock.nowMs();
    expect((await summary()).pods[0].containers[0].cpu.usageNanoCores).toBe(250_000_000);
    await clock.advance(firstAtMs + 10_000 - clock.nowMs());
    fill(APP, PAST_2_53 + 1_000_000_000n);
    expect((await summary()).pods[0].containers[0].cpu.usageNanoCores).toBe(100_000_000);
    expect(clock.nowMs()).toBe(firstAtMs + 10_000);
  });

  test("cAdvisor's series are in its units, and the network is the sandbox's", async () => {
    const { stats, text } = setUp(version);
    const metrics = await text(stats.cadvisorMetrics(signal));
    expect(seriesOf(metrics, APP)).toEqual(
      expect.arrayContaining([
        "container_cpu_user_seconds_total{} 1.5",
        "container_cpu_cfs_throttled_seconds_total{} 0.25",
        "container_spec_cpu_quota{} 50000",
        "container_spec_cpu_shares{} 2",
        `container_memory_cache{} ${18 * MIB}`,
        "container_memory_failcnt{} 3",
        "container_oom_events_total{} 1",
        "container_pressure_cpu_waiting_seconds_total{} 2.5",
        'container_fs_writes_bytes_total{device="/dev/sda"} 8192',
        'container_fs_writes_total{device="/dev/sda"} 2',
        "container_threads{} 5",
        "container_file_descriptors{} 2",
        "container_sockets{} 1",
        'container_ulimits_soft{ulimit="max_open_files"} 1024',
      ]),
    );
    expect(seriesOf(metrics, SANDBOX)).toContain('container_network_transmit_bytes_total{interface="eth0"} 500');
    expect(metrics).toContain(`{container="",id="${SANDBOX}",image="pause:1",name="box1",namespace="shop",pod="web"}`);
    expect(metrics).toContain(`{container="app",id="${APP}",image="a\\"b",name="app1",namespace="shop",pod="web"}`);
    const series = metrics.match(/^\w+\{.*\}/gm)!;
    expect(new Set(series).size).toBe(series.length);
  });

  test("figures for eviction are read afresh at each call", async () => {
    const { clock, stats, put, touched } = setUp(version);
    expect((await stats.sampleMemory(signal)).pods?.availableBytes).toBe(80 * MIB);
    expect(touched.filter((line) => line.includes(POD))).toEqual([]);
    for (const cgroup of ["/kubepods", POD])
      put(cgroup, version === 1 ? "memory.usage_in_bytes" : "memory.current", `${90 * MIB}\n`);
    expect(await stats.sampleMemory(signal)).toMatchObject({
      node: { capacityBytes: 1024 * MIB },
      pods: { availableBytes: 20 * MIB },
    });
    expect(await clock.drive(stats.sampleNode(signal))).toMatchObject({
      pids: { capacity: 63_000, used: 345 },
      imageFs: { usedBytes: 77 },
    });
    expect(await stats.samplePods({}, signal)).toEqual([{ pod, workingSetBytes: 80 * MIB, processes: 2 }]);
  });
});

test("nothing is read while nobody asks, and callers close in time share one reading", async () => {
  const { clock, stats, text, touched } = setUp(2);
  const readings = () => touched.filter((line) => line.endsWith(`${APP}/memory.current`)).length;
  await clock.advance(600_000);
  expect(touched).toEqual([]);
  await Promise.all([text(stats.resourceMetrics(signal)), text(stats.cadvisorMetrics(signal))]);
  await text(stats.summary({}, signal));
  expect(readings()).toBe(1);
  const before = touched.length;
  await clock.advance(600_000);
  expect(touched).toHaveLength(before);
  const metrics = await text(stats.resourceMetrics(signal));
  expect(readings()).toBe(2);
  expect(metrics).toContain(`pod_cpu_usage_seconds_total{namespace="shop",pod="web"} 2 ${clock.nowMs()}\n`);
});

test("a summary of CPU and memory touches no disk and no runtime", async () => {
  const { summary, touched, runtime } = setUp(2);
  const { pods } = await summary(true);
  expect(Object.keys(pods[0])).toEqual(["podRef", "startTime", "containers", "cpu", "memory", "swap"]);
  expect(touched.filter((line) => line.includes("/var"))).toEqual([]);
  expect(runtime.listContainerStats).not.toHaveBeenCalled();
});

test("ephemeral storage is the layers, the logs, the hosts file and the volumes on the node's disk", async () => {
  const { summary, stats, clock, host } = setUp(2);
  const [web] = (await summary()).pods;
  expect(web["ephemeral-storage"]).toMatchObject({ usedBytes: 40_960 + 4096 + 4096 + 12_288, inodesUsed: 14 });
  expect(web.volume).toMatchObject([
    { name: "scratch", usedBytes: 12_288 },
    { name: "memory", usedBytes: 12_288 },
    { name: "data", pvcRef: { name: "orders", namespace: "shop" } },
  ]);
  const metrics = await clock.drive(stats.volumeMetrics(signal));
  expect(metrics).toContain(
    `_capacity_bytes{namespace="shop",persistentvolumeclaim="orders"} ${host.usage.capacityBytes}\n`,
  );
  expect(metrics).toContain('_log_filesystem_used_bytes{container="app",namespace="shop",pod="web",uid="u"} 4096\n');
});

test("disk usage is measured once a period, unless a caller needs it fresher", async () => {
  const { summary, stats, clock, host, volumePath } = setUp(2);
  const scratchBytes = async () => (await summary()).pods[0].volume[0].usedBytes;
  const grow = (name: string) => host.put(`${volumePath("u", "scratch")}/${name}`, "x");
  await scratchBytes();
  grow("second");
  await clock.advance(30_000);
  expect(await scratchBytes()).toBe(12_288);
  await clock.advance(30_000);
  expect(await scratchBytes()).toBe(16_384);
  grow("third");
  const [fresh] = await clock.drive(stats.samplePods({ maxStorageAgeMs: 0 }, signal));
  expect(fresh?.storage?.volumes[0]?.usedBytes).toBe(20_480);
});

test("a limit is read again as soon as the runtime tells of a resize, and otherwise after two minutes", async () => {
  const { summary, clock, put, observed } = setUp(2);
  async function availableMib(limitMib: number, afterMs: number) {
    put(APP, "memory.max", `${limitMib * MIB}\n`);
    await clock.advance(afterMs);
    return (await summary()).pods[0].containers[0].memory.availableBytes / MIB;
  }
  expect([await availableMib(100, 0), await availableMib(90, 15_000), await availableMib(90, 120_000)]).toEqual([
    80, 80, 70,
  ]);
  Object.assign(observed.containers[0]!, { resources: { memoryLimitBytes: 1n } });
  expect([await availableMib(60, 15_000), await availableMib(50, 15_000)]).toEqual([40, 30]);
});

test("a negative period turns volumes off", async () => {
  expect((await setUp(2, { diskPeriodMs: -1 }).summary()).pods[0].volume).toBeUndefined();
});

test("a walk that hangs delays one request a little, is not started again, and hides nothing else", async () => {
  const { summary, clock, host } = setUp(2);
  const held: (() => void)[] = [];
  host.intercept = (operation, path) =>
    operation === "diskUsage" && path.endsWith("/scratch") ? new Promise((resolve) => held.push(resolve)) : undefined;
  const startMs = clock.nowMs();
  expect((await summary()).pods[0].volume).toMatchObject([{ name: "memory" }, { name: "data" }]);
  expect(clock.nowMs() - startMs).toBe(1500);
  await clock.advance(70_000);
  await summary();
  expect([clock.nowMs() - startMs, held.length]).toEqual([71_500, 1]);
  held[0]!();
  await clock.advance(1);
  expect((await summary()).pods[0].volume).toHaveLength(3);
});

test("a caller that wants the present waits for a slow walk", async () => {
  const { stats, clock, host } = setUp(2);
  host.intercept = (operation, path) =>
    operation === "diskUsage" && path.endsWith("/scratch") ? sleep(clock, 40_000, signal) : undefined;
  const [sample] = await clock.drive(stats.samplePods({ maxStorageAgeMs: 0 }, signal));
  expect(sample?.storage?.volumes.map(({ name }) => name)).toContain("scratch");
});

test("with the runtime down, the kernel's figures are still served", async () => {
  const { summary, runtime } = setUp(2, { images: { imageFsInfo: vi.fn().mockRejectedValue(new Error("down")) } });
  runtime.listContainerStats.mockRejectedValue(new Error("down"));
  const [app] = (await summary()).pods[0].containers;
  expect([app.memory.workingSetBytes, app.logs.usedBytes, app.rootfs]).toEqual([20 * MIB, 4096, undefined]);
});

test("a container whose cgroup tells nothing has the runtime's stats and metrics", async () => {
  const { clock, stats, fill, runtime, summary, text } = setUp(2);
  fill(APP, 0n);
  const startMs = clock.nowMs();
  runtime.listContainerStats.mockImplementation(async () => {
    const cpu = { timestamp: 0n, usageCoreNanoSeconds: { value: BigInt(clock.nowMs() - startMs) * 500_000n } };
    return { stats: [{ attributes: { id: "app1" }, cpu, memory: { workingSetBytes: { value: 42n } } }] };
  });
  runtime.listMetricDescriptors.mockResolvedValue({ descriptors: [{ name: "container_threads", labelKeys: ["id"] }] });
  const metrics = [{ name: "container_threads", labelValues: ["guest"], value: { value: 8n } }];
  runtime.listPodSandboxMetrics.mockResolvedValue({
    podMetrics: [{ podSandboxId: "box1", metrics: [], containerMetrics: [{ containerId: "app1", metrics }] }],
  });
  expect((await summary()).pods[0]).toMatchObject({
    memory: { workingSetBytes: 20 * MIB },
    containers: [{ cpu: { usageNanoCores: 500_000_000 }, memory: { workingSetBytes: 42 } }],
  });
  expect(seriesOf(await text(stats.cadvisorMetrics(signal)), APP)).toEqual(
    expect.arrayContaining(["container_memory_working_set_bytes{} 42", "container_threads{} 8"]),
  );
});

test("each of the node's filesystems comes with its device", async () => {
  const { stats, clock, host } = setUp(2);
  const devices = async () => {
    const { nodeFs, imageFs, containerFs } = await clock.drive(stats.sampleNode(signal));
    return new Set([nodeFs?.device, imageFs?.device, containerFs?.device]);
  };
  expect(await devices()).toEqual(new Set([host.now.stat("/")?.device]));
  host.now.mounts.mount({ source: "tmpfs", target: layout.rootDir, type: "tmpfs" });
  expect((await devices()).size).toBe(2);
});

test("cores are counted past a processor that is offline", async () => {
  const { stats, text, host } = setUp(2);
  host.now.makeDir("/sys/devices/system/cpu/cpu1");
  for (const cpu of [0, 2, 3, 4])
    host.put(`/sys/devices/system/cpu/cpu${cpu}/topology/thread_siblings_list`, `${cpu}\n`);
  expect(await text(stats.cadvisorMetrics(signal))).toMatch(/^machine_cpu_physical_cores\{.*\} 4$/m);
});
