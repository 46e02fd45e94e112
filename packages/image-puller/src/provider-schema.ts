import { parseDuration } from "@kubelet-ts/base";
import { isRecord, type FieldPath } from "@kubelet-ts/kube-model/documents";

export interface TokenAttributes {
  readonly serviceAccountTokenAudience: string;
  /** Whether an answer is kept for one token, or for every pod of the account. */
  readonly cacheType: "Token" | "ServiceAccount";
  readonly requireServiceAccount: boolean;
  readonly requiredServiceAccountAnnotationKeys?: readonly string[];
  readonly optionalServiceAccountAnnotationKeys?: readonly string[];
}

/** An entry of a `CredentialProviderConfig`. */
export interface ProviderSettings {
  readonly name: string;
  readonly apiVersion: string;
  readonly matchImages: readonly string[];
  readonly defaultCacheDuration: string;
  readonly args?: readonly string[];
  readonly env?: readonly { readonly name: string; readonly value?: string }[];
  readonly tokenAttributes?: TokenAttributes;
}

/** It says what is wanted and never what was found, since `env` and `args` may hold secrets. */
export interface Problem {
  readonly path: FieldPath;
  readonly message: string;
}

type Check = (value: unknown, path: FieldPath) => Problem[];

const VERSIONS = ["v1", "v1beta1", "v1alpha1"];
const PLUGIN_GROUP = "credentialprovider.kubelet.k8s.io";

function where(wanted: string, holds: (value: unknown) => boolean): Check {
  return (value, path) => (holds(value) ? [] : [{ path, message: `must be ${wanted}` }]);
}

function text(wanted = "text", holds: (value: string) => boolean = () => true): Check {
  return where(wanted, (value) => typeof value === "string" && holds(value));
}

function oneOf(...allowed: string[]): Check {
  return text(allowed.join(" or "), (value) => allowed.includes(value));
}

function optional(check: Check): Check {
  return (value, path) => (value == null ? [] : check(value, path));
}

function list(item: Check, minLength = 0): Check {
  return (value, path) =>
    Array.isArray(value) && value.length >= minLength
      ? value.flatMap((entry: unknown, index) => item(entry, [...path, index]))
      : [{ path, message: minLength > 0 ? "must be a list that is not empty" : "must be a list" }];
}

/** `conflicts` is asked only once every field is sound. */
function record<T>(
  fields: Record<keyof T, Check>,
  conflicts: (value: T) => string | undefined = () => undefined,
): Check {
  return (value, path) => {
    if (!isRecord(value)) return [{ path, message: "must be a map" }];
    const strangers = Object.keys(value).filter((key) => !Object.hasOwn(fields, key));
    const problems = [
      ...Object.entries<Check>(fields).flatMap(([key, check]) => check(value[key], [...path, key])),
      ...strangers.map((key) => ({ path: [...path, key], message: "is not a known field" })),
    ];
    const conflict = problems.length === 0 ? conflicts(value as T) : undefined;
    return conflict ? [{ path, message: conflict }] : problems;
  };
}

const tokenAttributes = record<TokenAttributes>(
  {
    serviceAccountTokenAudience: text("an audience", (value) => value !== ""),
    cacheType: oneOf("Token", "ServiceAccount"),
    requireServiceAccount: where("true or false", (value) => typeof value === "boolean"),
    requiredServiceAccountAnnotationKeys: optional(list(text())),
    optionalServiceAccountAnnotationKeys: optional(list(text())),
  },
  (attributes) => {
    const required = attributes.requiredServiceAccountAnnotationKeys ?? [];
    const keys = [...required, ...(attributes.optionalServiceAccountAnnotationKeys ?? [])];
    if (new Set(keys).size < keys.length) return "lists an annotation key twice";
    return required.length > 0 && !attributes.requireServiceAccount
      ? "needs requireServiceAccount in order to require annotations"
      : undefined;
  },
);

const provider = record<ProviderSettings>(
  {
    name: text("a file name with no slash or space", (value) => /^(?!\.\.?$)[^/ ]+$/.test(value)),
    apiVersion: oneOf(...VERSIONS.map((version) => `${PLUGIN_GROUP}/${version}`)),
    matchImages: list(
      text("a host with an optional port and path", (value) => /^(\[[^\]]+\]|[^\s/:]+)(:\d+)?(\/\S*)?$/.test(value)),
      1,
    ),
    defaultCacheDuration: text("a duration such as 10m", (value) => (parseDuration(value) ?? -1) >= 0),
    args: optional(list(text())),
    env: optional(list(record({ name: text(), value: optional(text()) }))),
    tokenAttributes: optional(tokenAttributes),
  },
  (settings) =>
    settings.tokenAttributes && settings.apiVersion !== `${PLUGIN_GROUP}/v1`
      ? `needs the apiVersion ${PLUGIN_GROUP}/v1 in order to have tokenAttributes`
      : undefined,
);

export const checkProviderConfig: Check = record({
  apiVersion: oneOf(...VERSIONS.map((version) => `kubelet.config.k8s.io/${version}`)),
  kind: oneOf("CredentialProviderConfig"),
  providers: list(provider, 1),
});
