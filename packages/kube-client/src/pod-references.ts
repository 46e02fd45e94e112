import { allContainers, type Pod } from "@kubelet-ts/kube-model";
import type { TokenQuery } from "./tokens.ts";

/** What a pod needs from the API server, all of it in the pod's own namespace. */
export interface PodReferences {
  readonly configMaps: ReadonlySet<string>;
  readonly secrets: ReadonlySet<string>;
  readonly tokens: readonly TokenQuery[];
}

function named(references: ({ name?: string } | undefined)[]): Set<string> {
  return new Set(references.flatMap((reference) => reference?.name || []));
}

export function referencesOf(pod: Pod): PodReferences {
  const { volumes = [], imagePullSecrets = [], serviceAccountName } = pod.spec;
  const containers = allContainers(pod);
  const values = containers.flatMap(({ env = [] }) => env.map(({ valueFrom }) => valueFrom));
  const imports = containers.flatMap(({ envFrom = [] }) => envFrom);
  const projections = volumes.flatMap(({ projected }) => projected?.sources ?? []);
  return {
    configMaps: named([
      ...values.map((value) => value?.configMapKeyRef),
      ...imports.map(({ configMapRef }) => configMapRef),
      ...[...volumes, ...projections].map(({ configMap }) => configMap),
    ]),
    secrets: named([
      ...imagePullSecrets,
      ...values.map((value) => value?.secretKeyRef),
      ...imports.map(({ secretRef }) => secretRef),
      ...volumes.flatMap(({ secret, csi }) => [{ name: secret?.secretName }, csi?.nodePublishSecretRef]),
      ...projections.map(({ secret }) => secret),
    ]),
    tokens: projections
      .flatMap(({ serviceAccountToken }) => serviceAccountToken ?? [])
      .map(({ audience, expirationSeconds }) => ({
        namespace: pod.metadata.namespace,
        serviceAccount: serviceAccountName || "default",
        pod,
        audiences: audience ? [audience] : [],
        expirationSeconds,
      })),
  };
}
