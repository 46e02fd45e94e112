import { crc32 } from "node:zlib";
import { KubeletError } from "@kubelet-ts/base";
import type { Claim, PreparedDevice } from "./claim.ts";

interface StoredDevice {
  PoolName: string;
  DeviceName: string;
  RequestNames: readonly string[] | null;
  CDIDeviceIDs: readonly string[] | null;
}

interface StoredClaim {
  ClaimUID: string;
  ClaimName: string;
  Namespace: string;
  PodUIDs: Record<string, object> | null;
  DriverState: Record<string, { Devices: StoredDevice[] | null }> | null;
}

interface Document {
  /** JSON within JSON. */
  Data: string;
  Checksum: number;
}

const KIND = { kind: "DRACheckpoint", apiVersion: "checkpoint.dra.kubelet.k8s.io/v1" };

const unusable = (reason: string): Error => new KubeletError("BAD_CHECKPOINT", reason);

export function encodeClaims(claims: readonly Claim[]): StoredClaim[] {
  const encodeDevice = ({ pool, name, requests, cdiDevices }: PreparedDevice): StoredDevice => ({
    PoolName: pool,
    DeviceName: name,
    RequestNames: requests,
    CDIDeviceIDs: cdiDevices,
  });
  return claims.map(({ uid, name, namespace, pods, drivers }) => ({
    ClaimUID: uid,
    ClaimName: name,
    Namespace: namespace,
    PodUIDs: Object.fromEntries([...pods].map((pod) => [pod, {}])),
    DriverState: Object.fromEntries(
      [...drivers].map(([driver, devices]) => [driver, { Devices: devices.map(encodeDevice) }]),
    ),
  }));
}

export function decodeClaims(json: unknown): Claim[] {
  const decodeDevice = ({ PoolName, DeviceName, RequestNames, CDIDeviceIDs }: StoredDevice): PreparedDevice => ({
    pool: PoolName,
    name: DeviceName,
    requests: [...(RequestNames ?? [])],
    cdiDevices: [...(CDIDeviceIDs ?? [])],
  });
  return (json as StoredClaim[]).map(
    ({ ClaimUID: uid, ClaimName: name, Namespace: namespace, PodUIDs, DriverState }) => {
      if ([uid, name, namespace].some((text) => typeof text !== "string"))
        throw unusable("a claim has no name or no UID");
      const drivers = Object.entries(DriverState ?? {}).map(
        ([driver, { Devices }]) => [driver, (Devices ?? []).map(decodeDevice)] as const,
      );
      return { uid, name, namespace, pods: new Set(Object.keys(PodUIDs ?? {})), drivers: new Map(drivers) };
    },
  );
}

export function encodeCheckpoint(claims: readonly Claim[]): Document {
  const text = JSON.stringify({ ...KIND, ClaimInfoStateList: encodeClaims(claims) });
  return { Data: text, Checksum: crc32(text) };
}

export function decodeCheckpoint(json: unknown): Claim[] {
  const { Data: text, Checksum } = (json ?? {}) as Partial<Document>;
  if (typeof text !== "string" || Checksum !== crc32(text)) throw unusable("its checksum does not match");
  const { apiVersion, ClaimInfoStateList } = JSON.parse(text) as { apiVersion?: string; ClaimInfoStateList?: unknown };
  if (apiVersion !== KIND.apiVersion) throw unusable(`its version is ${apiVersion}`);
  return decodeClaims(ClaimInfoStateList ?? []);
}
