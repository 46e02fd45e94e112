import { isUtf8 } from "node:buffer";
import { KubeletError } from "@kubelet-ts/base";
import {
  createExpander,
  findContainer,
  metadataField,
  resourceField,
  type ConfigMap,
  type Container,
  type KubeService,
  type Lookup,
  type Pod,
  type ResourceList,
  type Secret,
} from "@kubelet-ts/kube-model";
import { configError } from "./config-error.ts";
import { serviceLinks } from "./service-links.ts";

export interface EnvironmentSources {
  readonly pod: Pod;
  readonly podIps: readonly string[];
  readonly nodeIps: readonly string[];
  readonly allocatable: ResourceList;
  readonly services: readonly KubeService[];
  configMap(name: string): Promise<Lookup<ConfigMap>>;
  secret(name: string): Promise<Lookup<Secret>>;
}

type Kind = "ConfigMap" | "Secret";
type ValueSource = NonNullable<NonNullable<Container["env"]>[number]["valueFrom"]>;

/** More than Linux starts a program with. Without a limit, one object under a thousand prefixes would fill the heap. */
const MAX_ENVIRONMENT_LENGTH = 8 * 2 ** 20;
/** What the kernel counts for a variable beside its text: a pointer, `=` and a NUL. */
const VARIABLE_OVERHEAD = 10;

/** Half of a surrogate pair, which no text holds. It follows such bytes through overrides and `$(VAR)` references. */
const NOT_TEXT = "\uD800";

function decodeSecret(base64: string): string {
  const bytes = Buffer.from(base64, "base64");
  return isUtf8(bytes) ? bytes.toString() : NOT_TEXT;
}

/** The CRI carries a variable as UTF-8, and a key with some bytes replaced would be worse than none. */
function checkIsText(name: string, value: string): void {
  if (!/\p{Surrogate}/u.test(value)) return;
  throw new KubeletError("NOT_TEXT", `the variable ${name} would hold invalid UTF-8; mount its Secret as a volume`);
}

/** As the API has it, so a Secret's values are in base64. Undefined for an optional object that does not exist. */
async function dataOf(
  sources: EnvironmentSources,
  kind: Kind,
  { name = "", optional }: { name?: string; optional?: boolean },
): Promise<Readonly<Record<string, string>> | undefined> {
  const lookup = await (kind === "Secret" ? sources.secret(name) : sources.configMap(name));
  if (lookup.kind === "unknown") throw configError(lookup.message);
  if (lookup.kind === "found") return lookup.object.data;
  if (optional) return undefined;
  throw configError(`${kind.toLowerCase()} ${JSON.stringify(name)} not found`);
}

const decode = (kind: Kind, value: string): string => (kind === "Secret" ? decodeSecret(value) : value);

async function keyOf(
  sources: EnvironmentSources,
  kind: Kind,
  selector: { name?: string; key: string; optional?: boolean },
): Promise<string | undefined> {
  const data = (await dataOf(sources, kind, selector)) ?? {};
  if (Object.hasOwn(data, selector.key)) return decode(kind, data[selector.key] ?? "");
  if (selector.optional) return undefined;
  throw configError(`couldn't find key ${selector.key} in ${kind} ${sources.pod.metadata.namespace}/${selector.name}`);
}

function podField({ pod, podIps, nodeIps }: EnvironmentSources, fieldPath: string): string {
  switch (fieldPath) {
    case "spec.nodeName":
      return pod.spec.nodeName ?? "";
    case "spec.serviceAccountName":
      return pod.spec.serviceAccountName ?? "";
    case "status.hostIP":
      return nodeIps[0] ?? "";
    case "status.hostIPs":
      return nodeIps.join(",");
    case "status.podIP":
      return podIps[0] ?? "";
    case "status.podIPs":
      return podIps.join(",");
    default:
      return metadataField(pod, fieldPath);
  }
}

async function valueOf(
  sources: EnvironmentSources,
  container: Container,
  from: ValueSource,
): Promise<string | undefined> {
  if (from.fieldRef) return podField(sources, from.fieldRef.fieldPath);
  if (from.configMapKeyRef) return keyOf(sources, "ConfigMap", from.configMapKeyRef);
  if (from.secretKeyRef) return keyOf(sources, "Secret", from.secretKeyRef);
  if (!from.resourceFieldRef) throw configError(`env.valueFrom.${Object.keys(from).join()} is not supported`);
  const { containerName } = from.resourceFieldRef;
  const subject = containerName ? findContainer(sources.pod, containerName) : container;
  if (!subject) throw configError(`container ${containerName} not found`);
  return resourceField(sources.pod, subject, from.resourceFieldRef, sources.allocatable);
}

/** A container's variables. `env` beats `envFrom`, which beats the service links. */
export async function environmentOf(sources: EnvironmentSources, container: Container): Promise<Map<string, string>> {
  const links = serviceLinks(sources.pod, sources.services);
  const variables = new Map<string, string>();
  const expand = createExpander((name) => variables.get(name) ?? links.get(name));
  let length = 0;
  function set(name: string, value: string): void {
    length += name.length + value.length + VARIABLE_OVERHEAD;
    if (length > MAX_ENVIRONMENT_LENGTH) throw configError(`the environment is larger than 8 MiB, at ${name}`);
    variables.set(name, value);
  }

  for (const { prefix = "", configMapRef, secretRef } of container.envFrom ?? []) {
    const [kind, reference] = configMapRef ? (["ConfigMap", configMapRef] as const) : (["Secret", secretRef] as const);
    const data = reference && (await dataOf(sources, kind, reference));
    for (const [key, value] of Object.entries(data ?? {})) set(prefix + key, decode(kind, value));
  }
  for (const { name, value, valueFrom } of container.env ?? []) {
    const resolved = valueFrom && !value ? await valueOf(sources, container, valueFrom) : expand(value ?? "");
    if (resolved !== undefined) set(name, resolved);
  }
  for (const [name, value] of links) if (!variables.has(name)) variables.set(name, value);
  for (const [name, value] of variables) checkIsText(name, value);
  return variables;
}
