import type { ListOptions } from "../client.ts";
import type { ApiObject } from "../resources.ts";
import { isFields } from "../strategic-patch.ts";

export type Selection = Pick<ListOptions, "namespace" | "fieldSelector" | "labelSelector">;

function matches(selector: string | undefined, valueOf: (key: string) => unknown): boolean {
  return (selector ? selector.split(/(?<!\\),/) : []).every((term) => {
    const [, key = "", operator, value = ""] = /^(.*?)(!=|==|=)(.*)$/.exec(term) ?? [];
    if (!operator) throw new Error(`the fake API server knows only = and != in a selector, not ${term}`);
    return ((valueOf(key) ?? "") === value.replace(/\\(.)/g, "$1")) === (operator !== "!=");
  });
}

export function isSelected(object: ApiObject, { namespace, fieldSelector, labelSelector }: Selection): boolean {
  const fieldAt = (path: string): unknown =>
    path.split(".").reduce<unknown>((value, field) => (isFields(value) ? value[field] : undefined), object);
  return (
    (!namespace || object.metadata?.namespace === namespace) &&
    matches(fieldSelector, fieldAt) &&
    matches(labelSelector, (key) => object.metadata?.labels?.[key])
  );
}
