import { createHash } from "node:crypto";
import type { ObjectMeta, Pod } from "@kubelet-ts/kube-model";
import type { TokenAttributes } from "./provider-schema.ts";

/** For plugins that trade a pod's service account token for a login. */
export interface ServiceAccounts {
  get(namespace: string, name: string, signal: AbortSignal): Promise<{ metadata?: ObjectMeta } | undefined>;
  token(
    query: { namespace: string; serviceAccount: string; pod: Pod; audiences: readonly string[] },
    signal: AbortSignal,
  ): Promise<{ token: string }>;
}

/** On whose behalf a plugin is asked. */
export interface Identity {
  /** Answers are shared only within one scope. */
  readonly scope: string;
  readonly request: { serviceAccountToken?: string; serviceAccountAnnotations?: Record<string, string> };
}

const THE_NODE: Identity = { scope: "", request: {} };

/** Undefined if the plugin is not meant for this pod. */
export async function identityFor(
  pod: Pod,
  attributes: TokenAttributes | undefined,
  accounts: ServiceAccounts | undefined,
  signal: AbortSignal,
): Promise<Identity | undefined> {
  const { namespace } = pod.metadata;
  const serviceAccount = pod.spec.serviceAccountName;
  if (!attributes || !serviceAccount) return attributes?.requireServiceAccount ? undefined : THE_NODE;
  const account = await accounts?.get(namespace, serviceAccount, signal);
  if (!accounts || !account) throw new Error(`the service account ${namespace}/${serviceAccount} was not found`);

  const annotations = account.metadata?.annotations ?? {};
  const required = attributes.requiredServiceAccountAnnotationKeys ?? [];
  if (!required.every((key) => Object.hasOwn(annotations, key))) return undefined;
  const wanted = [...required, ...(attributes.optionalServiceAccountAnnotationKeys ?? [])];
  const serviceAccountAnnotations = Object.fromEntries(
    Object.entries(annotations).filter(([key]) => wanted.includes(key)),
  );

  const audiences = [attributes.serviceAccountTokenAudience];
  const { token } = await accounts.token({ namespace, serviceAccount, pod, audiences }, signal);
  const holder = attributes.cacheType === "Token" ? token : [namespace, serviceAccount, account.metadata?.uid];
  const scope = createHash("sha256")
    .update(JSON.stringify([holder, serviceAccountAnnotations]))
    .digest("hex");
  return { scope, request: { serviceAccountToken: token, serviceAccountAnnotations } };
}
