export type { FakeConnection } from "./fake-connection.ts";
export { createFakeDBus, type FakeBusObject, type FakeDBus } from "./fake-dbus.ts";
export { createFakeHost, type FakeCommand, type FakeHost, type FakeHostOptions } from "./fake-host.ts";
export { createFakeNetwork, type FakeNetwork, type FakeNetworkOptions } from "./fake-network.ts";
export { hostContract, type HostSubject } from "./host-contract.ts";
export { kernelContract, type KernelSubject } from "./kernel-contract.ts";
export { mountContract } from "./mount-contract.ts";
export { networkContract, type NetworkSubject } from "./network-contract.ts";
