import type {
  ConfigMap,
  KubeNode,
  Lookup,
  PersistentVolume,
  PersistentVolumeClaim,
  Pod,
  Secret,
} from "@kubelet-ts/kube-model";

export interface TokenRequest {
  readonly namespace: string;
  readonly serviceAccount: string;
  /** The token is valid only while this pod exists. */
  readonly pod: Pod;
  /** None means the API server's own. */
  readonly audiences: string[];
  readonly expirationSeconds: number;
}

/** Where the content of ConfigMap, Secret and projected volumes comes from. */
export interface ObjectLookups {
  configMap(namespace: string, name: string, signal: AbortSignal): Promise<Lookup<ConfigMap>>;
  secret(namespace: string, name: string, signal: AbortSignal): Promise<Lookup<Secret>>;
  /** The times are on the wall clock. */
  token(
    request: TokenRequest,
    signal: AbortSignal,
  ): Promise<{ token: string; refreshAtMs: number; expiresAtMs: number }>;
}

/** How a claim leads to its volume. Undefined means that the object does not exist. */
export interface ClaimLookups {
  claim(namespace: string, name: string, signal: AbortSignal): Promise<PersistentVolumeClaim | undefined>;
  volume(name: string, signal: AbortSignal): Promise<PersistentVolume | undefined>;
  /** A volume's node affinity is checked against it. */
  node(): KubeNode;
}
