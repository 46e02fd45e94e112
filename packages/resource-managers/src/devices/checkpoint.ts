import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { KubeletError } from "@kubelet-ts/base";
import type { PodUid } from "@kubelet-ts/kube-model";
import { ContainerAllocateResponseSchema } from "@kubelet-ts/plugins/device-plugin";
import { checksum, map, slice, struct, typed } from "../checkpoint/go-dump.ts";
import type { Allotment } from "./allotment.ts";

interface Entry {
  PodUID: string;
  ContainerName: string;
  ResourceName: string;
  /** By NUMA node. A device is under each of its nodes. */
  DeviceIDs: Record<string, string[] | null> | null;
  /** In base64. */
  AllocResp: string | null;
}

interface Data {
  PodDeviceEntries: Entry[] | null;
  RegisteredDevices: Record<string, string[] | null> | null;
}

interface Document {
  Data: Data;
  Checksum: number;
  /** Ours alone. The Go kubelet skips these, and its checksum does not cover them. */
  Incomplete?: boolean;
  Rebuilding?: boolean;
}

export interface DeviceCheckpoint {
  readonly pods: ReadonlyMap<PodUid, readonly Allotment[]>;
  /** The healthy devices of each resource. */
  readonly registered: ReadonlyMap<string, readonly string[]>;
  /** Some running container may have devices that are not in it. */
  readonly isIncomplete: boolean;
  /** It replaces a torn one, and not every plugin may have come back yet. */
  readonly isRebuilding?: boolean;
}

const NO_NUMA_NODE = -1;

function checksumOf({ PodDeviceEntries: entries, RegisteredDevices: registered }: Data): number {
  const lists = (record: Entry["DeviceIDs"], keyOf: (key: string) => string | number): string =>
    map(record && Object.entries(record).map(([key, ids]) => [keyOf(key), slice(ids)] as const));
  const dump = (entry: Entry): string =>
    struct({
      PodUID: typed("string", entry.PodUID),
      ContainerName: typed("string", entry.ContainerName),
      ResourceName: typed("string", entry.ResourceName),
      DeviceIDs: typed("checkpoint.DevicesPerNUMA", lists(entry.DeviceIDs, Number)),
      AllocResp: typed("[]uint8", slice(entry.AllocResp === null ? null : [...Buffer.from(entry.AllocResp, "base64")])),
    });
  const data = struct({
    PodDeviceEntries: typed("[]checkpoint.PodDevicesEntry", slice(entries && entries.map(dump))),
    RegisteredDevices: typed("map[string][]string", lists(registered, String)),
  });
  return checksum(typed("checkpoint.checkpointData", data));
}

/** Leaves out what is only set aside. */
export function encodeEntries(uid: PodUid, allotments: readonly Allotment[]): Entry[] {
  return allotments.flatMap(({ container, resource, devices, response }) => {
    if (!response) return [];
    const DeviceIDs: Record<string, string[]> = {};
    for (const { id, nodes } of devices) {
      for (const node of nodes.length > 0 ? nodes : [NO_NUMA_NODE]) (DeviceIDs[node] ??= []).push(id);
    }
    const AllocResp = Buffer.from(toBinary(ContainerAllocateResponseSchema, response)).toString("base64");
    return { PodUID: uid, ContainerName: container, ResourceName: resource, DeviceIDs, AllocResp };
  });
}

function decodeEntry({ ContainerName: container, ResourceName: resource, DeviceIDs, AllocResp }: Entry): Allotment {
  if (typeof container !== "string" || typeof resource !== "string") {
    throw new KubeletError("BAD_CHECKPOINT", "an entry names no container or no resource");
  }
  const nodesById = new Map<string, number[]>();
  for (const [key, ids] of Object.entries(DeviceIDs ?? {})) {
    const nodes = Number(key) === NO_NUMA_NODE ? [] : [Number(key)];
    for (const id of ids ?? []) nodesById.set(id, [...(nodesById.get(id) ?? []), ...nodes]);
  }
  const response = fromBinary(ContainerAllocateResponseSchema, Buffer.from(AllocResp ?? "", "base64"));
  const devices = [...nodesById].map(([id, nodes]) => ({ id, nodes }));
  return { container, resource, devices, response, inherited: true };
}

export const decodeEntries = (json: unknown): Allotment[] => (json as Entry[]).map(decodeEntry);

export function encodeCheckpoint({ pods, registered, isIncomplete, isRebuilding }: DeviceCheckpoint): Document {
  const entries = [...pods].flatMap(([uid, allotments]) => encodeEntries(uid, allotments));
  const data: Data = {
    PodDeviceEntries: entries.length > 0 ? entries : null,
    RegisteredDevices: Object.fromEntries([...registered].map(([resource, ids]) => [resource, [...ids]])),
  };
  const doubts = { ...(isIncomplete && { Incomplete: true }), ...(isRebuilding && { Rebuilding: true }) };
  return { Data: data, Checksum: checksumOf(data), ...doubts };
}

export function decodeCheckpoint(json: unknown): DeviceCheckpoint {
  const { Data: data, Checksum, Incomplete, Rebuilding } = (json ?? {}) as Partial<Document>;
  if (!data || Checksum !== checksumOf(data)) throw new KubeletError("BAD_CHECKPOINT", "its checksum does not match");
  const pods = new Map<PodUid, Allotment[]>();
  for (const entry of data.PodDeviceEntries ?? []) {
    pods.set(entry.PodUID, [...(pods.get(entry.PodUID) ?? []), decodeEntry(entry)]);
  }
  const registered = Object.entries(data.RegisteredDevices ?? {}).map(([name, ids]) => [name, ids ?? []] as const);
  return { pods, registered: new Map(registered), isIncomplete: Incomplete === true, isRebuilding: Rebuilding };
}
