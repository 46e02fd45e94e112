export { createConnectionPair, type FakeConnection } from "./fake-connection.ts";
export { createFakeHost, type FakeCommand, type FakeHost, type FakeHostOptions } from "./fake-host.ts";
export { createFakeNetwork, type FakeNetwork, type FakeNetworkOptions } from "./fake-network.ts";
