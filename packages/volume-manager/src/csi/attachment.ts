import { untilWatched } from "@kubelet-ts/base";
import type { ApiObject, Resource } from "@kubelet-ts/kube-client";
import type { Attempt } from "../volume-kind.ts";
import type { Context } from "./context.ts";
import { attachmentNameOf, uniqueNameOf, type VolumeId } from "./volume.ts";

interface VolumeAttachment extends ApiObject {
  status?: { attached?: boolean; attachmentMetadata?: Record<string, string> };
}

export const volumeAttachments: Resource<VolumeAttachment> = {
  apiVersion: "storage.k8s.io/v1",
  kind: "VolumeAttachment",
  plural: "volumeattachments",
};

/** A cloud's disk can take that long, and the attach controller reports its own failures on the pod. */
const PATIENCE_MS = 120_000;

/** Waits until the volume is attached and will stay so, and gives what the driver's controller said of it. */
export async function awaitAttachment(
  { client, node, nodeName }: Context,
  volume: VolumeId,
  { signal, waitingFor }: Attempt,
): Promise<Record<string, string>> {
  const [uniqueName, name] = [uniqueNameOf(volume), attachmentNameOf(volume, nodeName)];
  waitingFor("the Node's status to list the volume as in use");
  await untilWatched(node, (each) => each?.status?.volumesInUse?.includes(uniqueName) ?? false, signal);
  // A node may get an attachment but not watch it. The controller copies the outcome to the Node.
  waitingFor(`the volume to be attached (VolumeAttachment ${name})`, PATIENCE_MS);
  await untilWatched(
    node,
    (each) => each?.status?.volumesAttached?.some((one) => one.name === uniqueName) ?? false,
    signal,
  );
  const attachment = await client.get(volumeAttachments, { name }, { signal });
  if (attachment?.metadata?.deletionTimestamp) throw new Error(`the VolumeAttachment ${name} is being deleted`);
  if (!attachment?.status?.attached) throw new Error(`the VolumeAttachment ${name} is not attached`);
  return attachment.status.attachmentMetadata ?? {};
}
