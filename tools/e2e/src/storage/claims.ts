import type { V1PersistentVolume, V1PersistentVolumeClaimSpec, V1PodSpec, V1Volume } from "@kubernetes/client-node";
import { container, core, facts, idle, until, type TestNamespace } from "../harness/index.ts";

/** Makes a PersistentVolume that is kept for the claim of this name, and gives the spec of that claim. */
export async function createVolume(
  { name: namespace }: TestNamespace,
  name: string,
  { metadata, spec = {} }: V1PersistentVolume,
): Promise<V1PersistentVolumeClaimSpec> {
  const volumeName = `${namespace}-${name}`;
  const { accessModes = ["ReadWriteOnce"], storageClassName = "", volumeMode, capacity = { storage: "1Mi" } } = spec;
  const terms = { accessModes, storageClassName, volumeMode };
  await core.createPersistentVolume({
    body: {
      metadata: { name: volumeName, ...metadata },
      spec: { ...spec, ...terms, capacity, claimRef: { namespace, name } },
    },
  });
  return { ...terms, volumeName, resources: { requests: capacity } };
}

/** Makes the claim, waits until it is bound, and gives the pod's volume. */
export async function bindClaim(ns: TestNamespace, name: string, spec: V1PersistentVolumeClaimSpec): Promise<V1Volume> {
  const namespace = ns.name;
  await core.createNamespacedPersistentVolumeClaim({ namespace, body: { metadata: { name }, spec } });
  const isBound = async (): Promise<boolean> =>
    (await core.readNamespacedPersistentVolumeClaim({ namespace, name })).status?.phase === "Bound";
  await until("the claim to be bound", isBound, { intervalMs: 500 });
  return { name, persistentVolumeClaim: { claimName: name } };
}

export function createLocalVolume(
  ns: TestNamespace,
  name: string,
  path: string,
  { metadata, spec }: V1PersistentVolume = {},
): Promise<V1PersistentVolumeClaimSpec> {
  const here = { key: "kubernetes.io/hostname", operator: "In", values: [facts.nodeName] };
  const nodeAffinity = { required: { nodeSelectorTerms: [{ matchExpressions: [here] }] } };
  return createVolume(ns, name, { metadata, spec: { ...spec, local: { path }, nodeAffinity } });
}

export async function localVolume(
  ns: TestNamespace,
  name: string,
  path: string,
  fields?: V1PersistentVolume,
): Promise<V1Volume> {
  return bindClaim(ns, name, await createLocalVolume(ns, name, path, fields));
}

/** A pod with each volume at the folder of its name. */
export function mounting(volumes: V1Volume[], script: string = idle): Partial<V1PodSpec> {
  const volumeMounts = volumes.map(({ name }) => ({ name, mountPath: `/${name}` }));
  return { volumes, containers: [container(script, { volumeMounts })] };
}

/** A pod with each raw block volume at the device file of its name. */
export function mapping(volumes: V1Volume[], script: string = idle): Partial<V1PodSpec> {
  const volumeDevices = volumes.map(({ name }) => ({ name, devicePath: `/dev/${name}` }));
  return { volumes, containers: [container(script, { volumeDevices })] };
}
