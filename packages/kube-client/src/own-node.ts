import { createWatched, type Service, type Watched } from "@kubelet-ts/base";
import { versionOf, type KubeNode } from "@kubelet-ts/kube-model";
import { createReflector, type FollowerOptions } from "./reflector.ts";
import { nodes } from "./resources.ts";

export interface OwnNodeOptions extends FollowerOptions {
  nodeName: string;
}

export interface OwnNode extends Service {
  /** Undefined until `synced`, and from then on whenever there is no such Node. */
  readonly node: Watched<KubeNode | undefined>;
  readonly synced: Watched<boolean>;
  /** Fetches the Node, for a decision that a lagging watch must not sway. Throws if the API server does not answer. */
  refresh(signal: AbortSignal): Promise<void>;
}

export function createOwnNode({ nodeName, ...options }: OwnNodeOptions): OwnNode {
  const node = createWatched<KubeNode | undefined>(undefined);
  const reflector = createReflector({
    ...options,
    resource: nodes,
    name: nodeName,
  });
  reflector.onChange(({ kind, object }) => node.set(kind === "set" ? object : undefined));

  return {
    node,
    synced: reflector.synced,
    async refresh(signal) {
      const before = node.get();
      const fetched = await options.client.get(nodes, { name: nodeName }, { signal });
      delete fetched?.metadata?.managedFields;
      // The watch may have brought something newer meanwhile, and it alone reports a deletion.
      const wasDeleted = before !== undefined && node.get() === undefined;
      if (!wasDeleted && versionOf(fetched) > versionOf(node.get())) node.set(fetched);
    },
    run: reflector.run,
  };
}
