import type { V1Container, V1EnvVar, V1PodSpec, V1SecurityContext } from "@kubernetes/client-node";

export const IMAGE = "corpus:1";

const stay = "trap 'exit 0' TERM; sh /inspect \"$@\"; sleep 2147483647 & wait";

/** The image's own entry point inspects the container, and then stays until it is told to stop. */
export const ENTRYPOINT = ["sh", "-c", stay, "entrypoint"];

export function inspector(name: string, fields: Partial<V1Container> = {}): V1Container {
  return { name, image: IMAGE, ...fields };
}

/** Inspects the container, runs the script and ends. */
export function job(name: string, script: string, fields: Partial<V1Container> = {}): V1Container {
  return inspector(name, { command: ["sh", "-c", `sh /inspect; ${script}`], ...fields });
}

/** The same fields in each kind of container, since a kubelet could treat each kind in its own way. */
export function inEveryRole(
  fields: Partial<V1Container>,
  notEphemeral: Partial<V1Container> = {},
): Pick<V1PodSpec, "initContainers" | "containers" | "ephemeralContainers"> {
  return {
    initContainers: [inspector("sidecar", { restartPolicy: "Always", ...fields, ...notEphemeral })],
    containers: [inspector("main", { ...fields, ...notEphemeral })],
    ephemeralContainers: [inspector("debug", fields)],
  };
}

const podFields = [
  ...["name", "namespace", "uid", "labels['app']", "annotations['note']"].map((name) => `metadata.${name}`),
  ...["nodeName", "serviceAccountName"].map((name) => `spec.${name}`),
  ...["hostIP", "hostIPs", "podIP", "podIPs"].map((name) => `status.${name}`),
];

const resourceFields = ["requests", "limits"].flatMap((bound) => [
  { resource: `${bound}.cpu` },
  { resource: `${bound}.cpu`, divisor: "1m", containerName: "main" },
  { resource: `${bound}.memory`, divisor: "1M" },
  { resource: `${bound}.ephemeral-storage`, divisor: "1Gi" },
]);

const env: V1EnvVar[] = [
  { name: "PLAIN", value: "two words" },
  { name: "EMPTY" },
  { name: "EXPANDED", value: "$(PLAIN) $$(PLAIN) $(LATER) $(MAP_colour) $(WEB_SERVICE_PORT) $( $" },
  { name: "LATER", value: "later" },
  { name: "MAP_size", value: "overridden" },
  { name: "KEY", valueFrom: { configMapKeyRef: { name: "settings", key: "colour", optional: false } } },
  { name: "NO_KEY", valueFrom: { configMapKeyRef: { name: "settings", key: "absent", optional: true } } },
  { name: "SECRET", valueFrom: { secretKeyRef: { name: "login", key: "word", optional: false } } },
  { name: "NO_SECRET", valueFrom: { secretKeyRef: { name: "absent", key: "word", optional: true } } },
  ...podFields.map((fieldPath, i) => ({ name: `POD_${i}`, valueFrom: { fieldRef: { apiVersion: "v1", fieldPath } } })),
  ...resourceFields.map((resourceFieldRef, i) => ({ name: `RESOURCE_${i}`, valueFrom: { resourceFieldRef } })),
];

export const environment: Partial<V1Container> = {
  command: [...ENTRYPOINT, "$(PLAIN)"],
  args: ["$(KEY)", "$$(KEY)", "$(UNKNOWN)", "", "é <&>"],
  workingDir: "/www",
  imagePullPolicy: "IfNotPresent",
  stdin: true,
  stdinOnce: true,
  tty: true,
  terminationMessagePath: "/v/last-words",
  terminationMessagePolicy: "File",
  env,
  envFrom: [
    { prefix: "MAP_", configMapRef: { name: "settings", optional: false } },
    { configMapRef: { name: "absent", optional: true } },
    { secretRef: { name: "login", optional: false } },
  ],
};

export const seLinuxOptions = { user: "system_u", role: "system_r", type: "container_t", level: "s0:c1,c2" };
export const seccompProfile = { type: "Localhost", localhostProfile: "corpus/allow.json" };

export const confined: V1SecurityContext = {
  runAsUser: 1001,
  runAsGroup: 1002,
  runAsNonRoot: true,
  privileged: false,
  allowPrivilegeEscalation: false,
  readOnlyRootFilesystem: true,
  capabilities: { add: ["NET_BIND_SERVICE"], drop: ["ALL"] },
  procMount: "Default",
  appArmorProfile: { type: "Unconfined" },
  seLinuxOptions: { ...seLinuxOptions, level: "s0:c3,c4" },
  seccompProfile,
};
