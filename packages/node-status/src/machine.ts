import { posix } from "node:path";
import {
  abortable,
  codeOf,
  KubeletError,
  messageOf,
  silentLogger,
  systemClock,
  withTimeout,
  type Clock,
  type Logger,
} from "@kubelet-ts/base";
import { systemHost, systemNetwork, type Files, type Host, type Network } from "@kubelet-ts/host";
import type { NodeStatus, ResourceList } from "@kubelet-ts/kube-model";
import { chooseAddresses, type AddressSettings, type NodeAddress } from "./addresses.ts";
import { nodeResources, type CapacitySettings, type Hardware, type NodeResources } from "./capacity.ts";
import { defaultRouteInterfaces } from "./routes.ts";

type SystemInfo = Omit<NonNullable<NodeStatus["nodeInfo"]>, `${string}Version`> & { kernelVersion: string };

/** What a Node says of its machine. A virtual node writes this out by hand. */
export interface MachineFacts {
  readonly capacity: ResourceList;
  readonly allocatable: ResourceList;
  readonly system: SystemInfo;
  /** Empty if none could be found, or if a cloud controller is to find them. */
  readonly addresses: readonly NodeAddress[];
  /** Looks again, for a machine whose address comes late or changes. */
  findAddresses?(signal: AbortSignal): Promise<readonly NodeAddress[]>;
}

export interface InspectedMachine extends MachineFacts, NodeResources {
  /** What `allocatable` would be with other hard thresholds. Throws if they keep back more than the machine has. */
  allocatableWith(evictionHard: CapacitySettings["evictionHard"]): ResourceList;
}

export interface InspectMachineOptions extends CapacitySettings, AddressSettings {
  /** The folder whose filesystem is the node's ephemeral storage. Without it, none is reported. */
  storageDir?: string;
  host?: Pick<Host, "files" | "machine">;
  network?: Pick<Network, "resolve">;
  clock?: Clock;
  logger?: Logger;
}

const HUGE_PAGES_DIR = "/sys/kernel/mm/hugepages";
const ROUTE_TABLES = { 4: "/proc/net/route", 6: "/proc/net/ipv6_route" } as const;
/** The cluster's DNS may be waiting for this very node, so start-up does not wait long for it. */
const RESOLVE_TIMEOUT_MS = 2000;

/** The text of the first of these files that is there and says something. */
async function firstText(files: Files, ...paths: string[]): Promise<string> {
  for (const path of paths) {
    try {
      const text = (await files.readText(path)).replaceAll("\0", "").trim();
      if (text) return text;
    } catch (error) {
      if (codeOf(error) !== "ENOENT" && codeOf(error) !== "EACCES") throw error;
    }
  }
  return "";
}

function meminfoBytes(meminfo: string, field: string): bigint {
  const kibibytes = new RegExp(`^${field}:\\s*(\\d+) kB`, "m").exec(meminfo)?.[1];
  if (kibibytes === undefined) throw new KubeletError("BAD_MEMINFO", `/proc/meminfo has no ${field} line`);
  return BigInt(kibibytes) * 1024n;
}

async function hugePagePools(files: Files): Promise<Hardware["hugePages"]> {
  const entries = (await files.stat(HUGE_PAGES_DIR)) ? await files.list(HUGE_PAGES_DIR) : [];
  const sizes = entries.flatMap(({ name }) => /^hugepages-(\d+)kB$/.exec(name)?.[1] ?? []);
  return Promise.all(
    sizes.map(async (size) => ({
      pageBytes: BigInt(size) * 1024n,
      count: BigInt(await firstText(files, `${HUGE_PAGES_DIR}/hugepages-${size}kB/nr_hugepages`)),
    })),
  );
}

/** The folder need not exist yet: a bad setting has to be refused before anything is made. */
async function storageBytes(files: Files, dir: string): Promise<bigint> {
  const parent = posix.dirname(dir);
  if (parent !== dir && !(await files.stat(dir))) return storageBytes(files, parent);
  return BigInt((await files.filesystem(dir)).capacityBytes);
}

async function systemInfo({ files, machine }: Pick<Host, "files" | "machine">, swapBytes: bigint): Promise<SystemInfo> {
  const [machineID, productUuid, bootID, osRelease] = await Promise.all([
    firstText(files, "/etc/machine-id", "/var/lib/dbus/machine-id"),
    firstText(files, "/sys/class/dmi/id/product_uuid", "/proc/device-tree/system-id", "/proc/device-tree/vm,uuid"),
    firstText(files, "/proc/sys/kernel/random/boot_id"),
    firstText(files, "/etc/os-release", "/usr/lib/os-release"),
  ]);
  return {
    machineID,
    systemUUID: productUuid || machineID,
    bootID,
    kernelVersion: machine.kernelVersion(),
    osImage: /^PRETTY_NAME=(["']?)(.*)\1[ \t]*$/m.exec(osRelease)?.[2] ?? "Linux",
    operatingSystem: "linux",
    architecture: machine.architecture,
    swap: swapBytes > 0n ? { capacity: Number(swapBytes) } : undefined,
  };
}

function addressFinder(options: InspectMachineOptions): (signal: AbortSignal) => Promise<readonly NodeAddress[]> {
  const { host = systemHost, network = systemNetwork, clock = systemClock, logger = silentLogger } = options;
  let lastProblem = "";
  const resolveName = (signal: AbortSignal): Promise<readonly string[]> =>
    // Many a node's name is in no DNS, and then the default route decides.
    withTimeout(clock, RESOLVE_TIMEOUT_MS, signal, (timed) =>
      abortable(network.resolve(options.nodeName), timed),
    ).catch(() => []);

  return async (signal) => {
    try {
      const addresses = await chooseAddresses(options, {
        interfaces: host.machine.interfaceAddresses(),
        resolveName: () => resolveName(signal),
        defaultRouteInterfaces: async (family) =>
          defaultRouteInterfaces(await firstText(host.files, ROUTE_TABLES[family]), family),
      });
      lastProblem = "";
      return addresses;
    } catch (error) {
      if (messageOf(error) !== lastProblem) logger.error("Cannot find the node's address; will look again", error);
      lastProblem = messageOf(error);
      return [];
    }
  };
}

/** Reads the machine, with no API server and no runtime. Throws if the settings reserve more than the machine has. */
export async function inspectMachine(options: InspectMachineOptions, signal: AbortSignal): Promise<InspectedMachine> {
  const { host = systemHost, storageDir } = options;
  const findAddresses = addressFinder(options);
  const meminfo = await host.files.readText("/proc/meminfo");
  const hardware: Hardware = {
    cpuCount: host.machine.cpuCount,
    memoryBytes: meminfoBytes(meminfo, "MemTotal"),
    storageBytes: storageDir === undefined ? undefined : await storageBytes(host.files, storageDir),
    hugePages: await hugePagePools(host.files),
  };
  const resources = nodeResources(hardware, options);
  const [system, addresses] = await Promise.all([
    systemInfo(host, meminfoBytes(meminfo, "SwapTotal")),
    findAddresses(signal),
  ]);
  return {
    ...resources,
    system,
    addresses,
    findAddresses,
    allocatableWith: (evictionHard) => nodeResources(hardware, { ...options, evictionHard }).allocatable,
  };
}
