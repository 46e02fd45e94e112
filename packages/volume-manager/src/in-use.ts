import { isDeepStrictEqual } from "node:util";
import { createWatched, type Cancel, type Watched } from "@kubelet-ts/base";
import type { KubeNode } from "@kubelet-ts/kube-model";

/** The Node's `volumesInUse`. The attach controller detaches no volume that is listed there. */
export interface VolumesInUse {
  /** Undefined until the Node has been seen. */
  readonly names: Watched<readonly string[] | undefined>;
  /** Lists a volume. */
  add(name: string): Cancel;
  /** Keeps the names that the Node lists already and that pass the test: the disk does not tell which were attached. */
  keep(test: (name: string) => boolean): Cancel;
  /** Follows the Node. */
  follow(): Cancel;
}

export function createVolumesInUse(node: Watched<KubeNode | undefined>): VolumesInUse {
  const names = createWatched<readonly string[] | undefined>(undefined, isDeepStrictEqual);
  const reasons = new Set<(listed: readonly string[]) => readonly string[]>();

  function update(): void {
    const present = node.get();
    if (!present) return;
    const listed = present.status?.volumesInUse ?? [];
    names.set([...new Set([...reasons].flatMap((reason) => reason(listed)))].toSorted());
  }

  function because(reason: (listed: readonly string[]) => readonly string[]): Cancel {
    reasons.add(reason);
    update();
    return () => {
      reasons.delete(reason);
      update();
    };
  }

  return {
    names,
    add: (name) => because(() => [name]),
    keep: (test) => because((listed) => listed.filter(test)),
    follow() {
      update();
      return node.onChange(update);
    },
  };
}
