import { createWakeup, KubeletError, messageOf, runTogether, type Service } from "@kubelet-ts/base";
import {
  formatWholeUnits,
  podLimits,
  type Container,
  type ContainerGrant,
  type Pod,
  type PodUid,
} from "@kubelet-ts/kube-model";
import { readAnnotations } from "../checkpoint/annotations.ts";
import { createCheckpointFile } from "../checkpoint/checkpoint-file.ts";
import { allocationFailure, type DeviceHolding, type FoundContainer, type ResourceProvider } from "../provider.ts";
import type { NumaNodes, ResourceHints, TopologyHint } from "../topology/hints.ts";
import { createAllocator } from "./allocator.ts";
import { grantOf, idsOf, without, type Device } from "./allotment.ts";
import { decodeCheckpoint, decodeEntries, encodeCheckpoint, encodeEntries } from "./checkpoint.ts";
import { deviceHints } from "./choose.ts";
import { createDoubts, type Records } from "./doubts.ts";
import { createInventory, isRetired, type Stock } from "./inventory.ts";
import { createLedger, type Ledger } from "./ledger.ts";
import { CHECKPOINT_PATH, DEVICES_ANNOTATION } from "./names.ts";
import type { DeviceContext } from "./options.ts";
import { createDoors, type Doors } from "./registration.ts";
import { countsOf, extendedResourcesOf } from "./requests.ts";

type Unused = "recover" | "prepare" | "unprepare" | "objectToResize" | "onChange";

export interface DeviceManager extends Required<Omit<ResourceProvider, Unused>>, Doors, Service {
  /** Brings the capacity, the checkpoint and the waiting pods up to date. */
  review(): void;
}

interface Inheritance {
  readonly ledger: Ledger;
  readonly resources: readonly string[];
  readonly records: Records;
  save(document: object): Promise<void>;
}

const SAVE_RETRY_MS = 10_000;

const holdingsOf = (resource: string, devices: readonly Device[]): DeviceHolding[] =>
  devices.map(({ id, nodes }) => ({ resource, ids: [id], nodes }));

async function inherit({ host, logger }: DeviceContext, containers: readonly FoundContainer[]): Promise<Inheritance> {
  const file = createCheckpointFile(CHECKPOINT_PATH, host.files, logger);
  const loaded = await file.load(decodeCheckpoint);
  const state = loaded.kind === "loaded" ? loaded.state : undefined;
  const reading = { annotation: DEVICES_ANNOTATION, decode: decodeEntries, hasCheckpoint: Boolean(state), logger };
  // A container's annotation is no newer than the container, so the checkpoint may know more of the same pod.
  const ledger = createLedger(state?.pods ?? []);
  for (const [uid, allotments] of readAnnotations(containers, reading)) {
    for (const allotment of allotments) ledger.put(uid, allotment);
  }
  const held = [...ledger.pods.values()].flat().map(({ resource }) => resource);
  const isTorn = loaded.kind === "set-aside" || state?.isRebuilding;
  const records = isTorn ? "torn" : state && !state.isIncomplete ? "complete" : "incomplete";
  return { ledger, records, resources: [...(state?.registered.keys() ?? []), ...held], save: file.save };
}

export async function openDeviceManager(
  context: DeviceContext,
  containers: readonly FoundContainer[],
): Promise<DeviceManager> {
  const { clock, logger } = context;
  const { ledger, ...inheritance } = await inherit(context, containers);
  const inventory = createInventory(context, review);
  const { stocks } = inventory;
  const doubts = createDoubts(context, inventory, ledger, inheritance.records);
  const allocator = createAllocator(context, inventory, ledger);
  const unsaved = createWakeup(clock);
  const waiting = new Set<PodUid>();

  /** A resource is offered only once it is in the checkpoint, or the next agent would start pods without its devices. */
  const recorded = new Set(inheritance.resources);

  async function save(): Promise<void> {
    const current = [...stocks].filter(([, stock]) => !isRetired(stock));
    const registered = new Map(current.map(([resource, { healthy }]) => [resource, idsOf(healthy)]));
    const flags = { isIncomplete: doubts.remain(), isRebuilding: doubts.rebuildingMs() > 0 };
    await inheritance.save(encodeCheckpoint({ pods: ledger.pods, registered, ...flags }));
    const known = recorded.size;
    for (const resource of registered.keys()) recorded.add(resource);
    if (recorded.size > known) review();
  }

  async function keepSaved(signal: AbortSignal): Promise<void> {
    for (let retryMs = Infinity; ;) {
      await unsaved.wait(signal, retryMs);
      try {
        const rebuildingMs = doubts.rebuildingMs();
        await save();
        retryMs = rebuildingMs || Infinity;
      } catch (error) {
        logger.error("Cannot write the checkpoint of devices", error);
        retryMs = SAVE_RETRY_MS;
      }
    }
  }

  function review(): void {
    const offered = [...stocks].filter(([resource]) => recorded.has(resource));
    const each = (count: (stock: Stock, resource: string) => number): Record<string, string> =>
      Object.fromEntries(
        offered.map(([resource, stock]) => [resource, formatWholeUnits(BigInt(count(stock, resource)), "decimal")]),
      );
    context.report({
      capacity: each(({ healthy, unhealthy }) => healthy.length + unhealthy.length),
      allocatable: each(({ healthy }, resource) => (doubts.isBlocked(resource) ? 0 : healthy.length)),
      retired: [...stocks].flatMap(([resource, stock]) => (isRetired(stock) ? resource : [])),
    });
    doubts.announce();
    unsaved.wake();
    for (const uid of [...waiting]) context.wake(uid);
  }

  function hints(machine: NumaNodes, pod: Pod, container?: Container): ResourceHints {
    const { uid } = pod.metadata;
    const found = new Map<string, readonly TopologyHint[]>();
    for (const [resource, count] of countsOf(container ?? { name: "", resources: { limits: podLimits(pod) } })) {
      const { healthy = [], unhealthy = [] } = stocks.get(resource) ?? {};
      const own = ledger.of(uid).filter((each) => each.resource === resource);
      const held = own.find((each) => each.container === container?.name)?.devices ?? [];
      const keepsHeld = without(held, unhealthy).length === count;
      const supply = keepsHeld ? { reusable: [], free: held } : ledger.supply(pod, resource, healthy);
      const choices = deviceHints(machine, count, [...healthy, ...unhealthy], supply);
      if (choices) found.set(resource, choices);
    }
    return found;
  }

  /** A running pod lacks an allotment if the plugin came after the pod, or if the record of it was lost. */
  async function allotLate(pod: Pod, container: Container, signal: AbortSignal): Promise<void> {
    const { uid } = pod.metadata;
    for (const [resource, count] of countsOf(container)) {
      if (ledger.find(uid, container.name, resource)) continue;
      const wait = doubts.waitFor(resource);
      if (wait) throw new KubeletError("NO_DEVICES", wait.message);
      if (!stocks.has(resource)) continue;
      const allotment = allocator.setAside(pod, { container: container.name, resource, count });
      try {
        await allocator.allocate(pod, allotment, signal);
        await save();
      } catch (error) {
        ledger.remove(uid, allotment);
        throw error;
      }
    }
  }

  async function grant(pod: Pod, container: Container, signal: AbortSignal): Promise<ContainerGrant | undefined> {
    const { uid } = pod.metadata;
    await allotLate(pod, container, signal);
    if (!ledger.pods.has(uid)) return undefined;
    const own = ledger.of(uid).filter((each) => each.container === container.name);
    for (const allotment of own) await allocator.preStart(allotment, signal);
    const granted = grantOf(own);
    const record = JSON.stringify(encodeEntries(uid, ledger.of(uid)));
    return { ...granted, annotations: { ...granted.annotations, [DEVICES_ANNOTATION]: record } };
  }

  for (const resource of inheritance.resources) inventory.expect(resource);
  review();

  return {
    ...runTogether(inventory, { run: keepSaved }),
    ...createDoors(context, inventory),
    review,
    hints,
    grant,
    holders: () => ledger.pods.keys(),
    obstacle(pod) {
      const wait = extendedResourcesOf(pod).map(doubts.waitFor).find(Boolean);
      waiting[wait ? "add" : "delete"](pod.metadata.uid);
      return wait;
    },
    reserve({ pod, container, affinity, adopted }) {
      if (adopted) {
        for (const allotment of ledger.of(pod.metadata.uid)) allotment.inherited = false;
        return undefined;
      }
      try {
        for (const [resource, count] of countsOf(container)) {
          const demand = { container: container.name, resource, count, affinity: affinity?.nodes };
          if (stocks.has(resource)) allocator.setAside(pod, demand);
        }
        return undefined;
      } catch (error) {
        return allocationFailure(messageOf(error));
      }
    },
    confirm(pod, signal) {
      const pending = ledger.of(pod.metadata.uid).filter(({ response }) => !response);
      const allocateAll = async (): Promise<undefined> => {
        for (const allotment of pending) await allocator.allocate(pod, allotment, signal);
        await save();
      };
      return pending.length > 0 ? allocateAll() : undefined;
    },
    release(uid) {
      waiting.delete(uid);
      if (ledger.remove(uid)) unsaved.wake();
    },
    holdings(pod, { name }) {
      const own = ledger.of(pod.metadata.uid).filter(({ container, response }) => container === name && response);
      return { devices: own.flatMap(({ resource, devices }) => holdingsOf(resource, devices)) };
    },
    allocatable: () => ({ devices: [...stocks].flatMap(([resource, { healthy }]) => holdingsOf(resource, healthy)) }),
  };
}
