import type { ObjectMeta } from "@kubelet-ts/kube-model";
import { termsOf, type PersistentSpec, type Storage } from "../volume-kind.ts";

// The attach controller translates each volume too, and the two sides meet only if they arrive at the same handle.

type CsiSource = NonNullable<PersistentSpec["csi"]>;
type Source<Type extends keyof PersistentSpec> = NonNullable<PersistentSpec[Type]>;

interface Translation {
  readonly source: CsiSource;
  /** For a volume in a pod's spec, the name that it has on disk. By default, the driver's name and the handle. */
  readonly inlineName?: string;
  /** Replaces the access modes. */
  readonly accessMode?: string;
  /** The driver's own labels for the zone and the region. */
  readonly topology?: { readonly zone: string; readonly region?: string };
}

const ZONE_LABELS = ["failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"];
const REGION_LABEL = "topology.kubernetes.io/region";
const REGION_LABELS = ["failure-domain.beta.kubernetes.io/region", REGION_LABEL];

function fromAws({ volumeID, fsType, partition = 0 }: Source<"awsElasticBlockStore">): Translation {
  const volumeHandle = volumeID.startsWith("aws://")
    ? /^aws:\/\/[^/]*\/+(vol-[^/]*)\/*$/.exec(volumeID)?.[1]
    : volumeID;
  if (!volumeHandle) throw new Error(`${JSON.stringify(volumeID)} is not the ID of an EBS volume`);
  return {
    source: { driver: "ebs.csi.aws.com", volumeHandle, fsType, volumeAttributes: { partition: String(partition) } },
    topology: { zone: "topology.ebs.csi.aws.com/zone" },
  };
}

function gceLocation({ labels = {} }: ObjectMeta): string {
  const zones = (ZONE_LABELS.map((key) => labels[key]).find(Boolean) ?? "UNSPECIFIED").split("__");
  if (zones.length === 1) return `zones/${zones[0]}`;
  const [region, another] = new Set(zones.map((zone) => /^([^-]+-[^-]+)-[^-]+$/.exec(zone)?.[1] ?? ""));
  if (!region || another !== undefined) throw new Error(`the zones ${zones.join(", ")} are not those of one region`);
  return `regions/${region}`;
}

function fromGce(
  { pdName, fsType, partition }: Source<"gcePersistentDisk">,
  metadata: ObjectMeta,
  isShared: boolean,
): Translation {
  const driver = "pd.csi.storage.gke.io";
  const volumeHandle = `projects/UNSPECIFIED/${gceLocation(metadata)}/disks/${pdName}`;
  return {
    source: { driver, volumeHandle, fsType, volumeAttributes: { partition: partition ? String(partition) : "" } },
    inlineName: `${driver}-${pdName}`,
    accessMode: isShared ? "ReadOnlyMany" : "ReadWriteOnce",
    topology: { zone: "topology.gke.io/zone" },
  };
}

function fromAzureDisk({ diskURI, kind = "Managed", cachingMode, fsType }: Source<"azureDisk">): Translation {
  if (kind.toLowerCase() !== "managed")
    throw new Error(`only managed Azure disks have a CSI driver, and this is ${kind}`);
  const volumeAttributes = {
    kind: "Managed",
    ...(cachingMode && { cachingmode: cachingMode }),
    ...(fsType && { fstype: fsType }),
  };
  return {
    source: { driver: "disk.csi.azure.com", volumeHandle: diskURI, fsType, volumeAttributes },
    inlineName: diskURI,
  };
}

function fromAzureFile(
  file: Source<"azureFile">,
  name: string,
  { annotations }: ObjectMeta,
  claimNamespace: string,
): Translation {
  const { secretName, shareName, secretNamespace: namespace = claimNamespace } = file;
  const account = /azure-storage-account-(.+)-secret/.exec(secretName)?.[1] ?? secretName;
  const group = annotations?.["kubernetes.io/azure-file-resource-group"] ?? "";
  const volumeHandle = [group, account, shareName, name, namespace].join("#");
  return {
    source: {
      driver: "file.csi.azure.com",
      volumeHandle,
      volumeAttributes: { sharename: shareName },
      nodeStageSecretRef: { name: secretName, namespace },
    },
    inlineName: volumeHandle,
  };
}

function fromCinder({ volumeID, fsType }: Source<"cinder">): Translation {
  return {
    source: { driver: "cinder.csi.openstack.org", volumeHandle: volumeID, fsType },
    topology: { zone: "topology.cinder.csi.openstack.org/zone" },
  };
}

function fromVsphere({ volumePath, fsType, storagePolicyName }: Source<"vsphereVolume">): Translation {
  const volumeAttributes = storagePolicyName ? { storagepolicyname: storagePolicyName } : undefined;
  return {
    source: { driver: "csi.vsphere.vmware.com", volumeHandle: volumePath, fsType, volumeAttributes },
    topology: { zone: "topology.csi.vmware.com/zone", region: "topology.csi.vmware.com/region" },
  };
}

function fromPortworx({ volumeID, fsType }: Source<"portworxVolume">, { annotations = {} }: ObjectMeta): Translation {
  const [name, namespace] = ["name", "namespace"].map((part) => annotations[`openstorage.io/auth-secret-${part}`]);
  const secret = name && namespace ? { name, namespace } : undefined;
  const secrets = { nodeStageSecretRef: secret, nodePublishSecretRef: secret, nodeExpandSecretRef: secret };
  return { source: { driver: "pxd.portworx.com", volumeHandle: volumeID, fsType, ...secrets } };
}

function translationOf(storage: Storage, namespace: string, isShared: boolean): Translation {
  const { awsElasticBlockStore, gcePersistentDisk, azureDisk, azureFile, cinder, vsphereVolume, portworxVolume } =
    storage.source;
  const metadata = storage.claim ? storage.metadata : {};
  if (awsElasticBlockStore) return fromAws(awsElasticBlockStore);
  if (gcePersistentDisk) return fromGce(gcePersistentDisk, metadata, isShared);
  if (azureDisk) return fromAzureDisk(azureDisk);
  if (azureFile) return fromAzureFile(azureFile, storage.name, metadata, namespace);
  if (cinder) return fromCinder(cinder);
  if (vsphereVolume) return fromVsphere(vsphereVolume);
  if (portworxVolume) return fromPortworx(portworxVolume, metadata);
  throw new Error("no CSI driver stands in for this type of volume");
}

function withDriverLabels(
  affinity: PersistentSpec["nodeAffinity"],
  topology: Translation["topology"],
): typeof affinity {
  if (!affinity?.required || !topology) return affinity;
  const { zone, region = REGION_LABEL } = topology;
  const rename = (key: string): string =>
    ZONE_LABELS.includes(key) ? zone : REGION_LABELS.includes(key) ? region : key;
  const nodeSelectorTerms = affinity.required.nodeSelectorTerms.map((term) => ({
    ...term,
    matchExpressions: term.matchExpressions?.map((each) => ({ ...each, key: rename(each.key) })),
  }));
  return { required: { nodeSelectorTerms } };
}

export interface Translated extends Pick<PersistentSpec, "nodeAffinity"> {
  readonly source: CsiSource;
  readonly name: string;
  readonly readOnly: boolean;
  readonly accessModes: readonly string[];
}

/** An in-tree volume as its CSI driver knows it. `namespace` is the pod's. */
export function translate(storage: Storage, namespace: string): Translated {
  if (storage.claim) {
    const { accessModes = [], nodeAffinity } = termsOf(storage);
    const isShared = accessModes.length > 0 && accessModes.every((mode) => mode === "ReadOnlyMany");
    const { source, accessMode, topology } = translationOf(storage, namespace, isShared);
    const { name, readOnly } = storage;
    return {
      source,
      name,
      readOnly,
      accessModes: accessMode ? [accessMode] : accessModes,
      nodeAffinity: withDriverLabels(nodeAffinity, topology),
    };
  }
  const { awsElasticBlockStore, gcePersistentDisk, azureDisk, azureFile, cinder, portworxVolume } = storage.source;
  const { readOnly = false } =
    awsElasticBlockStore ?? gcePersistentDisk ?? azureDisk ?? azureFile ?? cinder ?? portworxVolume ?? {};
  const { source, inlineName, accessMode } = translationOf(storage, namespace, readOnly);
  const usualMode = azureFile ? "ReadWriteMany" : portworxVolume && readOnly ? "ReadOnlyMany" : "ReadWriteOnce";
  return {
    source,
    name: inlineName ?? `${source.driver}-${source.volumeHandle}`,
    readOnly,
    accessModes: [accessMode ?? usualMode],
  };
}
