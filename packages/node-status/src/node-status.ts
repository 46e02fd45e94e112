import { isDeepStrictEqual } from "node:util";
import {
  createTasks,
  createWatched,
  formatTime,
  silentLogger,
  sleep,
  systemClock,
  systemRandom,
  untilWatched,
  type Clock,
  type Logger,
  type Random,
  type Service,
  type Watched,
} from "@kubelet-ts/base";
import type { KubeClient } from "@kubelet-ts/kube-client";
import { discardEvents, type EventRecorder, type KubeNode, type ResourceList } from "@kubelet-ts/kube-model";
import { hostIps } from "./addresses.ts";
import type { Pressure } from "./conditions.ts";
import type { DeviceResources } from "./extended-resources.ts";
import { createKnownNode } from "./known-node.ts";
import { keepLease } from "./lease.ts";
import type { MachineFacts } from "./machine.ts";
import { createNodeEvents } from "./node-events.ts";
import { newNode, withFacts, type NodeFacts, type NodeSettings } from "./node-object.ts";
import { createNodeWriter } from "./node-writer.ts";
import type { NodeRuntime, RuntimeState } from "./runtime-state.ts";

export interface NodeStatusOptions extends NodeSettings {
  machine: MachineFacts;
  /** Takes the place of the machine's, where a reload can change it. */
  allocatable?: Watched<ResourceList>;
  /** Without one, the node needs no runtime to be ready. */
  runtime?: NodeRuntime;
  /** Without one, the Node exists only in `current()`. */
  client?: KubeClient;
  /** For the Lease and the status: a connection and a rate limit that pods cannot use up. The default is `client`. */
  heartbeatClient?: KubeClient;
  /** The Node as a watch gives it. Without it, what others write is noticed only at the next report. */
  node?: Watched<KubeNode | undefined>;
  /** False leaves it to someone else to create the Node, and `node` to tell of it. */
  register?: boolean;
  /** For the runtime, for as long as the Node has none. */
  podCidr?: string;
  /** How often a missing address is looked for. The default is 10 s. */
  updateFrequencyMs?: number;
  /** How often a status that has not changed is sent. The default is 5 min. */
  reportFrequencyMs?: number;
  /** The default is 40. */
  leaseDurationSeconds?: number;
  pressure?: Watched<readonly Pressure[]>;
  /** Further reasons why the node is not ready, such as a shutdown. */
  problems?: Watched<readonly string[]>;
  /** While it is undefined, the Node's list stays as it is. */
  volumesInUse?: Watched<readonly string[] | undefined>;
  devices?: Watched<DeviceResources>;
  /** Sets the extended resources of a Node that exists already to zero, once. */
  isNewMachine?: boolean;
  events?: EventRecorder;
  clock?: Clock;
  random?: Random;
  logger?: Logger;
}

/** Everything here can be read before `run`, and with no API server. */
export interface NodeReporter extends Service {
  /** The node's IPs: the primary one, and at most one of the other family. */
  readonly addresses: Watched<readonly string[]>;
  /** The API's Node, or else the one that we would register, with our part of it up to date. */
  current(): KubeNode;
  /** With the extended resources that others have added to the Node. */
  capacity(): ResourceList;
  allocatable(): ResourceList;
}

/** An address that is known seldom changes, and listing the interfaces of a full node is not free. */
const KNOWN_ADDRESS_PERIOD_MS = 60_000;

function problemsOf(runtime: RuntimeState | undefined): string[] {
  if (!runtime) return [];
  // Of the network, nothing is known before the runtime has answered.
  return [runtime.message, runtime.runtimeName && runtime.networkMessage].filter(Boolean);
}

export function createNodeStatus(options: NodeStatusOptions): NodeReporter {
  const { nodeName, machine, runtime, client, pressure, problems, volumesInUse, register = true } = options;
  const { updateFrequencyMs = 10_000, reportFrequencyMs = 300_000, leaseDurationSeconds = 40 } = options;
  const { clock = systemClock, random = systemRandom, logger = silentLogger } = options;
  const events = createNodeEvents(nodeName, options.events ?? discardEvents);
  const known = createKnownNode(options.node ?? createWatched(undefined));
  const initial = newNode(options, machine);
  const found = createWatched(machine.addresses, isDeepStrictEqual);

  const facts = (): NodeFacts => ({
    machine: { ...machine, allocatable: options.allocatable?.get() ?? machine.allocatable },
    addresses: found.get(),
    runtime: runtime?.state.get(),
    images: runtime?.images.get(),
    volumesInUse: volumesInUse?.get(),
    devices: options.devices?.get(),
    pressure: pressure?.get() ?? [],
    problems: [...problemsOf(runtime?.state.get()), ...(problems?.get() ?? [])],
  });
  const update = (node: KubeNode): KubeNode => withFacts(node, options, facts(), formatTime(clock.nowMs()));
  const current = (): KubeNode => update(known.get() ?? initial);
  const addresses = createWatched<readonly string[]>(hostIps(current().status?.addresses), isDeepStrictEqual);

  function passOn(): void {
    const node = current();
    addresses.set(hostIps(node.status?.addresses));
    if (known.get()) events.seen(node);
    const podCidr = node.spec?.podCIDRs?.join(",") || node.spec?.podCIDR || options.podCidr;
    if (podCidr) runtime?.setPodCidr(podCidr);
  }

  async function followAddresses(signal: AbortSignal): Promise<void> {
    while (machine.findAddresses) {
      await sleep(clock, Math.max(updateFrequencyMs, found.get().length > 0 ? KNOWN_ADDRESS_PERIOD_MS : 0), signal);
      const latest = await machine.findAddresses(signal);
      if (latest.length > 0) found.set(latest);
    }
  }

  async function report(api: KubeClient, signal: AbortSignal): Promise<void> {
    const { heartbeatClient = api } = options;
    const shared = { nodeName, clock, random, logger };
    const writer = createNodeWriter({
      ...shared,
      client: api,
      heartbeatClient,
      known,
      initial: register ? initial : undefined,
      isNewMachine: options.isNewMachine,
      update,
      reportFrequencyMs,
      events,
    });
    // While the Lease could not be renewed, the node controller may have marked us, and the watch may not say so yet.
    const lease = { ...shared, client: heartbeatClient, node: known, onRecovered: writer.reportNow };
    const tasks = createTasks();
    tasks.spawn((scoped) => keepLease({ ...lease, durationSeconds: leaseDurationSeconds }, scoped));
    tasks.spawn(async (scoped) => {
      // A restart must not make a ready Node unready for the moment that the first check takes.
      if (runtime) await untilWatched(runtime.state, ({ checked }) => checked, scoped);
      await writer.run(scoped);
    });
    const inputs = [known, found, runtime?.state, runtime?.images, pressure, problems, volumesInUse, options.devices];
    const subscriptions = [...inputs, options.allocatable].map((input) => input?.onChange(writer.lookAgain));
    await tasks.run(signal).finally(() => subscriptions.forEach((cancel) => cancel?.()));
  }

  return {
    addresses,
    current,
    capacity: () => current().status?.capacity ?? machine.capacity,
    allocatable: () => current().status?.allocatable ?? machine.allocatable,
    async run(signal) {
      events.starting();
      passOn();
      const subscriptions = [known.follow(), known.onChange(passOn), found.onChange(passOn)];
      const tasks = createTasks();
      tasks.spawn(followAddresses);
      if (client) tasks.spawn((scoped) => report(client, scoped));
      await tasks.run(signal).finally(() => subscriptions.forEach((cancel) => cancel()));
    },
  };
}
