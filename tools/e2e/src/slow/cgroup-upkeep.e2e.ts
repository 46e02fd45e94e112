import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { KubeletOptions } from "@kubelet-ts/dev/cluster";
import { expect, onTestFinished as afterTest } from "vitest";
import { sized } from "../harness/cgroup-comparison.ts";
import { foldersOf, makeCgroup, removeCgroup, removeFolders, usesSlices } from "../harness/cgroup-tree.ts";
import { capture, cgroupFolder, core, currentCluster, differs, prepareKubelet, test, until } from "../harness/index.ts";
import { limitsOf, MIB } from "../harness/inspect.ts";

const { version } = currentCluster().cgroups;
const WEIGHT = version === 1 ? "cpu.shares" : "cpu.weight";
const LEAST_WEIGHT = version === 1 ? 2 : 1;
const weightOf = (path: string): number => Number(readFileSync(`${cgroupFolder("cpu", path)}/${WEIGHT}`, "utf8"));

async function refusal(options: KubeletOptions, wrapper: string[] = []): Promise<string> {
  const { exitCode, stderr } = await capture(["timeout", "200", ...wrapper, ...prepareKubelet(options)]);
  expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr });
  return stderr.split("\n").slice(-4).join("\n");
}

/** What to put before a command so that it finds no memory controller. */
function withoutMemoryController(): string[] {
  const after = (script: string): string[] => ["sh", "-ec", `${script}; exec "$@"`, "sh"];
  if (version === 1) return ["unshare", "--mount", ...after("umount /sys/fs/cgroup/memory")];
  const outer = "/sys/fs/cgroup/outer";
  afterTest(() => removeFolders([outer]));
  return [
    ...after(`mkdir -p ${outer}/inner; cd ${outer}; echo +cpu +cpuset +pids >cgroup.subtree_control`),
    ...after("echo $$ >inner/cgroup.procs; cd /"),
    ...["unshare", "--mount", "--cgroup"],
    ...after("umount --lazy /sys/fs/cgroup; mount -t cgroup2 cgroup2 /sys/fs/cgroup"),
  ];
}

test("the runtime's driver wins over the configured one", async ({ ns, node }) => {
  await node.restartKubelet({ config: { cgroupDriver: usesSlices() ? "cgroupfs" : "systemd" } });
  expect(limitsOf(await ns.start("p", sized({ limits: { memory: "64Mi" } }))).memoryBytes).toBe(64 * MIB);
  const { items } = await core.listNamespacedEvent({ namespace: "default" });
  expect(items.map(({ reason }) => reason)).toContain("NodeAllocatableEnforced");
});

test("a QoS level that someone changed gets its weight back", async ({ ns, node }) => {
  await node.emptied();
  writeFileSync(`${cgroupFolder("cpu", "/kubepods/besteffort")}/${WEIGHT}`, "500");
  await ns.start("p");
  await until("the weight to be back", () => weightOf("/kubepods/besteffort") === LEAST_WEIGHT);
  expect(weightOf("/kubepods/besteffort")).toBe(LEAST_WEIGHT);
});

test(
  "kubepods comes back with its limits after someone removed it",
  differs("removed-cgroups-come-back"),
  async ({ ns, node }) => {
    await node.emptied();
    const before = weightOf("/kubepods");
    await removeCgroup("/kubepods");
    expect(limitsOf(await ns.start("p", sized({ limits: { memory: "64Mi" } }))).memoryBytes).toBe(64 * MIB);
    await until("the levels to be back", () => weightOf("/kubepods/besteffort") === LEAST_WEIGHT);
    expect(weightOf("/kubepods")).toBe(before);
  },
);

test("the cgroup of an unknown pod is removed with what runs in it", async ({ node, onTestFinished }) => {
  await node.kubelet.stop();
  const path = "/kubepods/burstable/pod11111111-2222-3333-4444-555555555555";
  await makeCgroup(path);
  const straggler = spawn("sleep", ["3000"]);
  onTestFinished(() => void straggler.kill());
  const exited = once(straggler, "exit");
  writeFileSync(`${cgroupFolder("memory", path)}/cgroup.procs`, String(straggler.pid));
  await node.restartKubelet();
  expect(await exited).toEqual([null, "SIGKILL"]);
  await until("the cgroup to go", () => !foldersOf(path).some(existsSync));
});

// Under v2, the root of a cgroup namespace that hands down controllers can hold no process.
const hasStrays = { skip: version === 2 && !usesSlices() };

test("the agent moves to kubeletCgroups, and strays to systemCgroups", hasStrays, async ({ node, onTestFinished }) => {
  const stray = spawn("sleep", ["3000"]);
  onTestFinished(async () => {
    stray.kill();
    await removeFolders(
      ["/agent", "/strays"].flatMap((path) => (version === 1 ? foldersOf(path) : `/sys/fs/cgroup${path}`)),
    );
  });
  writeFileSync(`${cgroupFolder("memory", "")}/cgroup.procs`, String(stray.pid));
  await node.restartKubelet({ config: { cgroupRoot: "/", kubeletCgroups: "/agent/own", systemCgroups: "/strays" } });
  const cgroupOf = (pid?: number): string | undefined =>
    (version === 1 ? /:memory:(.*)/ : /^0::(.*)/).exec(readFileSync(`/proc/${pid}/cgroup`, "utf8"))?.[1];
  await until(
    "both to be moved",
    () => cgroupOf(stray.pid) === "/strays" && cgroupOf(node.kubelet.pid()) === "/agent/own",
  );
  expect(cgroupOf(1)).not.toBe("/strays");
});

test("settings that the machine cannot meet stop the agent, by name", async ({ node }) => {
  await node.kubelet.stop();
  expect(await refusal({ config: { kubeReserved: { memory: "1Pi" } } })).toMatch(/memory/);
  expect(await refusal({ config: { cgroupRoot: "/absent" } })).toMatch(/absent/);
  const enforced = {
    enforceNodeAllocatable: ["kube-reserved"],
    kubeReserved: { cpu: "1m" },
    kubeReservedCgroup: "/absent",
  };
  expect(await refusal({ config: enforced })).toMatch(/absent/);
  if (version === 1) expect(await refusal({ config: { failCgroupV1: true } })).toMatch(/cgroup v1/);
  expect(await refusal({}, withoutMemoryController())).toMatch(/memory/);
});
