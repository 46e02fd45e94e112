import { KubeletError, messageOf } from "@kubelet-ts/base";
import type { Pod } from "@kubelet-ts/kube-model";
import type { NumaNodes } from "../topology/hints.ts";
import { distinct, idsOf, without, type Allotment, type Device } from "./allotment.ts";
import { choiceFor, choose, exchange, reusableAmong } from "./choose.ts";
import type { Inventory, Stock } from "./inventory.ts";
import type { Ledger } from "./ledger.ts";
import type { DeviceContext } from "./options.ts";

export interface Demand {
  readonly container: string;
  readonly resource: string;
  readonly count: number;
  readonly affinity?: NumaNodes;
}

/** Chooses devices, and speaks to their plugins. Each function throws to say why it cannot. */
export interface Allocator {
  /** Synchronous, so that no other pod comes between the choice and its record. */
  setAside(pod: Pod, demand: Demand): Allotment;
  /** Takes the plugin's advice, and asks what the container needs. A pod's allotments must come in its containers' order. */
  allocate(pod: Pod, allotment: Allotment, signal: AbortSignal): Promise<void>;
  preStart(allotment: Allotment, signal: AbortSignal): Promise<void>;
}

const ALLOCATE_TIMEOUT_MS = 120_000;
/** Fixed by the protocol. */
const PRE_START_TIMEOUT_MS = 30_000;

const failure = (message: string, cause?: unknown): Error => new KubeletError("NO_DEVICES", message, { cause });

export function createAllocator(
  { clock, onAllocation }: DeviceContext,
  { stocks }: Inventory,
  ledger: Ledger,
): Allocator {
  /** The allotments that a plugin's advice may still change, each with the nodes that it should stay on. */
  const negotiable = new WeakMap<Allotment, NumaNodes | undefined>();
  const healthyOf = (resource: string): readonly Device[] => stocks.get(resource)?.healthy ?? [];

  async function call<Reply>(
    resource: string,
    method: string,
    send: (plugin: NonNullable<Stock["plugin"]>) => Promise<Reply>,
  ): Promise<Reply> {
    const plugin = stocks.get(resource)?.plugin;
    if (!plugin) throw failure(`the device plugin of ${resource} is not running`);
    try {
      return await send(plugin);
    } catch (error) {
      throw failure(`${method} of the device plugin of ${resource}: ${messageOf(error)}`, error);
    }
  }

  async function takeAdvice(pod: Pod, allotment: Allotment, signal: AbortSignal): Promise<void> {
    const { resource } = allotment;
    const affinity = negotiable.get(allotment);
    const own = ledger.of(pod.metadata.uid).filter((each) => each.resource === resource);
    const settled = own.filter((each) => each.response || !negotiable.has(each));
    const pending = own.filter((each) => !settled.includes(each));
    const choice = (): ReturnType<typeof choiceFor> => {
      // Later containers can make do with other devices, unless they too are meant for certain nodes.
      const spare = affinity ? [] : pending.flatMap(({ devices }) => devices);
      const candidates = [...ledger.supply(pod, resource, healthyOf(resource)).free, ...spare];
      const free = without(
        distinct(candidates),
        settled.flatMap(({ devices }) => devices),
      );
      return choiceFor(allotment.devices, { reusable: reusableAmong(pod, settled), free }, affinity);
    };
    const { fixed, open } = choice();
    if (fixed.length === allotment.devices.length) return;
    const request = {
      availableDeviceIDs: idsOf([...fixed, ...open]),
      mustIncludeDeviceIDs: idsOf(fixed),
      allocationSize: allotment.devices.length,
    };
    const { containerResponses } = await call(resource, "GetPreferredAllocation", (plugin) =>
      plugin.getPreferredAllocation({ containerRequests: [request] }, { signal, timeoutMs: ALLOCATE_TIMEOUT_MS }),
    );
    // Another pod may have taken some of them meanwhile.
    const advice = new Set(containerResponses[0]?.deviceIDs);
    const advised = choice().open.filter(({ id }) => advice.has(id));
    const unadvised = without(allotment.devices, [...fixed, ...advised]);
    exchange(pending, unadvised, without(advised, allotment.devices));
  }

  return {
    setAside(pod, { container, resource, count, affinity }) {
      const { uid } = pod.metadata;
      const healthy = healthyOf(resource);
      if (healthy.length === 0)
        throw failure(`no healthy devices present; cannot allocate unhealthy devices ${resource}`);
      const supply = ledger.supply(pod, resource, healthy);
      const former = ledger.find(uid, container, resource)?.devices ?? [];
      const devices = choose(count, supply, affinity, former);
      if (!devices) {
        const shortfall = `Requested: ${count - supply.reusable.length}, Available: ${supply.free.length}`;
        throw failure(`requested number of devices unavailable for ${resource}. ${shortfall}`);
      }
      const allotment = { container, resource, devices };
      ledger.put(uid, allotment);
      if (without(devices, former).length > 0) negotiable.set(allotment, affinity);
      return allotment;
    },

    async allocate(pod, allotment, signal) {
      const { resource } = allotment;
      const offersAdvice = stocks.get(resource)?.options?.getPreferredAllocationAvailable;
      if (offersAdvice && negotiable.has(allotment)) await takeAdvice(pod, allotment, signal);
      negotiable.delete(allotment);
      const containerRequests = [{ devicesIds: idsOf(allotment.devices) }];
      const startedAtMs = clock.monotonicMs();
      const { containerResponses } = await call(resource, "Allocate", (plugin) =>
        plugin
          .allocate({ containerRequests }, { signal, timeoutMs: ALLOCATE_TIMEOUT_MS })
          .finally(() => onAllocation({ resource, durationMs: clock.monotonicMs() - startedAtMs })),
      );
      allotment.response = containerResponses[0];
      if (!allotment.response) throw failure(`the device plugin of ${resource} answered Allocate for no container`);
    },

    async preStart({ resource, devices }, signal) {
      if (!stocks.get(resource)?.options?.preStartRequired) return;
      await call(resource, "PreStartContainer", (plugin) =>
        plugin.preStartContainer({ devicesIds: idsOf(devices) }, { signal, timeoutMs: PRE_START_TIMEOUT_MS }),
      );
    },
  };
}
