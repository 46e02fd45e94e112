import { createRecordingLogger, createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { expect, test } from "vitest";
import { hostIps } from "./addresses.ts";
import { inspectMachine, type InspectMachineOptions } from "./machine.ts";

const INTERFACES = { lo: ["127.0.0.1"], docker0: ["172.17.0.1"], eth0: ["fe80::1", "192.0.2.10", "2001:db8::10"] };

function setUp(interfaces: Record<string, string[]> = INTERFACES) {
  const clock = createVirtualClock();
  const interfaceAddresses = () =>
    Object.entries(interfaces).flatMap(([name, addresses]) =>
      addresses.map(
        (address) => ({ name, address, family: address.includes(":") ? 6 : 4, loopback: name === "lo" }) as const,
      ),
    );
  const host = createFakeHost({ clock, machine: { interfaceAddresses } });
  const zeros = "0".repeat(32);
  const route = (flags: string, name: string) =>
    `${zeros} 00 ${zeros} 00 ${zeros} 00000400 00000001 00000000 ${flags} ${name}\n`;
  host.put("/proc/net/ipv6_route", route("00200200", "lo") + route("00000003", "eth0"));
  const logger = createRecordingLogger();
  const network = { resolve: () => Promise.reject(new Error("not found")) };
  const inspect = (options: Partial<InspectMachineOptions> = {}) =>
    clock.drive(
      inspectMachine({ nodeName: "node-1", host, network, clock, logger, ...options }, new AbortController().signal),
    );
  return { host, logger, inspect };
}
const resolving = (...ips: string[]) => ({ network: { resolve: async () => ips } });

test("the machine is read without making anything, even before the storage folder exists", async () => {
  const { host, inspect } = setUp();
  host.put("/sys/kernel/mm/hugepages/hugepages-2048kB/nr_hugepages", "4\n");
  host.put("/etc/os-release", "NAME=x\r\nPRETTY_NAME='Some Linux 2'\r\n");
  host.usage = { ...host.usage, capacityBytes: 2 ** 35 };
  const { capacity, system, addresses } = await inspect({ storageDir: "/var/lib/kubelet" });
  expect(capacity).toEqual({
    cpu: "4",
    memory: "8Gi",
    pods: "110",
    "ephemeral-storage": "32Gi",
    "hugepages-2Mi": "8Mi",
  });
  expect(system).toEqual({
    machineID: "0123456789abcdef0123456789abcdef",
    systemUUID: "99999999-8888-4777-8666-555555555555",
    bootID: "11111111-2222-4333-8444-555555555555",
    kernelVersion: "6.12.0",
    osImage: "Some Linux 2",
    operatingSystem: "linux",
    architecture: "amd64",
  });
  expect(addresses).toEqual([
    { type: "InternalIP", address: "192.0.2.10" },
    { type: "Hostname", address: "node-1" },
  ]);
  expect(host.now.stat("/var/lib/kubelet")).toBeUndefined();
});

test.each<[string, Partial<InspectMachineOptions>, string[]]>([
  [
    "both given addresses, in their order",
    { nodeIps: ["2001:DB8:0::10", "172.17.0.1"] },
    ["2001:db8::10", "172.17.0.1"],
  ],
  ["a name that is an address", { nodeName: "198.51.100.1" }, ["198.51.100.1"]],
  ["what the name resolves to, IPv4 first", resolving("2001:db8::10", "172.17.0.1"), ["172.17.0.1"]],
  ["the route's, if the name is not this host's", resolving("127.0.1.1", "198.51.100.1"), ["192.0.2.10"]],
  ["the route's, if DNS hangs", { network: { resolve: () => new Promise(() => {}) } }, ["192.0.2.10"]],
  ["of the family that :: prefers", { nodeIps: ["::"] }, ["2001:db8::10"]],
  ["left to a cloud controller", { externalCloudProvider: true }, []],
])("the address is %s", async (_, options, ips) => {
  expect(hostIps((await setUp().inspect(options)).addresses)).toEqual(ips);
});

test("a Node that waits for a cloud controller has its host name as an address", async () => {
  const { addresses } = await setUp().inspect({ externalCloudProvider: true });
  expect(addresses).toMatchObject([{ type: "Hostname" }]);
});

test("with unnumbered links, the address is the one on the loopback interface", async () => {
  const { inspect } = setUp({ lo: ["127.0.0.1", "198.51.100.7"], eth0: ["fe80::1"] });
  expect(hostIps((await inspect()).addresses)).toEqual(["198.51.100.7"]);
});

test("a --node-ip that the host lacks is named once, and found when it comes", async () => {
  const interfaces = { eth0: ["192.0.2.10"] };
  const { inspect, logger } = setUp(interfaces);
  const machine = await inspect({ nodeIps: ["192.0.2.11"] });
  const again = () => machine.findAddresses!(new AbortController().signal);
  expect([machine.addresses, await again()]).toEqual([[], []]);
  expect(logger.lines).toEqual([expect.stringContaining("--node-ip 192.0.2.11 is on none of the host's interfaces")]);
  interfaces.eth0.push("192.0.2.11");
  expect(hostIps(await again())).toEqual(["192.0.2.11"]);
});
