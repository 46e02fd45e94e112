import { climbs } from "@kubelet-ts/kube-model";
import {
  apiReference,
  dnsLabel,
  fieldRef,
  hostPath,
  imageName,
  pullPolicy,
  resourceFieldRef,
} from "./common-shapes.ts";
import {
  bool,
  forbidden,
  int,
  listOf,
  object,
  oneOf,
  orElse,
  quantity,
  required,
  text,
  textWhere,
  union,
  type Fields,
  type Shape,
} from "./shape.ts";

const mode = int(0, 0o777);
const defaultMode = orElse(mode, 0o644);

// Names that start with two dots are the atomic writer's own.
const itemPath = textWhere(
  "a relative path that has no '..' and does not start with it",
  (path) => !/^(?:\/|\.\.)/.test(path) && !climbs(path),
);

const items = listOf(
  union(
    {
      fieldRef: fieldRef("metadata.labels", "metadata.annotations"),
      resourceFieldRef: resourceFieldRef(required(dnsLabel)),
    },
    { path: required(itemPath), mode },
  ),
);

function all(shape: Shape, names: string): Fields {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, shape]));
}

const projection = union({
  downwardAPI: object({ items }),
  ...all(apiReference, "configMap secret serviceAccountToken clusterTrustBundle podCertificate"),
});

const hostPathType = oneOf(
  "DirectoryOrCreate",
  "Directory",
  "FileOrCreate",
  "File",
  "Socket",
  "CharDevice",
  "BlockDevice",
);
const medium = textWhere("Memory, HugePages or HugePages-SIZE", (name) => /^(?:Memory|HugePages(?:-\w+)?)$/.test(name));

export const volume = union(
  {
    emptyDir: object({ medium, sizeLimit: quantity }),
    hostPath: object({ path: required(hostPath), type: orElse(hostPathType, "") }),
    downwardAPI: object({ items, defaultMode }),
    projected: object({ sources: listOf(projection), defaultMode }),
    image: object({ reference: required(imageName), pullPolicy }),
    nfs: object({ server: required(text), path: required(hostPath), readOnly: bool }),
    ...all(apiReference, "configMap secret persistentVolumeClaim ephemeral csi azureFile glusterfs"),
    ...all(
      forbidden("is a kind of volume that a static pod cannot have here"),
      `awsElasticBlockStore azureDisk cephfs cinder fc flexVolume flocker gcePersistentDisk gitRepo iscsi
       photonPersistentDisk portworxVolume quobyte rbd scaleIO storageos vsphereVolume`,
    ),
  },
  { name: required(dnsLabel) },
  { emptyDir: {} },
);
