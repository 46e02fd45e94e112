import { isDeepStrictEqual } from "node:util";
import {
  codeOf,
  createBackOff,
  messageOf,
  silentLogger,
  sleep,
  systemClock,
  untilWatched,
  type Clock,
  type Logger,
  type Service,
  type Watched,
} from "@kubelet-ts/base";
import type { ApiObject, KubeClient, Resource } from "@kubelet-ts/kube-client";
import type { KubeNode } from "@kubelet-ts/kube-model";
import { MIGRATED_TYPES } from "../migrated-types.ts";

export interface CsiNodeOptions {
  client: KubeClient;
  /** The Node as a watch gives it. */
  node: Watched<KubeNode | undefined>;
  clock?: Clock;
  logger?: Logger;
}

export interface CsiNodeDriver {
  name: string;
  nodeID: string;
  topologyKeys?: string[] | null;
  allocatable?: { count?: number };
}

export const csiNodes: Resource<ApiObject & { spec: { drivers?: CsiNodeDriver[] | null } }> = {
  apiVersion: "storage.k8s.io/v1",
  kind: "CSINode",
  plural: "csinodes",
};

/** Tells the controllers to attach volumes of these in-tree types through their CSI drivers. */
const MIGRATED_ANNOTATION = "storage.alpha.kubernetes.io/migrated-plugins";
const MAX_RACES = 5;

/** Makes the Node's CSINode if there is none, and changes its list of drivers. It writes only what differs. */
export async function editCsiNode(
  client: KubeClient,
  node: KubeNode,
  edit: (drivers: CsiNodeDriver[]) => CsiNodeDriver[],
  signal: AbortSignal,
): Promise<void> {
  const { name = "", uid = "" } = node.metadata ?? {};
  for (let races = 0; ; races++) {
    const present = await client.get(csiNodes, { name }, { signal });
    const drivers = present?.spec.drivers ?? [];
    const annotations = {
      ...present?.metadata?.annotations,
      [MIGRATED_ANNOTATION]: Object.values(MIGRATED_TYPES).join(),
    };
    const ownerReferences = [{ apiVersion: "v1", kind: "Node", name, uid }];
    const wanted = {
      metadata: { ...present?.metadata, name, annotations, ownerReferences },
      spec: { drivers: edit(drivers) },
    };
    if (isDeepStrictEqual(wanted, { metadata: present?.metadata, spec: { drivers } })) return;
    try {
      await (present ? client.update(csiNodes, wanted, { signal }) : client.create(csiNodes, wanted, { signal }));
      return;
    } catch (error) {
      if (!["Conflict", "AlreadyExists", "NotFound"].includes(codeOf(error) ?? "") || races === MAX_RACES) throw error;
    }
  }
}

/** Gives the Node its CSINode, which the scheduler and the attach controller expect even where there is no driver. */
export function createCsiNode({ client, node, clock = systemClock, logger = silentLogger }: CsiNodeOptions): Service {
  return {
    async run(signal) {
      const backOff = createBackOff({ initialMs: 200, maxMs: 60_000 });
      let ownerUid: string | undefined;
      for (;;) {
        const owner = await untilWatched(node, (each) => each !== undefined && each.metadata?.uid !== ownerUid, signal);
        try {
          await editCsiNode(client, owner ?? {}, (drivers) => drivers, signal);
          ownerUid = owner?.metadata?.uid;
          backOff.reset();
        } catch (error) {
          signal.throwIfAborted();
          logger.warn("Cannot write the CSINode yet", { err: messageOf(error) });
          await sleep(clock, backOff.nextMs(), signal);
        }
      }
    },
  };
}
