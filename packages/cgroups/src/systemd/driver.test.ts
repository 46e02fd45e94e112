import { KubeletError } from "@kubelet-ts/base";
import { createVirtualClock } from "@kubelet-ts/base/testing";
import type { BusVariant } from "@kubelet-ts/host";
import { createFakeDBus, createFakeHost } from "@kubelet-ts/host/testing";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createCgroups, type CgroupsOptions } from "../index.ts";
import { MANAGER } from "./manager.ts";
import { asSystemdKeeps } from "./properties.ts";
import { fitsSlice, foldersOf, nameOfSlice, slicesAmong } from "./slices.ts";

const SLICE = "kubepods-burstable-poduid_web.slice";
const POD = `/kubepods.slice/kubepods-burstable.slice/${SLICE}`;
const INFINITY = 2n ** 64n - 1n;
type Properties = [string, BusVariant][];

const web = (limits: Record<string, string> = { cpu: "255m", memory: "128Mi" }) =>
  makePod("web", { containers: [makeContainer("main", { resources: { requests: { cpu: "250m" }, limits } })] });

function setUp(cgroupVersion: 1 | 2 = 2, options: Partial<CgroupsOptions> = {}) {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock, cgroupVersion });
  const dbus = createFakeDBus();
  const units = new Map<string, Record<string, unknown>>();
  const jobs = { count: 0, result: "done" as string | undefined };
  const set = (unit: string, properties: Properties) =>
    units.set(unit, {
      ...units.get(unit),
      ...Object.fromEntries(properties.map(([name, { value }]) => [name, value])),
    });
  function job(unit: string) {
    const path = `/job/${++jobs.count}`;
    dbus.emit(MANAGER, "JobRemoved", [0, "/job/0", "other.service", "failed"]);
    if (jobs.result) dbus.emit(MANAGER, "JobRemoved", [jobs.count, path, unit, jobs.result]);
    return [path];
  }
  dbus.serve(MANAGER, {
    methods: {
      StartTransientUnit([unit, , properties]: [string, string, Properties]) {
        if (units.has(unit)) throw new KubeletError("org.freedesktop.systemd1.UnitExists", "it exists");
        set(unit, properties);
        return job(unit);
      },
      SetUnitProperties([unit, , properties]: [string, boolean, Properties]) {
        set(unit, properties);
        return [];
      },
      StartUnit: ([unit]: [string]) => job(unit),
      StopUnit([unit]: [string]) {
        if (!units.delete(unit)) throw new KubeletError("org.freedesktop.systemd1.NoSuchUnit", "not loaded");
        return job(unit);
      },
    },
  });
  const capacity = () => ({ cpu: "4", memory: "8Gi", "hugepages-2Mi": "8Mi" });
  const restart = () => createCgroups({ capacity, cgroupDriver: "systemd", host, dbus, clock, ...options });
  const read = (path: string) => host.now.readText(`/sys/fs/cgroup${path}`).trim();
  return { cgroups: restart(), restart, host, dbus, clock, units, jobs, read };
}

test("under v2 systemd is told every limit that it knows, and the files hold the rest", async () => {
  const { cgroups, units, read } = setUp(2, { podPidsLimit: 100 });
  await cgroups.ensure(web());
  expect([cgroups.podsCgroup(), cgroups.parentOf(web())]).toEqual(["/kubepods.slice", POD]);
  expect(units.get("kubepods.slice")).toMatchObject({ CPUWeight: 157n, MemoryMax: 2n ** 33n, TasksMax: 63_000n });
  expect(units.get(SLICE)).toMatchObject({
    CPUWeight: 10n,
    CPUQuotaPerSecUSec: 260_000n,
    MemoryMax: 2n ** 27n,
    TasksMax: 100n,
    DefaultDependencies: false,
  });
  expect([read(`${POD}/cpu.max`), read(`${POD}/hugetlb.2MB.max`)]).toEqual(["26000 100000", "0"]);
});

test("under v1 the properties are the older ones, and every hierarchy gets the slice", async () => {
  const { cgroups, units, read } = setUp(1, { cpuCfsQuotaPeriodMs: 50 });
  await cgroups.ensure(web());
  expect(units.get(SLICE)).toMatchObject({ CPUShares: 256n, CPUQuotaPeriodUSec: 50_000n, MemoryLimit: 2n ** 27n });
  expect([read(`/cpu${POD}/cpu.cfs_quota_us`), read(`/cpuset${POD}/cpuset.cpus`)]).toEqual(["13000", "0-3"]);
});

describe.each([1, 2] as const)("v%i", (version) => {
  test.each(["the same agent", "a restarted agent"])("a resize by %s reaches systemd", async (who) => {
    const { cgroups, restart, units } = setUp(version);
    await cgroups.ensure(web());
    await (who === "the same agent" ? cgroups : restart()).ensure(web({ memory: "256Mi" }));
    const memory = version === 1 ? "MemoryLimit" : "MemoryMax";
    expect(units.get(SLICE)).toMatchObject({ CPUQuotaPerSecUSec: INFINITY, [memory]: 2n ** 28n });
  });

  test("a restarted agent finds a pod's slice, kills what is in it, and stops it", async () => {
    const { cgroups, restart, host, clock, units } = setUp(version);
    await cgroups.ensure(web());
    host.put(`/sys/fs/cgroup${version === 1 ? "/memory" : ""}${POD}/cri-containerd-1.scope/cgroup.procs`, "4321\n");
    const next = restart();
    expect(await next.list()).toEqual(["uid-web"]);
    await clock.drive(next.remove("uid-web"));
    expect([host.killedPids, await next.list(), units.has(SLICE)]).toEqual([[4321], [], false]);
  });
});

test("cgroupRoot and the reserved cgroups are slices too", async () => {
  const { cgroups, host, units } = setUp(2, {
    cgroupRoot: "/kubelet",
    enforceNodeAllocatable: ["system-reserved"],
    systemReserved: { memory: "1Gi" },
    systemReservedCgroup: "/system.slice",
  });
  await expect(cgroups.prepare()).rejects.toThrow("there is no cgroup /kubelet.slice");
  for (const slice of ["kubelet", "system"]) host.now.makeDir(`/sys/fs/cgroup/${slice}.slice`);
  await cgroups.prepare();
  expect(cgroups.podsCgroup()).toBe("/kubelet.slice/kubelet-kubepods.slice");
  expect(units.get("system.slice")).toEqual({ MemoryMax: 2n ** 30n });
});

test("without a system bus systemd's own socket is used, and without that the driver is named", async () => {
  const { cgroups, dbus, units } = setUp();
  dbus.listening = false;
  await expect(cgroups.prepare()).rejects.toThrow(/systemd cgroup driver cannot make kubepods.slice: ENOENT/);
  dbus.serviceSockets.add("/run/systemd/private");
  await cgroups.ensure(web());
  expect(units.has(SLICE)).toBe(true);
});

test("one connection serves all calls, and a new one follows a restart of the bus", async () => {
  const { cgroups, dbus, clock } = setUp();
  await cgroups.ensure(web());
  expect(dbus.openConnections()).toBe(1);
  dbus.hangUp();
  await clock.advance(1);
  await cgroups.ensure(makePod("other"));
  expect(dbus.openConnections()).toBe(1);
});

test.each([
  ["failed", /cannot make .*uid_web.slice: the job's result is "failed"/],
  [undefined, /timed out after 1m/],
])("a job whose result is %s fails the call, and the next call succeeds", async (result, message) => {
  const { cgroups, clock, jobs, read } = setUp();
  await cgroups.prepare();
  jobs.result = result;
  await expect(clock.drive(cgroups.ensure(web()))).rejects.toThrow(message);
  jobs.result = "done";
  await cgroups.ensure(web());
  expect([read(`${POD}/memory.max`), clock.pendingTimers()]).toEqual(["134217728", 0]);
});

test("a UID that would come back as another gets no slice, and removes none", async () => {
  const { cgroups } = setUp();
  await cgroups.ensure(web());
  const twin = { ...web(), metadata: { ...web().metadata, uid: "uid_web" } };
  await expect(cgroups.ensure(twin)).rejects.toThrow('"poduid_web" cannot name a slice');
  await cgroups.remove("uid_web");
  expect(await cgroups.list()).toEqual(["uid-web"]);
});

test("a name that fits a slice comes back from its path", () => {
  const levels = fc.array(fc.stringMatching(/^[a-c0-9.:-]{1,8}$/), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(levels, (name) => {
      expect(fitsSlice(name)).toBe(true);
      expect(nameOfSlice(`/${foldersOf(name).join("/")}`)).toEqual(name);
      expect(slicesAmong([...foldersOf(name), "a.scope"])).toEqual(name);
    }),
  );
});

test("a quota is raised by less than a percent of a CPU, and only once", () => {
  const periods = fc.bigInt(1n, 1000n).map((ms) => ms * 1000n);
  fc.assert(
    fc.property(fc.record({ quotaMicros: fc.bigInt(1000n, 10n ** 8n), periodMicros: periods }), (cpuQuota) => {
      const kept = asSystemdKeeps({ cpuQuota });
      const raise = kept.cpuQuota!.quotaMicros - cpuQuota.quotaMicros;
      expect(raise >= 0n && raise * 100n < cpuQuota.periodMicros).toBe(true);
      expect(asSystemdKeeps(kept)).toEqual(kept);
    }),
  );
});
