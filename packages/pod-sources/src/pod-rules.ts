import { milliUnits, type Container, type PodSpec } from "@kubelet-ts/kube-model";
import type { FieldPath } from "@kubelet-ts/kube-model/documents";
import { quoted } from "./shape.ts";

type Violations = Generator<readonly [at: FieldPath, message: string]>;
type Placed<T> = readonly [at: FieldPath, value: T];

const PROBES = ["livenessProbe", "readinessProbe", "startupProbe"] as const;
const MAX_NAME_SERVERS = 3;

function placed<T>(at: FieldPath, items: readonly T[] = []): Placed<T>[] {
  return items.map((item, index) => [[...at, index], item]);
}

function* repeats<T>(items: readonly Placed<T>[], field: string, keyOf: (item: T) => string | undefined): Violations {
  const seen = new Set<string>();
  for (const [at, item] of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    if (seen.has(key)) yield [[...at, field], `repeats ${quoted(key)}`];
    seen.add(key);
  }
}

function* checkResources(at: FieldPath, resources: Container["resources"]): Violations {
  for (const [name, request] of Object.entries(resources?.requests ?? {})) {
    const where = [...at, "resources", "requests", name];
    const limit = Object.hasOwn(resources?.limits ?? {}, name) ? resources?.limits?.[name] : undefined;
    const mayOvercommit = ["cpu", "memory", "ephemeral-storage"].includes(name);
    if (!mayOvercommit && !/^hugepages-\d+[KMG]i?$|\//.test(name)) {
      yield [where, "must be cpu, memory, ephemeral-storage, hugepages-SIZE or a name such as example.com/gpu"];
    } else if (limit !== undefined && milliUnits(request) > milliUnits(limit)) {
      yield [where, `must not exceed the limit of ${limit}, but is ${request}`];
    } else if (!mayOvercommit && (limit === undefined || milliUnits(request) !== milliUnits(limit))) {
      yield [where, "needs a limit of the same amount"];
    }
  }
}

function* checkMounts(at: FieldPath, container: Container, spec: PodSpec): Violations {
  const mounts = placed([...at, "volumeMounts"], container.volumeMounts);
  yield* repeats(mounts, "mountPath", ({ mountPath }) => mountPath);
  for (const [where, { name, readOnly, recursiveReadOnly = "Disabled", mountPropagation = "None" }] of mounts) {
    if (!spec.volumes?.some((volume) => volume.name === name)) {
      yield [[...where, "name"], `is ${quoted(name)}, which is not in spec.volumes`];
    }
    if (mountPropagation === "Bidirectional" && !container.securityContext?.privileged) {
      yield [[...where, "mountPropagation"], "can be Bidirectional only in a privileged container"];
    }
    if (recursiveReadOnly !== "Disabled" && (!readOnly || mountPropagation !== "None")) {
      yield [[...where, "recursiveReadOnly"], "needs readOnly and no mountPropagation"];
    }
  }
}

function* checkContainer(at: FieldPath, container: Container, spec: PodSpec): Violations {
  yield* checkResources(at, container.resources);
  yield* checkMounts(at, container, spec);
  const ports = placed([...at, "ports"], container.ports);
  yield* repeats(ports, "name", ({ name }) => name);
  for (const [where, { hostPort, containerPort }] of spec.hostNetwork ? ports : []) {
    if (hostPort !== containerPort) yield [[...where, "hostPort"], "must equal containerPort on the host's network"];
  }
  const runsOnce = at[0] === "initContainers" && container.restartPolicy !== "Always";
  for (const field of runsOnce ? [...PROBES, "lifecycle" as const] : []) {
    if (container[field]) yield [[...at, field], "needs restartPolicy: Always in an init container"];
  }
  for (const field of ["livenessProbe", "startupProbe"] as const) {
    if ((container[field]?.successThreshold ?? 1) !== 1) yield [[...at, field, "successThreshold"], "must be 1"];
  }
  const { privileged, allowPrivilegeEscalation, procMount } = container.securityContext ?? {};
  if (privileged && allowPrivilegeEscalation === false) {
    yield [[...at, "securityContext", "allowPrivilegeEscalation"], "cannot be false in a privileged container"];
  }
  if (procMount === "Unmasked" && spec.hostUsers !== false) {
    yield [[...at, "securityContext", "procMount"], "can be Unmasked only with hostUsers: false"];
  }
}

/** What is wrong between the fields of a well-typed, defaulted spec. Paths start below `spec`. */
export function* violations(spec: PodSpec): Violations {
  const main = placed(["containers"], spec.containers);
  const containers = [...placed(["initContainers"], spec.initContainers), ...main];
  yield* repeats(containers, "name", ({ name }) => name);
  yield* repeats(placed(["volumes"], spec.volumes), "name", ({ name }) => name);
  yield* repeats(placed(["securityContext", "sysctls"], spec.securityContext?.sysctls), "name", ({ name }) => name);
  yield* repeats(
    main.flatMap(([at, { ports }]) => placed([...at, "ports"], ports)),
    "hostPort",
    ({ hostIP = "", hostPort, protocol }) => (hostPort ? `${hostIP}:${hostPort}/${protocol}` : undefined),
  );
  for (const [at, container] of containers) yield* checkContainer(at, container, spec);
  yield* checkResources([], spec.resources);

  if (spec.hostPID && spec.shareProcessNamespace) yield [["shareProcessNamespace"], "cannot go with hostPID"];
  if (spec.hostUsers === false && (spec.hostNetwork || spec.hostPID || spec.hostIPC)) {
    yield [["hostUsers"], "cannot be false in a pod that shares the host's network, PIDs or IPC"];
  }
  const nameServers = spec.dnsConfig?.nameservers?.length ?? 0;
  if (spec.dnsPolicy === "None" && nameServers === 0)
    yield [["dnsPolicy"], "is None, which needs dnsConfig.nameservers"];
  if (nameServers > MAX_NAME_SERVERS)
    yield [["dnsConfig", "nameservers"], `must not list more than ${MAX_NAME_SERVERS}`];
}
