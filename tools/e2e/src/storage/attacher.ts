import { StorageV1Api, type V1VolumeAttachment } from "@kubernetes/client-node";
import { allow, follow, kubeConfig, strategicMerge } from "../harness/index.ts";

export const storage: StorageV1Api = kubeConfig.makeApiClient(StorageV1Api);

export interface Attacher {
  /** While it is paused, no new attachment is answered. */
  paused: boolean;
  attachments(): V1VolumeAttachment[];
  stop(): Promise<void>;
}

export const PUBLISH_CONTEXT = { lun: "7" };

/** The controller's side of a driver: it answers the VolumeAttachments that Kubernetes' attach controller makes. */
export async function startAttacher(driver: string): Promise<Attacher> {
  const all = await follow("/apis/storage.k8s.io/v1/volumeattachments", () => storage.listVolumeAttachment());
  const answered = new Set<string | undefined>();
  const attacher: Attacher = {
    paused: false,
    attachments: () => all.current().filter(({ spec }) => spec.attacher === driver),
    stop() {
      clearInterval(timer);
      return all.stop();
    },
  };
  const timer = setInterval(() => {
    for (const { metadata: { name = "", uid } = {} } of attacher.paused ? [] : attacher.attachments()) {
      if (answered.has(uid)) continue;
      answered.add(uid);
      const body = { status: { attached: true, attachmentMetadata: PUBLISH_CONTEXT } };
      void storage.patchVolumeAttachmentStatus({ name, body }, strategicMerge).catch(allow(404));
    }
  }, 50);
  return attacher;
}
