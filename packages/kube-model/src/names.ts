const DNS_LABEL = /^[a-z\d](?:[-a-z\d]*[a-z\d])?$/;
const LABEL_TEXT = /^[A-Za-z\d](?:[-\w.]*[A-Za-z\d])?$/;

/** What a namespace, a container or a volume may be called. */
export function isDnsLabel(name: string): boolean {
  return name.length <= 63 && DNS_LABEL.test(name);
}

/** What a pod or a node may be called. */
export function isDnsSubdomain(name: string): boolean {
  return name.length <= 253 && name.split(".").every((part) => DNS_LABEL.test(part));
}

/** The key of a label, a taint or a resource: `name` or `example.com/name`. */
export function isQualifiedName(key: string): boolean {
  const slash = key.indexOf("/");
  const name = key.slice(slash + 1);
  return name !== "" && isLabelValue(name) && (slash < 0 || isDnsSubdomain(key.slice(0, slash)));
}

export function isLabelValue(value: string): boolean {
  return value === "" || (value.length <= 63 && LABEL_TEXT.test(value));
}

/** A resource that Kubernetes does not define, such as `example.com/gpu`. */
export function isExtendedResource(name: string): boolean {
  return name.includes("/") && !name.includes("kubernetes.io/") && !name.startsWith("requests.");
}
