import type { Machine } from "../host.ts";

export const FAKE_MACHINE: Machine = {
  hostname: () => "node-1",
  kernelVersion: () => "6.12.0",
  interfaceAddresses: () => [
    { name: "lo", address: "127.0.0.1", family: 4, loopback: true },
    { name: "eth0", address: "192.0.2.10", family: 4, loopback: false },
  ],
  architecture: "amd64",
  cpuCount: 4,
  pageSize: 4096,
  pid: 1000,
  uid: 0,
};

/** The files that go with that machine: 8 GiB, no swap, and a default route through `eth0`. */
export const FAKE_MACHINE_FILES: Readonly<Record<string, string>> = {
  "/etc/hosts": "127.0.0.1\tlocalhost\n",
  "/etc/machine-id": "0123456789abcdef0123456789abcdef\n",
  "/etc/os-release": 'PRETTY_NAME="Fake Linux 1"\nID=fake\n',
  "/etc/resolv.conf": "nameserver 192.0.2.53\n",
  "/proc/meminfo": [
    "MemTotal:        8388608 kB",
    "MemFree:         6291456 kB",
    "MemAvailable:    7340032 kB",
    "SwapTotal:             0 kB",
    "SwapFree:              0 kB\n",
  ].join("\n"),
  "/proc/net/ipv6_route": "",
  "/proc/net/route": [
    "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT",
    "eth0\t00000000\t010200C0\t0003\t0\t0\t0\t00000000\t0\t0\t0",
    "eth0\t000200C0\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0\t0\t0\n",
  ].join("\n"),
  "/proc/self/oom_score_adj": "0\n",
  "/proc/swaps": "Filename\t\t\t\tType\t\tSize\t\tUsed\t\tPriority\n",
  "/proc/sys/kernel/pid_max": "4194304\n",
  "/proc/sys/kernel/random/boot_id": "11111111-2222-4333-8444-555555555555\n",
  "/proc/sys/kernel/threads-max": "63000\n",
  "/sys/class/dmi/id/product_uuid": "99999999-8888-4777-8666-555555555555\n",
};
