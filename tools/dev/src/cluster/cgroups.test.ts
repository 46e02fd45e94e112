import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createCgroups, memberFolders, planCgroups } from "./cgroups.ts";

const mount = (point: string, type: string, options: string, root = "/") =>
  `30 20 0:26 ${root} /sys/fs/cgroup${point} rw,nosuid shared:4 - ${type} ${type} ${options}`;

test("on v1 a cluster nests under the caller in each mounted hierarchy, co-mounted ones included", () => {
  const own = "5:rdma:/\n4:cpu,cpuacct:/user.slice\n3:cpuset:/\n1:name=systemd:/a:b\n0::/session\n";
  const mounts = [
    mount("", "tmpfs", "ro"),
    mount("/cpu,cpuacct", "cgroup", "rw,cpu,cpuacct"),
    mount("/cpuset", "cgroup", "rw,cpuset"),
    mount("/systemd", "cgroup", "rw,xattr,name=systemd"),
    mount("/unified", "cgroup2", "rw"),
  ];
  expect(planCgroups("c", own, mounts.join("\n"))).toEqual({
    version: 1,
    hierarchies: [
      { name: "cpu,cpuacct", controllers: ["cpu", "cpuacct"], folder: "/sys/fs/cgroup/cpu,cpuacct/user.slice/c" },
      { name: "cpuset", controllers: ["cpuset"], folder: "/sys/fs/cgroup/cpuset/c" },
      { name: "systemd", controllers: ["name=systemd"], folder: "/sys/fs/cgroup/systemd/a:b/c" },
      { name: "unified", controllers: [], folder: "/sys/fs/cgroup/unified/session/c" },
    ],
  });
});

test("in a container that sees only part of a hierarchy, paths count from that part", () => {
  const plan = planCgroups("c", "4:memory:/docker/abc\n", mount("/memory", "cgroup", "rw,memory", "/docker/abc"));
  expect(memberFolders(plan)).toEqual(["/sys/fs/cgroup/memory/c"]);
});

test("on v2 a cluster goes at the top, and its processes in a leaf", () => {
  const plan = planCgroups("c", "0::/user.slice/session-1.scope\n", mount("", "cgroup2", "rw,nsdelegate"));
  expect(plan).toEqual({ version: 2, folder: "/sys/fs/cgroup/c" });
  expect(memberFolders(plan)).toEqual(["/sys/fs/cgroup/c/daemons"]);
});

test("on v2 the host is asked only for controllers that a kubelet needs and that are off", () => {
  const root = mkdtempSync(join(tmpdir(), "cgroup"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(join(root, "c"));
  writeFileSync(join(root, "cgroup.controllers"), "cpuset cpu memory pids rdma\n");
  writeFileSync(join(root, "cgroup.subtree_control"), "memory pids\n");
  createCgroups({ version: 2, folder: join(root, "c") });
  expect(readFileSync(join(root, "cgroup.subtree_control"), "utf8")).toBe("+cpu +cpuset");
});

test("a host with no cgroups is told so", () => {
  expect(() => planCgroups("c", "0::/\n", "")).toThrow("no cgroup hierarchy is mounted");
});
