import { createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { expect, test } from "vitest";
import { createProcessMetrics } from "./process-metrics.ts";

test("the figures come from /proc, whatever the program is called, and the start time never moves", async () => {
  const host = createFakeHost({ clock: createVirtualClock() });
  host.put("/proc/stat", "cpu 1 2 3\nbtime 1000\n");
  host.put("/proc/self/stat", "7 (a) b (c) S 1 7 7 0 -1 0 0 0 0 0 150 25 0 0 20 0 11 0 250 8192 3 0\n");
  host.put(
    "/proc/self/limits",
    "Max open files    1024   4096  files\nMax address space   unlimited  unlimited  bytes\n",
  );
  host.put("/proc/self/net/netstat", "TcpExt: A\nTcpExt: 1\nIpExt: InOctets OutOctets\nIpExt: 10 20\n");
  host.put("/proc/self/fd/0", "");
  const metrics = createProcessMetrics(host);
  expect((await metrics.all()).match(/^process.*/gm)).toEqual([
    "process_cpu_seconds_total 1.75",
    "process_open_fds 1",
    "process_max_fds 1024",
    `process_resident_memory_bytes ${3 * host.machine.pageSize}`,
    "process_virtual_memory_bytes 8192",
    `process_virtual_memory_max_bytes ${2 ** 64}`,
    "process_network_receive_bytes_total 10",
    "process_network_transmit_bytes_total 20",
    "process_start_time_seconds 1002.5",
  ]);
  host.put("/proc/stat", "btime 2000\n");
  expect(await metrics.startTime()).toContain(" 1002.5\n");
});

test("a family whose file is missing is left out", async () => {
  const host = createFakeHost({ clock: createVirtualClock() });
  expect(await createProcessMetrics(host).all()).not.toMatch(/NaN|process_network/);
});
