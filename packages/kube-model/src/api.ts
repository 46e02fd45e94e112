import type * as k8s from "@kubernetes/client-node";

/** A client-node model as it travels in JSON: times are strings, and `_default` is `default` again. */
export type Wire<T> = T extends { toISOString(): string }
  ? string
  : T extends readonly (infer Item)[]
    ? Wire<Item>[]
    : T extends object
      ? { [Key in keyof T as Key extends `_${infer Bare}` ? Bare : Key]: Wire<T[Key]> }
      : T;

export type ObjectMeta = Wire<k8s.V1ObjectMeta>;
export type ObjectReference = Wire<k8s.V1ObjectReference>;

export type PodUid = string;
export type PodSpec = Wire<k8s.V1PodSpec>;
export type PodStatus = Wire<k8s.V1PodStatus>;
export type PodCondition = Wire<k8s.V1PodCondition>;

/** A pod that has an identity and its API defaults. Treat it as immutable: a change is a new object. */
export interface Pod {
  apiVersion?: string;
  kind?: string;
  metadata: ObjectMeta & { name: string; namespace: string; uid: PodUid };
  spec: PodSpec;
  status?: PodStatus;
}

export type Container = Wire<k8s.V1Container>;
export type ContainerState = Wire<k8s.V1ContainerState>;
export type ContainerStatus = Wire<k8s.V1ContainerStatus>;
export type Probe = Wire<k8s.V1Probe>;
export type HttpGetAction = Wire<k8s.V1HTTPGetAction>;
export type LifecycleHandler = Wire<k8s.V1LifecycleHandler>;
export type ResourceFieldSelector = Wire<k8s.V1ResourceFieldSelector>;
export type Volume = Wire<k8s.V1Volume>;
export type VolumeMount = Wire<k8s.V1VolumeMount>;

export type ConfigMap = Wire<k8s.V1ConfigMap>;
export type Secret = Wire<k8s.V1Secret>;
export type KubeService = Wire<k8s.V1Service>;
export type KubeEvent = Wire<k8s.CoreV1Event>;
export type KubeNode = Wire<k8s.V1Node>;
export type NodeStatus = Wire<k8s.V1NodeStatus>;
export type NodeCondition = Wire<k8s.V1NodeCondition>;
export type Taint = Wire<k8s.V1Taint>;
export type Lease = Wire<k8s.V1Lease>;
export type RuntimeClass = Wire<k8s.V1RuntimeClass>;
export type PersistentVolume = Wire<k8s.V1PersistentVolume>;
export type PersistentVolumeClaim = Wire<k8s.V1PersistentVolumeClaim>;

/** Quantities by resource name, such as `{ cpu: "100m" }`. */
export type ResourceList = Readonly<Record<string, string>>;

/** What a lookup of an API object gave. `unknown` is not `missing`: an optional source must not be skipped for it. */
export type Lookup<T> =
  | { readonly kind: "found"; readonly object: T }
  | { readonly kind: "missing" }
  | { readonly kind: "unknown"; readonly message: string };
