import { messageOf } from "@kubelet-ts/base";
import {
  findContainer,
  metadataField,
  resourceField,
  type Lookup,
  type Pod,
  type ResourceList,
  type Volume,
} from "@kubelet-ts/kube-model";
import type { ObjectLookups } from "./lookups.ts";
import type { PayloadFile } from "./payload.ts";
import { typeOf } from "./volume-kind.ts";

/** One source of files. A ConfigMap, Secret or downward API volume is a projected volume with one of these. */
export type Projection = NonNullable<NonNullable<Volume["projected"]>["sources"]>[number];
type Source<Field extends keyof Projection> = NonNullable<Projection[Field]>;
type Entries = Readonly<Record<string, string>>;

export interface Projected {
  /** Each is made as it is asked for, so a volume that is too large can be refused before it is in memory. */
  readonly files: Iterable<PayloadFile>;
  /** Until then, on the wall clock, these files need not be fetched again. */
  readonly refreshAtMs?: number;
}

export interface ProjectionContext {
  readonly objects: ObjectLookups | undefined;
  readonly allocatable: () => ResourceList;
}

const DEFAULT_TOKEN_SECONDS = 3600;

function objectOf<T>(lookup: Lookup<T>, noun: string, { name, optional }: Source<"secret">): T | undefined {
  if (lookup.kind === "found") return lookup.object;
  if (lookup.kind === "unknown") throw new Error(lookup.message);
  if (optional) return undefined;
  throw new Error(`${noun} "${name}" not found`);
}

function* selectKeys(
  { text = {}, base64 = {} }: { text?: Entries; base64?: Entries },
  { items = [], optional }: Source<"secret">,
  defaultMode: number,
  noKey: string,
): Generator<PayloadFile> {
  const chosen =
    items.length > 0 ? items : [text, base64].flatMap(Object.keys).map((key) => ({ key, path: key, mode: undefined }));
  for (const { key, path, mode = defaultMode } of chosen) {
    if (Object.hasOwn(base64, key)) yield { path, mode, data: Buffer.from(base64[key] ?? "", "base64") };
    else if (Object.hasOwn(text, key)) yield { path, mode, data: text[key] ?? "" };
    else if (!optional) throw new Error(`${noKey}: ${key}`);
  }
}

async function configMapFiles(
  objects: ObjectLookups,
  pod: Pod,
  source: Source<"configMap">,
  mode: number,
  signal: AbortSignal,
): Promise<Iterable<PayloadFile>> {
  const found = objectOf(
    await objects.configMap(pod.metadata.namespace, source.name ?? "", signal),
    "configmap",
    source,
  );
  const entries = { text: found?.data, base64: found?.binaryData };
  return selectKeys(entries, source, mode, "configmap references non-existent config key");
}

async function secretFiles(
  objects: ObjectLookups,
  pod: Pod,
  source: Source<"secret">,
  mode: number,
  signal: AbortSignal,
): Promise<Iterable<PayloadFile>> {
  const found = objectOf(await objects.secret(pod.metadata.namespace, source.name ?? "", signal), "secret", source);
  return selectKeys({ base64: found?.data }, source, mode, "references non-existent secret key");
}

function* downwardFiles(
  pod: Pod,
  { items = [] }: Source<"downwardAPI">,
  mode: number,
  allocatable: ResourceList,
): Generator<PayloadFile> {
  function valueOf({ fieldRef, resourceFieldRef }: (typeof items)[number]): string {
    if (!resourceFieldRef) return metadataField(pod, fieldRef?.fieldPath ?? "");
    const container = findContainer(pod, resourceFieldRef.containerName ?? "");
    if (!container) throw new Error(`container ${resourceFieldRef.containerName} not found`);
    return resourceField(pod, container, resourceFieldRef, allocatable);
  }
  for (const item of items) yield { path: item.path, data: valueOf(item), mode: item.mode ?? mode };
}

/** The user that every container runs as, if the spec names one. */
function commonUser({ spec }: Pod): number | undefined {
  const containers = [...(spec.initContainers ?? []), ...spec.containers];
  const [user, ...others] = containers.map(
    (each) => each.securityContext?.runAsUser ?? spec.securityContext?.runAsUser,
  );
  return others.every((other) => other === user) ? user : undefined;
}

async function tokenFile(
  objects: ObjectLookups,
  pod: Pod,
  source: Source<"serviceAccountToken">,
  mode: number,
  signal: AbortSignal,
): Promise<Projected> {
  const request = {
    namespace: pod.metadata.namespace,
    serviceAccount: pod.spec.serviceAccountName ?? "default",
    pod,
    audiences: source.audience ? [source.audience] : [],
    expirationSeconds: source.expirationSeconds ?? DEFAULT_TOKEN_SECONDS,
  };
  const { token, refreshAtMs } = await objects.token(request, signal).catch((cause: unknown) => {
    throw new Error(`failed to fetch token: ${messageOf(cause)}`, { cause });
  });
  // A token can be kept from other users only when its reader is known.
  const uid = commonUser(pod);
  const isPrivate = uid !== undefined || pod.spec.securityContext?.fsGroup !== undefined;
  return { files: [{ path: source.path, data: token, mode: isPrivate ? 0o600 : mode, uid }], refreshAtMs };
}

export async function project(
  { objects, allocatable }: ProjectionContext,
  pod: Pod,
  projection: Projection,
  mode: number,
  signal: AbortSignal,
): Promise<Projected> {
  const { configMap, secret, downwardAPI, serviceAccountToken } = projection;
  if (Object.keys(projection).length === 0) return { files: [] };
  if (downwardAPI) return { files: downwardFiles(pod, downwardAPI, mode, allocatable()) };
  if (!objects) throw new Error(`a source of type ${typeOf(projection)} needs an API server, and there is none`);
  if (configMap) return { files: await configMapFiles(objects, pod, configMap, mode, signal) };
  if (secret) return { files: await secretFiles(objects, pod, secret, mode, signal) };
  if (serviceAccountToken) return tokenFile(objects, pod, serviceAccountToken, mode, signal);
  throw new Error(`projected sources of type ${typeOf(projection)} are not supported`);
}
