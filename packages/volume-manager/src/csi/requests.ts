import { formatTime } from "@kubelet-ts/base";
import type { Pod } from "@kubelet-ts/kube-model";
import { VolumeCapability_AccessMode_Mode as Mode } from "@kubelet-ts/plugins/csi";
import type { ObjectLookups } from "../lookups.ts";
import type { Context } from "./context.ts";
import type { Driver } from "./drivers.ts";
import type { Policy } from "./policies.ts";
import type { Publication } from "./records.ts";
import type { CsiVolume } from "./volume.ts";

/** All that the calls for one volume of one pod are made from. */
export interface Use {
  readonly pod: Pod;
  readonly volume: CsiVolume;
  readonly publication: Publication;
  readonly driver: Driver;
  readonly policy: Policy;
  readonly seLinuxLabel: string | undefined;
}

interface VolumeCapability {
  accessMode: { mode: Mode };
  accessType:
    | { case: "block"; value: Record<string, never> }
    | { case: "mount"; value: { fsType?: string; mountFlags: string[]; volumeMountGroup?: string } };
}

const DEFAULT_TOKEN_SECONDS = 3600;

function modeOf({ volume, driver }: Use): Mode {
  const [first] = volume.accessModes;
  if (first === "ReadOnlyMany") return Mode.MULTI_NODE_READER_ONLY;
  if (first === "ReadWriteMany") return Mode.MULTI_NODE_MULTI_WRITER;
  if (!driver.can("SINGLE_NODE_MULTI_WRITER")) return Mode.SINGLE_NODE_WRITER;
  return first === "ReadWriteOncePod" ? Mode.SINGLE_NODE_SINGLE_WRITER : Mode.SINGLE_NODE_MULTI_WRITER;
}

export function capabilityOf(use: Use): VolumeCapability {
  const { pod, volume, driver, seLinuxLabel } = use;
  const accessMode = { mode: modeOf(use) };
  if (volume.isBlock) return { accessMode, accessType: { case: "block", value: {} } };
  const mountFlags = [...volume.mountOptions, ...(seLinuxLabel ? [`context="${seLinuxLabel}"`] : [])];
  const volumeMountGroup = driver.can("VOLUME_MOUNT_GROUP") ? pod.spec.securityContext?.fsGroup?.toString() : undefined;
  return {
    accessMode,
    accessType: { case: "mount", value: { fsType: volume.source.fsType, mountFlags, volumeMountGroup } },
  };
}

/** Empty for a volume that is not staged. */
export function stagedAt({ volume, driver, publication }: Use): string {
  return volume.lifecycle === "Persistent" && driver.can("STAGE_UNSTAGE_VOLUME") ? publication.stage.path : "";
}

function objectsOf({ objects }: Context): ObjectLookups {
  if (!objects) throw new Error("Secrets and tokens cannot be looked up");
  return objects;
}

export async function secretsOf(
  context: Context,
  reference: { namespace?: string; name?: string } | undefined,
  signal: AbortSignal,
): Promise<Record<string, string>> {
  if (!reference) return {};
  const { namespace = "", name = "" } = reference;
  const lookup = await objectsOf(context).secret(namespace, name, signal);
  if (lookup.kind !== "found")
    throw new Error(
      `failed to fetch the secret ${namespace}/${name}: ${lookup.kind === "missing" ? "not found" : lookup.message}`,
    );
  const entries = Object.entries(lookup.object.data ?? {});
  return Object.fromEntries(entries.map(([key, encoded]) => [key, Buffer.from(encoded, "base64").toString()]));
}

async function tokensOf(context: Context, { pod, policy }: Use, signal: AbortSignal): Promise<string> {
  const account = { namespace: pod.metadata.namespace, serviceAccount: pod.spec.serviceAccountName ?? "default", pod };
  const entries = (policy.tokenRequests ?? []).map(async ({ audience, expirationSeconds = DEFAULT_TOKEN_SECONDS }) => {
    const request = { ...account, audiences: audience ? [audience] : [], expirationSeconds };
    const { token, expiresAtMs } = await objectsOf(context).token(request, signal);
    return [audience, { token, expirationTimestamp: formatTime(expiresAtMs) }] as const;
  });
  return JSON.stringify(Object.fromEntries(await Promise.all(entries)));
}

/** The volume's attributes, and what its driver has asked to know of the pod. */
export async function publishAttributesOf(
  context: Context,
  use: Use,
  signal: AbortSignal,
): Promise<Record<string, string>> {
  const { pod, volume, policy } = use;
  const podInfo = {
    "csi.storage.k8s.io/pod.name": pod.metadata.name,
    "csi.storage.k8s.io/pod.namespace": pod.metadata.namespace,
    "csi.storage.k8s.io/pod.uid": pod.metadata.uid,
    "csi.storage.k8s.io/serviceAccount.name": pod.spec.serviceAccountName ?? "",
    "csi.storage.k8s.io/ephemeral": String(volume.lifecycle === "Ephemeral"),
  };
  const tokens = policy.tokenRequests?.length ? await tokensOf(context, use, signal) : undefined;
  return {
    ...volume.source.volumeAttributes,
    ...(policy.podInfoOnMount && podInfo),
    ...(tokens && { "csi.storage.k8s.io/serviceAccount.tokens": tokens }),
  };
}
