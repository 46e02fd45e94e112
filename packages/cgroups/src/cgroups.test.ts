import { createRecordingLogger, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { describe, expect, test } from "vitest";
import { createCgroups, type CgroupsOptions } from "./index.ts";

const ROOT = "/sys/fs/cgroup";
const POD = "kubepods/burstable/poduid-web";
const capacity = () => ({ cpu: "4", memory: "8Gi", "hugepages-2Mi": "8Mi" });

const sized = (name: string, requests: Record<string, string>, limits: Record<string, string> = {}) =>
  makePod(name, { containers: [makeContainer("main", { resources: { requests, limits } })] });
const web = (cpu = "500m", memory = "128Mi") => sized("web", { cpu: "250m", memory: "1Mi" }, { cpu, memory });

function setUp(version: 1 | 2, options: Partial<CgroupsOptions> = {}) {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock, cgroupVersion: version });
  const logger = createRecordingLogger();
  const restart = () => createCgroups({ capacity, host, clock, logger, ...options });
  const pathOf = (cgroup: string, controller: string) =>
    version === 1 ? `${ROOT}/${controller}/${cgroup}` : `${ROOT}/${cgroup}`;
  const read = (cgroup: string, ...files: string[]) =>
    files.map((file) => host.now.readText(`${pathOf(cgroup, file.split(".")[0]!)}/${file}`).trim());
  return { cgroups: restart(), restart, host, clock, logger, pathOf, read };
}

test.each([1, 2] as const)("under v%d a pod's memory limit is not lowered below what it uses", async (version) => {
  const { cgroups, restart, host, pathOf, read } = setUp(version);
  const [usage, limit] = version === 1 ? ["usage_in_bytes", "limit_in_bytes"] : ["current", "max"];
  await cgroups.ensure(web());
  host.put(`${pathOf(POD, "memory")}/memory.${usage}`, "100000000\n");
  for (const agent of [cgroups, restart()]) {
    await expect(agent.ensure(web("500m", "64Mi"))).rejects.toThrow("(67108864) below current usage (100000000)");
    await agent.ensure(web("500m", "64Mi"), "grow");
  }
  expect(read(POD, `memory.${limit}`)).toEqual(["134217728"]);
});

describe("v1", () => {
  test("kubepods gets the capacity less the reservations", async () => {
    const { cgroups, host, read } = setUp(1, {
      kubeReserved: { cpu: "500m", memory: "1Gi" },
      systemReserved: { cpu: "500m", pid: "1000" },
    });
    host.put("/proc/sys/kernel/pid_max", "4194304\n");
    host.put("/proc/sys/kernel/threads-max", "31000\n");
    await cgroups.prepare();
    const files = ["cpu.shares", "memory.limit_in_bytes", "pids.max", "hugetlb.2MB.limit_in_bytes"];
    expect(read("kubepods", ...files)).toEqual(["3072", `${7 * 2 ** 30}`, "30000", `${2n ** 62n}`]);
    expect(read("kubepods/besteffort", "cpu.shares")).toEqual(["2"]);
  });

  test("a pod gets its limits, and a cpuset that can take processes", async () => {
    const { cgroups, read } = setUp(1, { podPidsLimit: 100, cpuCfsQuotaPeriodMs: 50 });
    await cgroups.ensure(web());
    expect(read(POD, "cpu.shares", "cpu.cfs_quota_us", "cpu.cfs_period_us")).toEqual(["256", "25000", "50000"]);
    expect(read(POD, "memory.limit_in_bytes", "pids.max", "hugetlb.2MB.limit_in_bytes")).toEqual([
      "134217728",
      "100",
      "0",
    ]);
    expect(read(POD, "cpuset.cpus", "cpuset.mems")).toEqual(["0-3", "0"]);
  });

  test("a cpuset that someone narrowed stays narrow after a restart", async () => {
    const { cgroups, restart, host, pathOf, read } = setUp(1);
    await cgroups.ensure(web());
    host.now.write(`${pathOf(POD, "cpuset")}/cpuset.cpus`, "1");
    await restart().ensure(web());
    expect(read(POD, "cpuset.cpus")).toEqual(["1"]);
  });

  test("the burstable weight follows its pods, and does not dip at a restart", async () => {
    const { cgroups, restart, clock, read } = setUp(1);
    const service = start(cgroups);
    await Promise.all([sized("a", { cpu: "1" }), sized("b", { cpu: "250m" })].map((pod) => cgroups.ensure(pod)));
    await clock.advance(1000);
    expect(read("kubepods/burstable", "cpu.shares")).toEqual(["1280"]);
    await cgroups.remove("uid-b");
    await clock.advance(1000);
    expect(read("kubepods/burstable", "cpu.shares")).toEqual(["1024"]);
    await service.stop();
    expect(clock.pendingTimers()).toBe(0);
    await restart().prepare();
    expect(read("kubepods/burstable", "cpu.shares")).toEqual(["1024"]);
  });

  test("a missing controller is named", async () => {
    const { cgroups, host } = setUp(1);
    host.now.mounts.unmount(`${ROOT}/memory`);
    await expect(cgroups.ensure(web())).rejects.toThrow("no cgroup v1 controller for memory");
  });

  test("without the hugetlb controller a pod runs, with a warning if it wants huge pages", async () => {
    const { cgroups, host, logger } = setUp(1);
    host.now.mounts.unmount(`${ROOT}/hugetlb`);
    await cgroups.ensure(web());
    await cgroups.ensure(sized("db", { cpu: "1", "hugepages-2Mi": "4Mi" }));
    expect(logger.lines.filter((line) => line.includes("hugetlb"))).toEqual([expect.stringContaining("default/db")]);
  });

  test("hierarchies that a later mount covers are ignored", async () => {
    const { cgroups, host } = setUp(1);
    host.now.mounts.mount({ source: "tmpfs", type: "tmpfs", target: ROOT });
    await expect(cgroups.prepare()).rejects.toThrow("no cgroup filesystem is mounted");
  });
});

describe("v2", () => {
  test("controllers are handed down to a pod under a nested root", async () => {
    const { cgroups, host, read } = setUp(2, { cgroupRoot: "/outer/inner", podPidsLimit: 100 });
    await expect(cgroups.prepare()).rejects.toThrow('cgroupRoot "/outer/inner" does not exist');
    host.now.makeDir(`${ROOT}/outer/inner`);
    await cgroups.ensure(web());
    expect(cgroups.parentOf(web())).toBe(`/outer/inner/${POD}`);
    const files = ["cpu.weight", "cpu.max", "memory.max", "pids.max", "hugetlb.2MB.max"];
    expect(read(`outer/inner/${POD}`, ...files)).toEqual(["10", "50000 100000", "134217728", "100", "0"]);
  });

  test("a pod has no limit that one of its containers lacks, unless it sets its own", async () => {
    const { cgroups, read } = setUp(2);
    const containers = [...web().spec.containers, makeContainer("free")];
    await cgroups.ensure(makePod("web", { containers }));
    expect(read(POD, "cpu.max", "memory.max")).toEqual(["max", "max"]);
    await cgroups.ensure(
      makePod("web", { containers, resources: { limits: { memory: "1Gi" } }, overhead: { memory: "1Gi" } }),
    );
    expect(read(POD, "cpu.max", "memory.max")).toEqual(["max", `${2 ** 31}`]);
  });

  test("without cpuCfsQuota there is no quota", async () => {
    const { cgroups, read } = setUp(2, { cpuCfsQuota: false });
    await cgroups.ensure(web());
    expect(read(POD, "cpu.max")).toEqual(["max"]);
  });

  test("without cgroupsPerQos nothing is touched", async () => {
    const { cgroups, host } = setUp(2, { cgroupsPerQos: false });
    await cgroups.ensure(web());
    expect([cgroups.parentOf(web()), host.now.stat(`${ROOT}/kubepods`)]).toEqual(["", undefined]);
  });
});

describe.each([1, 2] as const)("v%i", (version) => {
  const limitFiles = version === 1 ? ["cpu.cfs_quota_us", "memory.limit_in_bytes"] : ["cpu.max", "memory.max"];

  test("each QoS class has its place, and a restarted agent finds and removes them all", async () => {
    const { cgroups, restart } = setUp(version);
    const fixed = { cpu: "1", memory: "1Gi" };
    const pods = [sized("g", fixed, fixed), web(), makePod("e")];
    await Promise.all(pods.map((pod) => cgroups.ensure(pod)));
    expect(pods.map(cgroups.parentOf)).toEqual(["/kubepods/poduid-g", `/${POD}`, "/kubepods/besteffort/poduid-e"]);
    const next = restart();
    expect(await next.list()).toEqual(["uid-g", "uid-web", "uid-e"]);
    await Promise.all(["uid-g", "uid-web", "uid-e", "uid-never"].map((uid) => next.remove(uid)));
    expect(await next.list()).toEqual([]);
  });

  test("an unchanged pod costs one look, and no write", async () => {
    const { cgroups, host } = setUp(version);
    await cgroups.ensure(web());
    const calls: string[] = [];
    host.intercept = (operation) => void calls.push(operation);
    await cgroups.ensure(web(), "grow");
    await cgroups.ensure(web());
    expect(calls).toEqual(["stat", "stat"]);
  });

  test.each(["the same agent", "a restarted agent"])("a resize by %s raises first and lowers last", async (who) => {
    const { cgroups, restart, read } = setUp(version);
    await cgroups.ensure(web("500m", "128Mi"), "grow");
    const agent = who === "the same agent" ? cgroups : restart();
    const limits = () => read(POD, ...limitFiles).map((text) => Number.parseInt(text));
    await agent.ensure(web("1", "64Mi"), "grow");
    expect(limits()).toEqual([100_000, 128 * 2 ** 20]);
    await agent.ensure(web("1", "64Mi"));
    expect(limits()).toEqual([100_000, 64 * 2 ** 20]);
  });

  test("a limit that the kernel refuses is named, and tried again", async () => {
    const { cgroups, host, read } = setUp(version);
    await cgroups.ensure(web());
    host.intercept = (operation, path) => {
      if (operation === "write" && path.endsWith(limitFiles[1]!)) throw new Error("busy");
    };
    await expect(cgroups.ensure(web("500m", "2Mi"))).rejects.toThrow(/cannot set memory\..* to 2097152: busy/);
    host.intercept = undefined;
    await cgroups.ensure(web("500m", "2Mi"));
    expect(read(POD, limitFiles[1]!)).toEqual(["2097152"]);
  });

  test("removal kills stragglers at any depth, and no other pod's", async () => {
    const { cgroups, host, clock, pathOf } = setUp(version);
    await Promise.all([cgroups.ensure(web()), cgroups.ensure(makePod("e"))]);
    host.put(`${pathOf(POD, "memory")}/container/inner/cgroup.procs`, "4321\n");
    host.put(`${pathOf("kubepods/besteffort/poduid-e", "memory")}/cgroup.procs`, "99\n");
    await clock.drive(cgroups.remove("uid-web"));
    expect([host.killedPids, await cgroups.list()]).toEqual([[4321], ["uid-e"]]);
  });

  test("removal gives up on a process that it cannot kill, and never kills the agent", async () => {
    const { cgroups, host, clock, pathOf } = setUp(version);
    await cgroups.ensure(web());
    host.put(`${pathOf(POD, "memory")}/cgroup.procs`, `0\n${host.machine.pid}\n`);
    await expect(clock.drive(cgroups.remove("uid-web"))).rejects.toThrow(`/${POD}`);
    expect(host.killedPids).toEqual([]);
  });

  test("a UID cannot name a cgroup outside its own", async () => {
    await expect(setUp(version).cgroups.remove("x/../..")).rejects.toThrow("cannot name a cgroup");
  });
});

test("a threaded cgroup, which refuses to list processes, does not keep its pod's from being removed", async () => {
  const { cgroups, host, clock } = setUp(2);
  await cgroups.ensure(web());
  host.put(`${ROOT}/${POD}/container/cgroup.procs`, "4321\n");
  host.now.makeDir(`${ROOT}/${POD}/container/threads`);
  host.intercept = (_, path) => {
    if (path.endsWith("/threads/cgroup.procs")) throw Object.assign(new Error("not supported"), { code: "ENOTSUP" });
  };
  await clock.drive(cgroups.remove("uid-web"));
  expect([host.killedPids, await cgroups.list()]).toEqual([[4321], []]);
});
