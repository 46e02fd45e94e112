import type { Pod } from "@kubelet-ts/kube-model";
import { formatFieldPath } from "@kubelet-ts/kube-model/documents";
import { specShape } from "./pod-shape.ts";

/**
 * The fields of a pod's spec that nothing here reads, because they are behind a feature gate or newer than the agent.
 * A manifest has lost those already, but an API server can send them.
 */
export function unreadFields({ spec }: Pod): string[] {
  const fields: string[] = [];
  // What a manifest may not hold is for the API server to judge.
  specShape.read(spec, ["spec"], { refuse: () => undefined, note: (at) => void fields.push(formatFieldPath(at)) });
  return fields;
}
