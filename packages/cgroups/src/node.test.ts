import { KubeletError } from "@kubelet-ts/base";
import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { CriError } from "@kubelet-ts/cri-client";
import { createFakeRuntime } from "@kubelet-ts/cri-client/testing";
import { createFakeDBus, createFakeHost } from "@kubelet-ts/host/testing";
import { createRecordedEvents, makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { describe, expect, test } from "vitest";
import { createCgroups, type CgroupsOptions } from "./index.ts";

const ROOT = "/sys/fs/cgroup";
const GIB = 2 ** 30;
const sized = (name: string, requests: Record<string, string>, limits: Record<string, string> = {}) =>
  makePod(name, { containers: [makeContainer("main", { resources: { requests, limits } })] });
const fixed = { cpu: "1", memory: "2Gi" };
const [guaranteed, burstable] = [sized("g", fixed, fixed), sized("b", { memory: "1Gi" })];

function setUp(version: 1 | 2, options: Partial<CgroupsOptions> = {}) {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock, cgroupVersion: version });
  const events = createRecordedEvents();
  const cri = createFakeRuntime({ clock });
  const ports = { host, clock, events, runtime: cri.client().runtime, dbus: createFakeDBus() };
  const restart = () => createCgroups({ capacity: () => ({ cpu: "4", memory: "8Gi" }), ...ports, ...options });
  const pathOf = (cgroup: string, file: string) =>
    `${ROOT}${version === 1 ? `/${file.split(".")[0]}` : ""}/${cgroup}/${file}`;
  const read = (cgroup: string, file: string) => host.now.readText(pathOf(cgroup, file)).trim();
  const levels = (file: string) =>
    ["kubepods", "kubepods/burstable", "kubepods/besteffort"].map((each) => read(each, file));
  return { cgroups: restart(), restart, host, clock, events, cri, pathOf, read, levels };
}

describe("the driver", () => {
  test("is the runtime's, and nothing is made until that has answered", async () => {
    const { cgroups, cri, host, clock } = setUp(2, { cgroupDriver: "systemd" });
    cri.set({ availability: "down" });
    const service = start(cgroups);
    await clock.advance(600_000);
    expect([cgroups.podsCgroup(), host.now.stat(`${ROOT}/kubepods`)]).toEqual([undefined, undefined]);
    cri.set({ availability: "up" });
    await clock.advance(500);
    expect(cgroups.podsCgroup()).toBe("/kubepods");
    await service.stop();
  });

  test("is the configured one if the runtime cannot say", async () => {
    const { cgroups, cri, clock } = setUp(2, { cgroupDriver: "systemd", cgroupsPerQos: false, cgroupRoot: "/a" });
    cri.failNext("runtimeConfig", new CriError("UNIMPLEMENTED", "unknown method"));
    await clock.drive(cgroups.prepare());
    expect(cgroups.parentOf(burstable)).toBe("/a.slice");
  });

  test("is no longer waited for once the service stops", async () => {
    const { cgroups, cri, clock } = setUp(2);
    cri.set({ availability: "down" });
    const stop = new AbortController();
    const waiting = Promise.allSettled([cgroups.run(stop.signal), cgroups.list()]);
    await clock.advance(1000);
    stop.abort();
    expect((await waiting).map(({ status }) => status)).toEqual(["rejected", "rejected"]);
    expect(clock.pendingTimers()).toBe(0);
  });
});

test.each<[1 | 2, Partial<CgroupsOptions>, string]>([
  [1, { failCgroupV1: true }, "uses cgroup v1, and failCgroupV1"],
  [2, { failSwapOn: true }, "swap on is not supported (/swapfile): turn it off, or set failSwapOn"],
  [
    2,
    { kubeReserved: { pid: "60k" }, systemReserved: { pid: "4000" } },
    "kubeReserved pid=60k plus systemReserved pid=4000 is more than the machine's pid capacity of 63000",
  ],
])("under v%i, %j is refused without a word from the runtime", async (version, options, message) => {
  const { cgroups, host, cri } = setUp(version, options);
  host.put("/proc/swaps", "Filename Type Size Used Priority\n/swapfile file 1024 0 -2\n");
  await expect(cgroups.check()).rejects.toThrow(message);
  expect(cri.calls).toEqual([]);
});

test("a v2 machine without swap passes both checks, and a controller that it lacks is named", async () => {
  const { cgroups, restart, host } = setUp(2, { failSwapOn: true, failCgroupV1: true, podPidsLimit: 10 });
  await cgroups.check();
  host.put(`${ROOT}/cgroup.controllers`, "cpuset memory\n");
  await expect(restart().check()).rejects.toThrow("no cgroup v2 controller for cpu and pids");
});

describe("reservations", () => {
  const reserved = {
    kubeReserved: { cpu: "1", memory: "1Gi", pid: "100" },
    systemReserved: { cpu: "500m", memory: "2Gi" },
    kubeReservedCgroup: "/kube",
    systemReservedCgroup: "/system",
  };

  test("hold their own cgroups, in all or in CPU alone, and lift no other limit there", async () => {
    const { cgroups, host, clock, events, pathOf, read } = setUp(1, {
      ...reserved,
      enforceNodeAllocatable: ["kube-reserved", "system-reserved-compressible"],
    });
    host.put(pathOf("system", "memory.limit_in_bytes"), "4096");
    await expect(clock.drive(cgroups.prepare())).rejects.toThrow(
      'kubeReservedCgroup "/kube": there is no cgroup /kube',
    );
    host.now.makeDir(`${ROOT}/memory/kube`);
    await clock.drive(cgroups.prepare());
    const limitsOf = (cgroup: string) => [read(cgroup, "cpu.shares"), read(cgroup, "memory.limit_in_bytes")];
    expect([...limitsOf("kube"), read("kube", "pids.max")]).toEqual(["1024", `${GIB}`, "100"]);
    expect(limitsOf("system")).toEqual(["512", "4096"]);
    expect(limitsOf("kubepods")).toEqual(["4096", `${8 * GIB}`]);
    expect(events.all.map(({ message }) => message)).toContain("Updated limits on kube reserved cgroup /kube");
  });

  test("leave their cgroups no huge pages, which are all the pods'", async () => {
    const { cgroups, host, clock, read } = setUp(1, {
      ...reserved,
      capacity: () => ({ cpu: "4", memory: "8Gi", "hugepages-2Mi": "8Mi" }),
      enforceNodeAllocatable: ["kube-reserved", "system-reserved-compressible"],
    });
    const owners = ["kube", "system"];
    for (const owner of owners) host.now.makeDir(`${ROOT}/memory/${owner}`);
    await clock.drive(cgroups.prepare());
    expect(owners.map((owner) => read(owner, "hugetlb.2MB.limit_in_bytes"))).toEqual(["0", "0"]);
  });

  test("that leave pods less than they use under v1 hold them there until they fit", async () => {
    const { cgroups, host, clock, events, pathOf, read } = setUp(1, reserved);
    const limit = pathOf("kubepods", "memory.limit_in_bytes");
    host.put(pathOf("kubepods", "memory.usage_in_bytes"), `${6 * GIB}`);
    let refusals = 1;
    host.intercept = (operation, path) => {
      if (operation === "write" && path === limit && refusals-- > 0) throw new KubeletError("EBUSY", "busy");
    };
    const service = start(cgroups);
    await clock.advance(1000);
    expect(read("kubepods", "memory.limit_in_bytes")).toBe(`${6 * GIB}`);
    await clock.advance(60_000);
    expect(read("kubepods", "memory.limit_in_bytes")).toBe(`${5 * GIB}`);
    expect(events.reasons()).toEqual(["FailedNodeAllocatableEnforcement", "NodeAllocatableEnforced"]);
    await service.stop();
  });
});

test("qosReserved and Memory QoS follow the pods' requests, and do not dip at a restart", async () => {
  const options = { memoryQos: true, qosReservedPercent: 50, kubeReserved: { memory: "1Gi" } };
  const { cgroups, restart, clock, levels, read } = setUp(2, options);
  const inGib = () => ["memory.max", "memory.min"].map((file) => levels(file).map((text) => Number(text) / GIB));
  const service = start(cgroups);
  await clock.drive(Promise.all([cgroups.ensure(guaranteed), cgroups.ensure(burstable)]));
  await clock.advance(1000);
  const withBoth = [
    [7, 6, 5.5],
    [3, 1, 0],
  ];
  expect(inGib()).toEqual(withBoth);
  expect(read("kubepods/burstable/poduid-b", "memory.min")).toBe(`${GIB}`);
  await clock.drive(restart().prepare());
  expect(inGib()).toEqual(withBoth);

  await Promise.all([cgroups.remove("uid-g"), cgroups.remove("uid-b")]);
  await clock.advance(1000);
  expect(inGib().flat()).toEqual([7, 7, 7, 0, 0, 0]);
  await service.stop();
});

describe.each([1, 2] as const)("under v%i", (version) => {
  const limitFile = version === 1 ? "memory.limit_in_bytes" : "memory.max";

  test("a level that someone changed is restored within a minute, and an intact one is not written", async () => {
    const { cgroups, host, clock, pathOf, read } = setUp(version);
    const service = start(cgroups);
    await clock.advance(1000);
    host.put(pathOf("kubepods", limitFile), "4096");
    await clock.advance(60_000);
    expect(read("kubepods", limitFile)).toBe(`${8 * GIB}`);
    const writes: string[] = [];
    host.intercept = (operation, path) => {
      if (operation === "write") writes.push(path);
    };
    await clock.advance(180_000);
    expect(writes).toEqual([]);
    await service.stop();
  });

  test("a tree that someone removed comes back with its limits at a pod's next pass", async () => {
    const { cgroups, host, clock, read } = setUp(version);
    const service = start(cgroups);
    await clock.drive(cgroups.ensure(guaranteed));
    for (const hierarchy of version === 1 ? ["cpu", "cpuset", "memory", "pids", "hugetlb"] : ["."]) {
      for (const level of ["poduid-g", "burstable", "besteffort", ""])
        host.now.remove(`${ROOT}/${hierarchy}/kubepods/${level}`);
    }
    await cgroups.ensure(guaranteed);
    await clock.advance(1000);
    expect([read("kubepods", limitFile), read("kubepods/poduid-g", limitFile)]).toEqual([`${8 * GIB}`, `${2 * GIB}`]);
    expect(read("kubepods/poduid-g", "cpuset.cpus")).toBe(version === 1 ? "0-3" : "");
    await service.stop();
  });

  test("a pod with exclusive CPUs gets no quota", async () => {
    const { cgroups, clock, read } = setUp(version, { hasExclusiveCpus: () => true });
    await clock.drive(cgroups.ensure(guaranteed));
    expect(read("kubepods/poduid-g", version === 1 ? "cpu.cfs_quota_us" : "cpu.max")).toMatch(/^(-1|max)$/);
  });

  test("the agent and strays are moved, but not process 1 or a kernel thread", async () => {
    const { cgroups, host, clock } = setUp(version, { kubeletCgroups: "/agent/own", systemCgroups: "/strays" });
    const top = version === 1 ? `${ROOT}/memory` : ROOT;
    for (const pid of [1, 70]) {
      host.now.makeDir(`/proc/${pid}`);
      host.now.symlink("/bin/sh", `/proc/${pid}/exe`);
    }
    const service = start(cgroups);
    await clock.advance(1000);
    expect(host.now.readText(`${top}/agent/own/cgroup.procs`)).toBe(`${host.machine.pid}`);
    host.put(`${top}/cgroup.procs`, "70\n2\n1\n0\n");
    await clock.advance(60_000);
    expect(host.now.readText(`${top}/strays/cgroup.procs`)).toBe("70");
    await service.stop();
  });
});
