import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../processes.ts";
import { cgroupRoot, type ClusterCgroups } from "./cgroups.ts";
import { facts } from "./facts.ts";
import { writeConfig } from "./files.ts";
import { folderOf, type Cluster } from "./record.ts";

/** Readable as on the host, but writes stay in the cluster's memory. */
const overlaidFolders = ["/etc", "/var/lib", "/var/log"];

/** Empty at first, even if the host is itself a node, and kept on disk in the cluster's folder. */
export const nodeFolders: readonly string[] = [
  "/etc/cni",
  "/etc/containerd",
  "/etc/kubernetes",
  "/var/lib/cni",
  "/var/lib/containerd",
  "/var/lib/kubelet",
  "/var/log/containers",
  "/var/log/pods",
];

/** No namespace covers these, and a kubelet sets them. It gets plain files that already hold what it wants. */
const machineWideSettings = {
  "vm/overcommit_memory": 1,
  "vm/panic_on_oom": 0,
  "kernel/panic": 10,
  "kernel/panic_on_oops": 1,
  "kernel/keys/root_maxkeys": 1_000_000,
  "kernel/keys/root_maxbytes": 25_000_000,
};

async function mount(type: string, target: string, options = "defaults"): Promise<void> {
  mkdirSync(target, { recursive: true });
  await run(["mount", "--no-mtab", "-t", type, "-o", options, type, target]);
}

async function bind(source: string, target: string): Promise<void> {
  await run(["mount", "--no-mtab", "--bind", source, target]);
}

/** A kubelet takes the first cgroup mount that it finds, and one inside a chroot would lead it to the host's. */
async function unmountHostCgroups(): Promise<void> {
  await run(["umount", "--no-mtab", "--lazy", cgroupRoot]);
  await run(["umount", "--no-mtab", "--lazy", "--all", "--types", "cgroup,cgroup2"]);
}

/** Mounted afresh in the cgroup namespace, each hierarchy shows the cluster's cgroup as its root. */
async function mountCgroups(cgroups: ClusterCgroups): Promise<void> {
  if (cgroups.version === 2) return mount("cgroup2", cgroupRoot);
  await mount("tmpfs", cgroupRoot, "mode=755");
  for (const { name, controllers } of cgroups.hierarchies) {
    const target = join(cgroupRoot, name);
    const namedOnly = controllers.every((controller) => controller.startsWith("name="));
    if (controllers.length === 0) await mount("cgroup2", target);
    else await mount("cgroup", target, [...(namedOnly ? ["none"] : []), ...controllers].join(","));
    if (name.includes(",")) for (const alias of name.split(",")) symlinkSync(name, join(cgroupRoot, alias));
  }
}

async function overlay(folder: string): Promise<void> {
  const [upper, work] = [`/run/overlay${folder}/upper`, `/run/overlay${folder}/work`];
  for (const path of [upper, work]) mkdirSync(path, { recursive: true });
  await mount("overlay", folder, `lowerdir=${folder},upperdir=${upper},workdir=${work}`);
}

async function keepPrivate(folders: readonly string[], home: string): Promise<void> {
  for (const folder of folders) {
    const backing = join(home, "root", folder);
    for (const path of [backing, folder]) mkdirSync(path, { recursive: true });
    await bind(backing, folder);
  }
}

async function shieldFiles(clusterFolder: string): Promise<void> {
  await mount("tmpfs", "/run", "mode=755");
  for (const folder of overlaidFolders) await overlay(folder);
  await keepPrivate(nodeFolders, clusterFolder);
}

async function shieldKernelSettings(): Promise<void> {
  for (const [name, value] of Object.entries(machineWideSettings)) {
    const target = join("/proc/sys", name);
    if (existsSync(target)) await bind(writeConfig(join("/run/sysctl", name), `${value}\n`), target);
  }
  // The kernel lets a user namespace mount proc only if some proc mount has nothing mounted over it.
  await mount("proc", "/run/proc");
}

export async function setUpNetwork(): Promise<void> {
  const { nodeName, nodeIp } = facts;
  writeFileSync("/proc/sys/kernel/hostname", nodeName);
  writeFileSync("/proc/sys/net/ipv4/ip_forward", "1");
  const files = {
    "/etc/hosts": `127.0.0.1 localhost\n${nodeIp} ${nodeName}\n`,
    "/etc/resolv.conf": "nameserver 127.0.0.1\n",
  };
  for (const [path, text] of Object.entries(files)) {
    rmSync(path, { force: true }); // It may be a link that leads out of the overlay.
    writeFileSync(path, text);
  }
  // A kubelet wants a default route. Both ends of this link are in here, so no packet leaves the cluster.
  const commands = [
    "link set lo up",
    "link add eth0 type veth peer name nowhere",
    `address add ${nodeIp}/24 dev eth0`,
    "link set nowhere up",
    "link set eth0 up",
    "route add default dev eth0",
  ];
  await run(["ip", "-batch", writeConfig("/run/network.ip", `${commands.join("\n")}\n`)]);
}

/** Makes new namespaces look like a machine of their own, on which a kubelet can change nothing of the host's. */
export async function isolate({ name, cgroups }: Cluster): Promise<void> {
  await unmountHostCgroups();
  await shieldFiles(folderOf(name));
  await mountCgroups(cgroups);
  await shieldKernelSettings();
  // unshare made every mount private, so this shares them with containers and not with the host.
  await run(["mount", "--no-mtab", "--make-rshared", "/"]);
  await setUpNetwork();
}

/** Likewise for a further machine inside a cluster. It keeps the cluster's /proc, and so its shields. */
export async function isolateMachine({ name, cgroups }: Cluster, machineFolder: string): Promise<void> {
  await unmountHostCgroups();
  await run(["umount", "--no-mtab", "--lazy", "/run", ...nodeFolders]);
  await mount("tmpfs", "/run", "mode=755");
  // kubeadm's pods have folders made in /usr.
  await overlay("/usr");
  await keepPrivate([...nodeFolders, "/var/lib/etcd", join(folderOf(name), "log")], machineFolder);
  await mountCgroups(cgroups);
  await run(["mount", "--no-mtab", "--make-rshared", "/"]);
}
