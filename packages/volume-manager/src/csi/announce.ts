import { isDeepStrictEqual } from "node:util";
import { codeOf } from "@kubelet-ts/base";
import { nodes } from "@kubelet-ts/kube-client";
import { goQuote, type KubeNode } from "@kubelet-ts/kube-model";
import type { NodeGetInfoResponse } from "@kubelet-ts/plugins/csi";
import { editCsiNode, type CsiNodeDriver } from "../csi-node/csi-node.ts";
import type { Context } from "./context.ts";

/** Each driver's name for this node, as JSON. Older attachers read it in place of the CSINode. */
const NODE_IDS_ANNOTATION = "csi.volume.kubernetes.io/nodeid";
const MAX_COUNT = 2 ** 31 - 1;
const MAX_RACES = 5;

function nodeIdsOf({ metadata }: KubeNode): Record<string, string> {
  try {
    return { ...(JSON.parse(metadata?.annotations?.[NODE_IDS_ANNOTATION] ?? "{}") as Record<string, string>) };
  } catch {
    return {};
  }
}

/** Labels stay when their driver goes, since volumes that are bound to them outlive it. */
function nodePatch(node: KubeNode, driver: string, info: NodeGetInfoResponse | undefined): object | undefined {
  const { labels = {}, resourceVersion } = node.metadata ?? {};
  const added = Object.entries(info?.accessibleTopology?.segments ?? {}).filter(
    ([key, value]) => labels[key] !== value,
  );
  for (const [key, value] of added) {
    if (!Object.hasOwn(labels, key)) continue;
    const [reported, existing] = [value, labels[key] ?? ""].map(goQuote);
    throw new Error(`topology value collision: the driver reports ${key}=${reported}, but the Node has ${existing}`);
  }
  const { [driver]: formerId, ...others } = nodeIdsOf(node);
  if (added.length === 0 && formerId === info?.nodeId) return undefined;
  const ids = info ? { ...others, [driver]: info.nodeId } : others;
  const annotation = Object.keys(ids).length > 0 ? JSON.stringify(ids, Object.keys(ids).toSorted()) : null;
  return {
    metadata: {
      resourceVersion,
      labels: Object.fromEntries(added),
      annotations: { [NODE_IDS_ANNOTATION]: annotation },
    },
  };
}

function entryOf(name: string, { nodeId, maxVolumesPerNode, accessibleTopology }: NodeGetInfoResponse): CsiNodeDriver {
  const count = Math.min(Number(maxVolumesPerNode), MAX_COUNT);
  const topologyKeys = Object.keys(accessibleTopology?.segments ?? {}).toSorted();
  return { name, nodeID: nodeId, topologyKeys, ...(count > 0 && { allocatable: { count } }) };
}

async function editNode(
  { client, nodeName: name }: Context,
  patchOf: (node: KubeNode) => object | undefined,
  signal: AbortSignal,
): Promise<KubeNode> {
  for (let races = 0; ; races++) {
    const node = await client.get(nodes, { name }, { signal });
    if (!node) throw new Error(`the Node ${name} does not exist`);
    const patch = patchOf(node);
    try {
      return patch ? await client.patch(nodes, { name }, patch, { type: "merge", signal }) : node;
    } catch (error) {
      if (codeOf(error) !== "Conflict" || races === MAX_RACES) throw error;
    }
  }
}

/** Tells the cluster of a driver, on the Node and the CSINode, or without `info` that it has gone. */
export async function announce(
  context: Context,
  driver: string,
  info: NodeGetInfoResponse | undefined,
  signal: AbortSignal,
): Promise<void> {
  const node = await editNode(context, (present) => nodePatch(present, driver, info), signal);
  const wanted = info && entryOf(driver, info);
  const isWanted = (entry: CsiNodeDriver): boolean =>
    isDeepStrictEqual({ ...entry, topologyKeys: entry.topologyKeys?.toSorted() ?? [] }, wanted);
  // The API server lets an entry come and go, but never change.
  await editCsiNode(
    context.client,
    node,
    (all) => all.filter((entry) => entry.name !== driver || isWanted(entry)),
    signal,
  );
  if (wanted) await editCsiNode(context.client, node, (all) => (all.some(isWanted) ? all : [...all, wanted]), signal);
}
