import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { connect, createServer, type Server } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { capture, run, type Argv } from "../processes.ts";
import {
  createCgroups,
  delegateCgroups,
  destroyCgroups,
  memberFolders,
  planCgroups,
  topFolders,
  type ClusterCgroups,
} from "./cgroups.ts";
import { daemon } from "./daemon.ts";
import { facts } from "./facts.ts";
import { writeConfig } from "./files.ts";
import { inCgroups } from "./namespaces.ts";
import { currentCluster, folderOf } from "./record.ts";

/** A machine inside the cluster's namespaces, with a network, files, cgroups and a containerd of its own. */
export interface Machine {
  readonly name: string;
  readonly ip: string;
  /** The command line that runs `command` on it. Programs in its /run/bin come first. */
  inside(command: Argv): Argv;
  /** Where one of its files is for the caller. */
  path(file: string): string;
  /** What one of its daemons has printed. */
  log(name: string): string;
}

/** Machines on one link. The pods of each reach those of the others, and all pull from the cluster's registry. */
export interface Machines {
  readonly all: readonly Machine[];
  /** It holds the addresses of all their pods. */
  readonly podCidr: string;
  remove(): Promise<void>;
}

const bridge = "machines";
const gateway = "10.210.0.1";
const registryPort = Number(facts.registry.split(":")[1]);
const namespaces = ["--mount", "--net", "--uts", "--ipc", "--cgroup"];

interface Plan {
  readonly name: string;
  readonly ip: string;
  readonly podCidr: string;
  readonly folder: string;
  readonly cgroups: ClusterCgroups;
}

function planMachine(name: string, index: number): Plan {
  const own = (file: string): string => readFileSync(`/proc/self/${file}`, "utf8");
  return {
    name,
    ip: `10.210.0.${index + 2}`,
    podCidr: `10.244.${index}.0/24`,
    folder: join(folderOf(currentCluster().name), "machines", name),
    cgroups: planCgroups(`machine-${name}`, own("cgroup"), own("mountinfo")),
  };
}

function ipBatch(name: string, commands: readonly string[]): Argv {
  return ["ip", "-batch", writeConfig(`/run/network-${name}.ip`, `${commands.join("\n")}\n`)];
}

async function startMachine({ name, ip, podCidr, folder, cgroups }: Plan, others: readonly Plan[]): Promise<Machine> {
  createCgroups(cgroups);
  const holder = daemon(`machine-${name}`);
  await holder.start(inCgroups(topFolders(cgroups), ["unshare", ...namespaces, "sleep", "2147483647"]));
  const pid = holder.pid();
  await holder.waitFor(`the namespaces of ${name}`, () => readFileSync(`/proc/${pid}/comm`, "utf8") === "sleep\n");
  delegateCgroups(cgroups);
  const enter: Argv = ["nsenter", `--target=${pid}`, ...namespaces, "env", `PATH=/run/bin:${process.env["PATH"]}`];
  const inside = (command: Argv): Argv => inCgroups(memberFolders(cgroups), [...enter, ...command]);

  await run(ipBatch(name, [`link add ${name} up master ${bridge} type veth peer name eth0 netns ${pid}`]));
  const routes = others.map((other) => `route add ${other.podCidr} via ${other.ip}`);
  const link = ["link set lo up", `address add ${ip}/24 dev eth0`, "link set eth0 up"];
  await run(inside(ipBatch(name, [...link, `route add default via ${gateway}`, ...routes])));
  const boot = join(import.meta.dirname, "machine-boot.ts");
  await run(inside([process.execPath, boot, folder, podCidr, `${gateway}:${registryPort}`]));

  const path = (file: string): string => `/proc/${pid}/root${file}`;
  const logs = join(folderOf(currentCluster().name), "log");
  return { name, ip, inside, path, log: (program) => readFileSync(path(`${logs}/${program}.log`), "utf8") };
}

/** The registry listens on the cluster's loopback address, which is not the machines'. */
function createRegistryRelay(): Server {
  return createServer((near) => pipeline(near, connect(registryPort, "127.0.0.1"), near, () => {}));
}

/** They have no PID namespace, so the cluster's /proc goes on shielding the host's kernel settings. */
export async function startMachines(names: readonly string[]): Promise<Machines> {
  const plans = names.map(planMachine);
  const relay = createRegistryRelay();

  async function remove(): Promise<void> {
    relay.close();
    for (const { cgroups, folder } of plans) {
      destroyCgroups(cgroups);
      rmSync(folder, { recursive: true, force: true });
    }
    for (const link of [...names, bridge]) await capture(["ip", "link", "delete", link]);
  }

  // A kept cluster may hold those of an interrupted run.
  await remove();
  await run(ipBatch(bridge, [`link add ${bridge} up type bridge`, `address add ${gateway}/24 dev ${bridge}`]));
  await once(relay.listen(registryPort, gateway), "listening");
  const all = await Promise.all(
    plans.map((plan) =>
      startMachine(
        plan,
        plans.filter((other) => other !== plan),
      ),
    ),
  );
  return { all, podCidr: "10.244.0.0/16", remove };
}
