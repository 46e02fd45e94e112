import { KubeletError } from "@kubelet-ts/base";
import type { Container, Pod, ResourceFieldSelector, ResourceList } from "./api.ts";
import { goQuote } from "./go-quote.ts";
import { milliUnits, wholeUnits } from "./quantity.ts";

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
