import { KubeletError } from "@kubelet-ts/base";
import type { Container, Pod, ResourceFieldSelector, ResourceList } from "./api.ts";
import { milliUnits, wholeUnits } from "./quantity.ts";

const GO_ESCAPES: Readonly<Record<string, string>> = {
  "\x07": "\\a",
  "\b": "\\b",
  "\f": "\\f",
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  "\v": "\\v",
  '"': '\\"',
  "\\": "\\\\",
};

/** Go's `%q`, which programs that read downward API files undo. */
export function goQuote(text: string): string {
  const escaped = text.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const [prefix, width] = code < 0x80 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
    return GO_ESCAPES[character] ?? `\\${prefix}${code.toString(16).padStart(width, "0")}`;
  });
  return `"${escaped}"`;
}

/** The value of a `fieldRef` under `metadata`. Environment variables know further paths. */
export function metadataField({ metadata }: Pod, fieldPath: string): string {
  if (fieldPath === "metadata.name") return metadata.name;
  if (fieldPath === "metadata.namespace") return metadata.namespace;
  if (fieldPath === "metadata.uid") return metadata.uid;
  const [, field, key] = /^metadata\.(labels|annotations)(?:\['(.*)'\])?$/s.exec(fieldPath) ?? [];
  if (!field) throw new KubeletError("UNSUPPORTED_FIELD", `unsupported fieldPath: ${fieldPath}`);
  const entries = new Map(Object.entries((field === "labels" ? metadata.labels : metadata.annotations) ?? {}));
  if (key !== undefined) return entries.get(key) ?? "";
  return [...entries.keys()]
    .toSorted()
    .map((name) => `${name}=${goQuote(entries.get(name) ?? "")}`)
    .join("\n");
}

/** The value of a `resourceFieldRef`. A container with no limit is bound by its pod's, and then by the node's. */
export function resourceField(
  pod: Pod,
  container: Container,
  { resource, divisor }: ResourceFieldSelector,
  allocatable: ResourceList,
): string {
  const [, side, name] = /^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.+)$/.exec(resource) ?? [];
  if (!name) throw new KubeletError("UNSUPPORTED_FIELD", `unsupported container resource : ${resource}`);
  const amountOf = name === "cpu" ? milliUnits : wholeUnits;
  const outerLimits = name.startsWith("hugepages-") ? [] : [pod.spec.resources?.limits, allocatable];
  const lists = side === "limits" ? [container.resources?.limits, ...outerLimits] : [container.resources?.requests];
  const amount = lists.map((list) => amountOf(list?.[name])).find((value) => value > 0n) ?? 0n;
  const unit = amountOf(divisor) || amountOf("1");
  return String((amount + unit - 1n) / unit);
}
