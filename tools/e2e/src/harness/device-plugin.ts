import { existsSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { createWatched, untilWatched } from "@kubelet-ts/base";
import { until } from "@kubelet-ts/dev/cluster";
import { implement, systemGrpc, type GrpcListener, type Handlers } from "@kubelet-ts/plugins";
import { DevicePlugin, Registration } from "@kubelet-ts/plugins/device-plugin";
import { servePlugin } from "@kubelet-ts/plugins/testing";
import type { V1Container } from "@kubernetes/client-node";
import type { TestContext } from "vitest";
import { readNode } from "./api.ts";
import { writeCdiSpec } from "./cdi.ts";
import { nodeFolder } from "./host.ts";
import { container, idle } from "./pods.ts";

export const PLUGIN_FOLDER = "/var/lib/kubelet/device-plugins";
export const PLUGIN_REGISTRY = "/var/lib/kubelet/plugins_registry";

export interface DevicePluginOptions {
  /** By default `a`, `b` and `c`. */
  ids?: readonly string[];
  /** Registers through `plugins_registry`, and not by calling `kubelet.sock`. */
  throughRegistry?: boolean;
  preStart?: boolean;
  /** Advises the last of the devices that it is offered. */
  advises?: boolean;
  /** The NUMA node of each device that has one, by its ID. */
  nodes?: Readonly<Record<string, number>>;
}

/** A device plugin in the test's own process. Like a vendor's, it registers again when its socket is removed. */
export interface TestDevicePlugin {
  readonly resource: string;
  /** Such as `Allocate a,b`. */
  readonly calls: readonly string[];
  /** How often a kubelet has begun to follow its list. */
  registrations(): number;
  /** Replaces the plugin's usual answers. */
  faults: Handlers<typeof DevicePlugin>;
  list(devices: readonly (readonly [id: string, health: string])[]): void;
  /** A container that asks for this many devices, and finds their IDs in `$DEVICES`. */
  container(count: number, fields?: Partial<V1Container>, script?: string): V1Container;
  /** Waits until the Node says so. */
  shows(capacity: number, allocatable?: number): Promise<unknown>;

  start(): Promise<void>;
  stop(): Promise<void>;
}

export async function register(request: { version: string; endpoint: string; resourceName: string }): Promise<void> {
  const kubelet = systemGrpc.dial(`${PLUGIN_FOLDER}/kubelet.sock`);
  await kubelet.client(Registration).register(request, { timeoutMs: 60_000 }).finally(kubelet.close);
}

/** Resolves once the Node has its devices. It stops when the scenario ends. */
export async function startDevicePlugin(
  name: string,
  onTestFinished: TestContext["onTestFinished"],
  { ids = ["a", "b", "c"], throughRegistry, preStart, advises, nodes = {} }: DevicePluginOptions = {},
): Promise<TestDevicePlugin> {
  const resource = `e2e.test/${name}`;
  const socketPath = `${throughRegistry ? PLUGIN_REGISTRY : PLUGIN_FOLDER}/${name}.sock`;
  const device = (ID: string, health = "Healthy"): object => ({
    ID,
    health,
    topology: nodes[ID] === undefined ? undefined : { nodes: [{ ID: BigInt(nodes[ID]) }] },
  });
  const listed = createWatched(ids.map((id) => device(id)));
  let registrations = 0;
  const calls: string[] = [];
  const note = (method: string, devices: readonly string[]): string => {
    calls.push(`${method} ${devices.toSorted().join()}`);
    return devices.toSorted().join();
  };
  const library = nodeFolder();
  writeFileSync(`${library}/driver`, "from the plugin");
  const cdiDevice = writeCdiSpec(name, ["all"]);

  const usual: Required<Handlers<typeof DevicePlugin>> = {
    getDevicePluginOptions: () => ({ preStartRequired: preStart, getPreferredAllocationAvailable: advises }),
    async *listAndWatch(_, signal) {
      registrations++;
      for (let devices = listed.get(); ; devices = await untilWatched(listed, (now) => now !== devices, signal)) {
        yield { devices };
      }
    },
    getPreferredAllocation: ({ containerRequests }) => ({
      containerResponses: containerRequests.map(({ availableDeviceIDs, mustIncludeDeviceIDs, allocationSize }) => ({
        deviceIDs: [...new Set([...mustIncludeDeviceIDs, ...availableDeviceIDs.toSorted().toReversed()])].slice(
          0,
          allocationSize,
        ),
      })),
    }),
    allocate: ({ containerRequests }) => ({
      containerResponses: containerRequests.map(({ devicesIds }) => ({
        envs: { DEVICES: note("Allocate", devicesIds) },
        mounts: [{ hostPath: library, containerPath: "/vendor", readOnly: true }],
        devices: devicesIds.map((id) => ({
          hostPath: "/dev/zero",
          containerPath: `/dev/e2e-${id}`,
          permissions: "rw",
        })),
        annotations: { "e2e.test/allocated": "yes" },
        cdiDevices: [{ name: cdiDevice("all") }],
      })),
    }),
    preStartContainer({ devicesIds }) {
      note("PreStartContainer", devicesIds);
      return {};
    },
  };
  const services = [
    implement(DevicePlugin, {
      ...usual,
      allocate: (...call) => (self.faults.allocate ?? usual.allocate)(...call),
      preStartContainer: (...call) => (self.faults.preStartContainer ?? usual.preStartContainer)(...call),
    }),
  ];

  let listener: GrpcListener | undefined;
  let running: { stopped: boolean; ended?: Promise<void> } = { stopped: true };

  async function serve(): Promise<true> {
    await listener?.close();
    if (throughRegistry) {
      listener = await servePlugin(systemGrpc, {
        socketPath,
        type: "DevicePlugin",
        name: resource,
        versions: ["v1beta1"],
        services,
      });
    } else {
      listener = await systemGrpc.listen(socketPath, async () => services);
      await register({ version: "v1beta1", endpoint: `${name}.sock`, resourceName: resource });
    }
    return true;
  }

  async function stayRegistered(run: typeof running): Promise<void> {
    for (let isRegistered = true; !run.stopped; await sleep(100)) {
      if (!isRegistered || !existsSync(socketPath)) isRegistered = await serve().catch(() => false);
    }
  }

  const self: TestDevicePlugin = {
    resource,
    calls,
    registrations: () => registrations,
    faults: {},
    list: (devices) => listed.set(devices.map(([id, health]) => device(id, health))),
    container: (count, fields, script = idle) =>
      container(`echo $DEVICES; ${script}`, { resources: { limits: { [resource]: String(count) } }, ...fields }),
    shows: (capacity, allocatable = capacity) =>
      until(
        `the Node to have ${allocatable} of ${capacity} ${resource}`,
        async () => {
          const { status } = await readNode();
          return `${status?.capacity?.[resource]} ${status?.allocatable?.[resource]}` === `${capacity} ${allocatable}`;
        },
        { intervalMs: 500 },
      ),
    async start() {
      await until(`${resource} to register`, serve);
      running = { stopped: false };
      running.ended = stayRegistered(running);
    },
    async stop() {
      running.stopped = true;
      await running.ended;
      await listener?.close();
    },
  };
  onTestFinished(self.stop);
  await self.start();
  await self.shows(ids.length);
  return self;
}
