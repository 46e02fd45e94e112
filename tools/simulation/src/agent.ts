import { createLogger, createNotifier, messageOf, silentLogger, type Cancel, type Clock } from "@kubelet-ts/base";
import { inlineGzip } from "@kubelet-ts/container-logs/testing";
import type { CriCall } from "@kubelet-ts/cri-client";
import * as shutdown from "@kubelet-ts/eviction/shutdown";
import { createFakeDBus } from "@kubelet-ts/host/testing";
import * as devices from "@kubelet-ts/resource-managers/devices";
import * as dra from "@kubelet-ts/resource-managers/dra";
import * as placement from "@kubelet-ts/resource-managers/placement";
import * as podResources from "@kubelet-ts/resource-managers/pod-resources";
import * as stats from "@kubelet-ts/stats";
import * as csi from "@kubelet-ts/volume-manager/csi";
// The app is a program and exports nothing, so it is reached by its path.
import { createKubelet } from "../../../apps/kubelet/src/create-kubelet.ts";
import type { Ports } from "../../../apps/kubelet/src/ports.ts";
import type { Dice } from "./dice.ts";
import { faultyTransport } from "./faults/api.ts";
import type { Faults } from "./faults/faults.ts";
import { createGate } from "./faults/gate.ts";
import { faultyHost } from "./faults/host.ts";
import { faultyRuntime } from "./faults/runtime.ts";
import { faultyGrpc, faultyNetwork } from "./faults/sockets.ts";
import { configOf } from "./world/profile.ts";
import type { World } from "./world/world.ts";

export type { Ports };

/** A planted bug. It sits on the agent's side of the ports, and is applied afresh to each process. */
export type Bug = (ports: Ports) => Ports;

/** What the ports have handed out to a process and not got back. */
export type Footprint = Readonly<Record<"timers" | "file watches" | "API watches" | "connections", number>>;

/** One process of the agent. */
export interface Agent {
  /** Resolves once it has let go of everything, whatever ended it. */
  readonly ended: Promise<void>;
  /** False if it was dead already. */
  kill(): boolean;
  /** As SIGTERM. */
  stop(): void;
  footprint(): Footprint;
}

export interface AgentOptions {
  readonly faults: Faults;
  readonly random: Dice;
  readonly bug?: Bug;
  readonly log?: (line: string) => void;
  /** Gets the lines that are warnings or errors. */
  readonly onComplaint?: (line: string) => void;
  /** It has ended by itself or is spinning, with no excuse. */
  onFailure(message: string): void;
}

/**
 * An agent may give up its start, for systemd to try again, if a fault hits the set-up of the node: its certificate,
 * the cgroups above the pods', or the propagation of its folder's mounts. No fault may end it later, nor any about a pod.
 */
const NODE_SET_UP = /\/pki\b|'\/sys\/fs\/cgroup(?!.*\/pod)|'\/var\/lib\/kubelet'|list ''/;

/** For code that only a request to the node's own API loads. */
const unasked = (): Promise<never> => Promise.reject(new Error("the simulation makes no such request"));

function countingClock(clock: Clock, timers: Set<Cancel>): Clock {
  return {
    nowMs: clock.nowMs,
    monotonicMs: clock.monotonicMs,
    after(delayMs, callback) {
      const cancel = (): void => {
        timers.delete(cancel);
        stop();
      };
      const stop = clock.after(delayMs, () => {
        timers.delete(cancel);
        callback();
      });
      timers.add(cancel);
      return cancel;
    },
  };
}

export function bootAgent(
  world: World,
  { faults, random, bug = (ports) => ports, log, onComplaint, onFailure }: AgentOptions,
): Agent {
  const life = new AbortController();
  const [timers, watches, sockets] = [new Set<Cancel>(), new Set<Cancel>(), new Set<string>()];
  const gate = createGate(world, faults, {
    onSpin: onFailure,
    // The signal only makes the dead agent let go of the fakes, as the kernel would close its files.
    onKill() {
      sockets.forEach(world.grpc.kill);
      life.abort();
    },
  });
  const clock = countingClock(world.clock, timers);
  const criCalls = createNotifier<CriCall>();
  const write = (line: string): void => {
    if (gate.isDead()) return;
    if (/^[WE]/.test(line)) onComplaint?.(line);
    log?.(`log ${line.slice(line.indexOf(" 1 ") + 3, -1)}`);
  };
  let isReady = false;

  const ports = bug({
    clock,
    random,
    host: faultyHost(world, faults, gate, watches),
    network: faultyNetwork(world, gate),
    grpc: faultyGrpc(world, gate, sockets),
    dbus: createFakeDBus(),
    cri: faultyRuntime(world, faults, gate, criCalls.notify),
    onCriCall: criCalls.subscribe,
    api: { main: faultyTransport(world, faults, gate), heartbeat: faultyTransport(world, faults, gate) },
    loadCsi: async () => csi,
    loadStats: async () => stats,
    loadPlacement: async () => placement,
    loadPodResources: async () => podResources,
    loadDevices: async () => devices,
    loadDra: async () => dra,
    loadShutdown: async () => shutdown,
    loadExplain: unasked,
    loadDashboard: unasked,
    onReady: () => (isReady = true),
    gzip: inlineGzip,
    logger:
      (log ?? onComplaint) ? createLogger({ format: "text", verbosity: () => 4, write, clock, pid: 1 }) : silentLogger,
    version: "0.0.0",
  });

  world.journal.note("the agent boots");
  world.boots.notify();
  const ended = createKubelet(configOf(world.profile), ports)
    .run(life.signal)
    .then(() => "it returned", messageOf)
    .then((why) => {
      world.journal.note(`the agent has ended: ${why}`);
      const failedToStart = why.includes("injected") && (!isReady || NODE_SET_UP.test(why));
      const isExcused = life.signal.aborted || failedToStart;
      if (!isExcused) onFailure(`the agent ended by itself: ${why}`);
    });

  return {
    ended,
    kill() {
      if (gate.isDead()) return false;
      gate.kill();
      return true;
    },
    stop: () => life.abort(),
    footprint: () => ({
      timers: timers.size,
      "file watches": watches.size,
      "API watches": world.api.openWatches().length,
      connections: world.network.openConnections(),
    }),
  };
}
