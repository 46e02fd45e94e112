import type { Storage } from "./volume-kind.ts";

/** The in-tree types that a CSI driver stands in for, with the names of the plugins that they once had. */
export const MIGRATED_TYPES = {
  awsElasticBlockStore: "kubernetes.io/aws-ebs",
  azureDisk: "kubernetes.io/azure-disk",
  azureFile: "kubernetes.io/azure-file",
  cinder: "kubernetes.io/cinder",
  gcePersistentDisk: "kubernetes.io/gce-pd",
  portworxVolume: "kubernetes.io/portworx-volume",
  vsphereVolume: "kubernetes.io/vsphere-volume",
} as const;

export function isMigrated(source: Storage["source"]): boolean {
  return Object.keys(MIGRATED_TYPES).some((type) => source[type as keyof typeof MIGRATED_TYPES]);
}
