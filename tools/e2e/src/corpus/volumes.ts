import type { V1Volume, V1VolumeMount } from "@kubernetes/client-node";

/** A folder of the node, which is made afresh for each kubelet. */
export const NODE_FOLDER = "/run/corpus";

const items = (key: string): { key: string; path: string; mode?: number }[] => [
  { key, path: `deep/er/${key}`, mode: 0o604 },
  { key, path: `plain-${key}` },
];

const podFacts = [
  { path: "labels", fieldRef: { apiVersion: "v1", fieldPath: "metadata.labels" }, mode: 0o444 },
  { path: "note", fieldRef: { fieldPath: "metadata.annotations['note']" } },
  { path: "cpu", resourceFieldRef: { containerName: "main", resource: "limits.cpu", divisor: "1m" } },
];

export const volumes: V1Volume[] = [
  { name: "disk", emptyDir: {} },
  { name: "memory", emptyDir: { medium: "Memory", sizeLimit: "3Mi" } },
  { name: "unsized", emptyDir: { medium: "Memory" } },
  { name: "new-folder", hostPath: { path: `${NODE_FOLDER}/new/folder`, type: "DirectoryOrCreate" } },
  { name: "new-file", hostPath: { path: `${NODE_FOLDER}/new-file`, type: "FileOrCreate" } },
  { name: "map", configMap: { name: "settings" } },
  { name: "map-items", configMap: { name: "settings", items: items("colour"), defaultMode: 0o440 } },
  { name: "no-map", configMap: { name: "absent", optional: true } },
  { name: "secret", secret: { secretName: "login", items: items("word"), defaultMode: 0o400, optional: false } },
  { name: "facts", downwardAPI: { items: podFacts, defaultMode: 0o640 } },
  {
    name: "projected",
    projected: {
      defaultMode: 0o444,
      sources: [
        { configMap: { name: "settings", items: items("size"), optional: false } },
        { secret: { name: "login", items: items("word"), optional: true } },
        { downwardAPI: { items: podFacts } },
        { serviceAccountToken: { path: "token", audience: "corpus", expirationSeconds: 1200 } },
      ],
    },
  },
];

export const claimVolume: V1Volume = { name: "claim", persistentVolumeClaim: { claimName: "data", readOnly: false } };

export const wholeMounts: V1VolumeMount[] = [
  ...volumes.map(({ name }) => ({ name, mountPath: `/v/${name}` })),
  { name: "disk", mountPath: "/v/read-only", readOnly: true, recursiveReadOnly: "IfPossible" },
  { name: "new-folder", mountPath: "/v/follows", mountPropagation: "HostToContainer" },
];

export const partMounts: V1VolumeMount[] = [
  { name: "map", mountPath: "/v/one-key", subPath: "colour" },
  { name: "disk", mountPath: "/v/part", subPath: "made/here" },
  { name: "memory", mountPath: "/v/expanded", subPathExpr: "$(PART)/x" },
];
