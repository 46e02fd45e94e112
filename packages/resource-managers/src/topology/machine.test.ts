import { createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { expect, test } from "vitest";
import { readMachine } from "./machine.ts";

function read(files: Record<string, string>) {
  const host = createFakeHost({ clock: createVirtualClock() });
  for (const [path, text] of Object.entries(files)) host.put(`/sys/devices/system/${path}`, `${text}\n`);
  return readMachine(host.files);
}

test("reads cores, caches, sockets and nodes, and leaves out offline CPUs", async () => {
  const machine = await read({
    "cpu/online": "0,2-3",
    "cpu/cpu2/topology/thread_siblings_list": "2-3",
    "cpu/cpu2/topology/physical_package_id": "1",
    "cpu/cpu3/topology/thread_siblings_list": "2-3",
    "cpu/cpu3/topology/physical_package_id": "1",
    "cpu/cpu3/cache/index3/id": "7",
    "node/node0/cpulist": "0-1",
    "node/node0/meminfo": "Node 0 MemTotal:        4 kB\nNode 0 MemFree: 1 kB",
    "node/node10/cpulist": "2-3",
    "node/node10/distance": "21 21 10",
    "node/node10/hugepages/hugepages-1048576kB/nr_hugepages": "2",
    "node/node2/cpulist": "",
  });
  expect(machine.cpus).toEqual([
    { id: 0, core: 0, cache: 0, socket: 0, node: 0 },
    { id: 2, core: 2, cache: 1, socket: 1, node: 10 },
    { id: 3, core: 2, cache: 7, socket: 1, node: 10 },
  ]);
  expect(machine.nodes).toMatchObject([
    { id: 0, memoryBytes: 4096 },
    { id: 2, memoryBytes: 0 },
    { id: 10, distances: [21, 21, 10], hugePages: new Map([["hugepages-1Gi", 2 ** 31]]) },
  ]);
});

test("a kernel without NUMA has one node with all the memory", async () => {
  expect((await read({ "cpu/online": "0-1" })).nodes).toMatchObject([{ id: 0, memoryBytes: 2 ** 33 }]);
});
