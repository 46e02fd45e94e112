import { decodeText } from "@kubelet-ts/host";
import type { Lookup, Pod, Secret } from "@kubelet-ts/kube-model";
import { parseDockerConfig, type ParsedKeyring } from "./docker-config.ts";

export type SecretLookup = (namespace: string, name: string, signal: AbortSignal) => Promise<Lookup<Secret>>;

export interface PullSecrets {
  readonly found: readonly { readonly name: string; readonly secret: Secret }[];
  /** The names of those that are missing or could not be fetched. */
  readonly unavailable: readonly string[];
}

const FORMATS = [
  { type: "kubernetes.io/dockerconfigjson", key: ".dockerconfigjson", format: "config.json" },
  { type: "kubernetes.io/dockercfg", key: ".dockercfg", format: ".dockercfg" },
] as const;

export async function fetchPullSecrets(pod: Pod, lookUp: SecretLookup, signal: AbortSignal): Promise<PullSecrets> {
  const names = (pod.spec.imagePullSecrets ?? []).flatMap(({ name }) => name || []);
  const results = await Promise.all(
    names.map(async (name) => ({ name, lookup: await lookUp(pod.metadata.namespace, name, signal) })),
  );
  return {
    found: results.flatMap(({ name, lookup }) => (lookup.kind === "found" ? { name, secret: lookup.object } : [])),
    unavailable: results.filter(({ lookup }) => lookup.kind !== "found").map(({ name }) => name),
  };
}

/** A Secret of any other type holds no logins. */
export function keyringOfSecrets({ found }: PullSecrets): ParsedKeyring {
  const keyrings = [];
  for (const { name, secret } of found) {
    const layout = FORMATS.find(({ type }) => type === secret.type);
    const encoded = layout && secret.data?.[layout.key];
    if (!encoded) continue;
    const parsed = parseDockerConfig(decodeText(Buffer.from(encoded, "base64")), layout.format);
    if (parsed.kind === "invalid") {
      return { kind: "invalid", message: `cannot use ${layout.key} of the pull secret "${name}": ${parsed.message}` };
    }
    keyrings.push(parsed.keyring);
  }
  return { kind: "parsed", keyring: keyrings.flat() };
}
