import type {
  ConfigMap,
  KubeEvent,
  KubeNode,
  KubeService,
  Lease,
  ObjectMeta,
  PersistentVolume,
  PersistentVolumeClaim,
  Pod,
  RuntimeClass,
  Secret,
  Wire,
} from "@kubelet-ts/kube-model";
import type * as k8s from "@kubernetes/client-node";

export interface ApiObject {
  apiVersion?: string;
  kind?: string;
  metadata?: ObjectMeta;
}

/** A kind of API object. Write one as a literal for any kind that is not listed here. */
export interface Resource<T extends ApiObject> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  /** Never set: it only carries the type. */
  readonly example?: T;
}

export interface ObjectName {
  /** Absent for a kind that has no namespaces. */
  readonly namespace?: string;
  readonly name: string;
}

export type TokenRequest = Wire<k8s.AuthenticationV1TokenRequest>;
export type TokenReview = Wire<k8s.V1TokenReview>;
export type SubjectAccessReview = Wire<k8s.V1SubjectAccessReview>;

export const pods: Resource<Pod> = { apiVersion: "v1", kind: "Pod", plural: "pods" };
export const nodes: Resource<KubeNode> = { apiVersion: "v1", kind: "Node", plural: "nodes" };
export const namespaces: Resource<ApiObject> = { apiVersion: "v1", kind: "Namespace", plural: "namespaces" };
export const configMaps: Resource<ConfigMap> = { apiVersion: "v1", kind: "ConfigMap", plural: "configmaps" };
export const secrets: Resource<Secret> = { apiVersion: "v1", kind: "Secret", plural: "secrets" };
export const services: Resource<KubeService> = { apiVersion: "v1", kind: "Service", plural: "services" };
export const events: Resource<KubeEvent> = { apiVersion: "v1", kind: "Event", plural: "events" };
export const leases: Resource<Lease> = { apiVersion: "coordination.k8s.io/v1", kind: "Lease", plural: "leases" };
export const serviceAccounts: Resource<ApiObject> = {
  apiVersion: "v1",
  kind: "ServiceAccount",
  plural: "serviceaccounts",
};
export const persistentVolumes: Resource<PersistentVolume> = {
  apiVersion: "v1",
  kind: "PersistentVolume",
  plural: "persistentvolumes",
};
export const persistentVolumeClaims: Resource<PersistentVolumeClaim> = {
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  plural: "persistentvolumeclaims",
};
export const runtimeClasses: Resource<RuntimeClass> = {
  apiVersion: "node.k8s.io/v1",
  kind: "RuntimeClass",
  plural: "runtimeclasses",
};
export const tokenReviews: Resource<TokenReview> = {
  apiVersion: "authentication.k8s.io/v1",
  kind: "TokenReview",
  plural: "tokenreviews",
};
export const subjectAccessReviews: Resource<SubjectAccessReview> = {
  apiVersion: "authorization.k8s.io/v1",
  kind: "SubjectAccessReview",
  plural: "subjectaccessreviews",
};

/** `namespace/name`, or the name alone for a kind that has no namespaces. */
export function objectKey({ namespace, name = "" }: Partial<ObjectName> = {}): string {
  return namespace ? `${namespace}/${name}` : name;
}
