import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { nodeFolder } from "./host.ts";

export interface Shape {
  readonly sockets: number;
  readonly nodesPerSocket: number;
  readonly cachesPerNode: number;
  readonly coresPerCache: number;
  readonly threadsPerCore: number;
}

const NODE_KIB = 1024 * 1024;
const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** As the kernel writes a set of CPUs, in words of 32 bits. */
function cpuMask(cpus: readonly number[]): string {
  const digits = cpus.reduce((mask, cpu) => mask | (1n << BigInt(cpu)), 0n).toString(16);
  return (digits.padStart(Math.ceil(digits.length / 8) * 8, "0").match(/.{8}/g) ?? []).join(",");
}

function filesOf({
  sockets,
  nodesPerSocket,
  cachesPerNode,
  coresPerCache,
  threadsPerCore,
}: Shape): [string, unknown][] {
  const nodes = range(sockets * nodesPerSocket);
  const cores = nodes.length * cachesPerNode * coresPerCache;
  const cpus = range(cores * threadsPerCore).map((id) => {
    const [core, cache] = [id % cores, Math.floor((id % cores) / coresPerCache)];
    const node = Math.floor(cache / cachesPerNode);
    return { id, core, cache, node, socket: Math.floor(node / nodesPerSocket) };
  });
  const beside = (level: "core" | "cache" | "node", value: number): number[] =>
    cpus.filter((cpu) => cpu[level] === value).map(({ id }) => id);
  const ofCpus = cpus.flatMap(({ id, core, cache, node, socket }) =>
    [`cpu/cpu${id}`, `node/node${node}/cpu${id}`].flatMap((folder) =>
      Object.entries({
        "topology/core_id": core,
        "topology/physical_package_id": socket,
        "topology/thread_siblings_list": beside("core", core).join(),
        "cache/index3/id": cache,
        "cache/index3/level": 3,
        "cache/index3/type": "Unified",
        "cache/index3/size": "32768K",
        "cache/index3/shared_cpu_map": cpuMask(beside("cache", cache)),
      }).map(([name, value]): [string, unknown] => [`${folder}/${name}`, value]),
    ),
  );
  // Within a socket, a node is closer to the next but one than to the next.
  const distance = (a: number, b: number): number =>
    a === b ? 10 : Math.floor(a / nodesPerSocket) === Math.floor(b / nodesPerSocket) ? 12 + 4 * ((a + b) % 2) : 32;
  const ofNodes = nodes.flatMap((node): [string, unknown][] => [
    [`node/node${node}/cpulist`, beside("node", node).join()],
    [`node/node${node}/meminfo`, `Node ${node} MemTotal: ${NODE_KIB} kB`],
    [`node/node${node}/distance`, nodes.map((other) => distance(node, other)).join(" ")],
    [`node/node${node}/hugepages/hugepages-2048kB/nr_hugepages`, 0],
  ]);
  const idle = cpus.map(({ id }) => `cpu${id} 0 0 0 0 0 0 0 0 0 0\n`).join("");
  return [
    ...ofCpus,
    ...ofNodes,
    ["cpu/online", `0-${cpus.length - 1}`],
    [
      "cpuinfo",
      cpus.map(({ id }) => `processor\t: ${id}\nmodel name\t: Pretended\ncpu MHz\t\t: 2000.000\n`).join("\n"),
    ],
    [
      "stat",
      readFileSync("/proc/stat", "utf8")
        .replace(/(?:^cpu\d.*\n)+/m, idle)
        .trim(),
    ],
  ];
}

/**
 * The words to put before a command so that it sees a machine of this shape, with 1 GiB on each NUMA node. A kubelet
 * there allocates as it would on the real thing, though no container could start on such CPUs.
 */
export function pretending(shape: Shape): [string, ...string[]] {
  const folder = nodeFolder();
  for (const [path, content] of filesOf(shape)) {
    mkdirSync(dirname(`${folder}/${path}`), { recursive: true });
    writeFileSync(`${folder}/${path}`, `${String(content)}\n`);
  }
  const targets = { cpu: "/sys/devices/system", node: "/sys/devices/system", cpuinfo: "/proc", stat: "/proc" };
  const binds = Object.entries(targets).map(([name, parent]) => `mount --bind ${folder}/${name} ${parent}/${name}`);
  return ["unshare", "--mount", "--propagation=private", "sh", "-c", `${binds.join(" && ")} && exec "$@"`, "sh"];
}
