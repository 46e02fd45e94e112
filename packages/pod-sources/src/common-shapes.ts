import { isIP } from "node:net";
import { climbs, isDnsLabel, isDnsSubdomain, isLabelValue, isQualifiedName } from "@kubelet-ts/kube-model";
import {
  forbidden,
  ignored,
  int,
  listOf,
  mapOf,
  object,
  oneOf,
  opaque,
  orElse,
  quantity,
  required,
  text,
  textWhere,
  bool,
  type Fields,
  type Shape,
} from "./shape.ts";

export const dnsLabel = textWhere("up to 63 lower-case letters, digits and inner dashes", isDnsLabel);
export const dnsSubdomain = textWhere("up to 253 lower-case letters, digits, inner dashes and dots", isDnsSubdomain);
export const qualifiedName = textWhere("a name such as app or example.com/app", isQualifiedName);
export const labels = mapOf(qualifiedName, textWhere("up to 63 letters, digits, '-', '_' and '.'", isLabelValue));
export const ip = textWhere("an IP address", (value) => isIP(value) !== 0);
export const texts = listOf(text);
export const seconds = int(0, Number.MAX_SAFE_INTEGER);
export const pullPolicy = oneOf("Always", "IfNotPresent", "Never");
export const imageName = textWhere("an image name with no space around it", (name) => name === name.trim());

export const hostPath = textWhere("a path without '..'", (path) => !climbs(path));
export const innerPath = textWhere("a relative path without '..'", (path) => !path.startsWith("/") && !climbs(path));

export const apiReference = forbidden("is not allowed: a static pod cannot refer to an API object");
export const gated = (gate: string): Shape => ignored(`the feature gate ${gate} is off`);

export const resourceList = mapOf(qualifiedName, quantity);
export const resources = object({ limits: resourceList, requests: resourceList, claims: apiReference });

/** The fields of a pod that may be read into a variable or a file: one of `paths`, or one label or annotation. */
export function fieldRef(...paths: string[]): Shape {
  const allowed = ["metadata.name", "metadata.namespace", "metadata.uid", ...paths];
  const fieldPath = textWhere(
    `one of ${allowed.join(", ")}, metadata.labels['KEY'], metadata.annotations['KEY']`,
    (path) => allowed.includes(path) || /^metadata\.(?:labels|annotations)\['[\w./-]+'\]$/.test(path),
  );
  return object({ apiVersion: orElse(oneOf("v1"), "v1"), fieldPath: required(fieldPath) });
}

export function resourceFieldRef(containerName: Shape): Shape {
  const resource = textWhere("a resource such as limits.cpu or requests.memory", (name) =>
    /^(?:limits|requests)\.(?:cpu|memory|ephemeral-storage|hugepages-\w+)$/.test(name),
  );
  return object({ containerName, resource: required(resource), divisor: orElse(quantity, "0") });
}

function profile(localhostProfile: Shape): Shape {
  const type = required(oneOf("RuntimeDefault", "Unconfined", "Localhost"));
  const local = object({ type, localhostProfile: required(localhostProfile) });
  const other = object({ type, localhostProfile: forbidden("needs the type Localhost") });
  return {
    read(value, at, report) {
      const isLocal = typeof value === "object" && value !== null && "type" in value && value.type === "Localhost";
      return (isLocal ? local : other).read(value, at, report);
    },
  };
}

/** What the security contexts of a pod and of a container share. */
export const SECURITY_FIELDS: Fields = {
  runAsUser: int(),
  runAsGroup: int(),
  runAsNonRoot: bool,
  seLinuxOptions: object({ user: text, role: text, type: text, level: text }),
  seccompProfile: profile(innerPath),
  appArmorProfile: profile(text),
  windowsOptions: opaque,
};

/** A UID names a pod's folders and its cgroup. */
export function isSafeUid(uid: string): boolean {
  return /^[A-Za-z\d][A-Za-z\d-]{0,62}$/.test(uid);
}
