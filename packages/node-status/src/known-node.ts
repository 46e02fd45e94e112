import { createNotifier, type Cancel, type Watched } from "@kubelet-ts/base";
import { versionOf, type KubeNode } from "@kubelet-ts/kube-model";

/** The newest copy of our Node. The reply to a write is ahead of the watch for a while, and must not be undone by it. */
export interface KnownNode extends Watched<KubeNode | undefined> {
  /** Takes the reply to a call, or undefined if the call found no Node. */
  replied(node: KubeNode | undefined): void;
  follow(): Cancel;
}

export function createKnownNode(watch: Watched<KubeNode | undefined>): KnownNode {
  const changes = createNotifier<KubeNode | undefined>();
  let ahead: KubeNode | undefined;
  let deletedUid: string | undefined;
  const get = (): KubeNode | undefined => ahead ?? watch.get();

  return {
    get,
    onChange: changes.subscribe,
    replied(node) {
      const isNews = versionOf(node) > versionOf(watch.get()) && node?.metadata?.uid !== deletedUid;
      ahead = isNews ? node : undefined;
      changes.notify(get());
    },
    follow() {
      let last = watch.get();
      return watch.onChange((node) => {
        if (!node) deletedUid = last?.metadata?.uid;
        // A watch goes back only when the Node is gone, or the server has been restored from a backup.
        if (versionOf(node) >= versionOf(ahead) || versionOf(node) < versionOf(last)) ahead = undefined;
        last = node;
        changes.notify(get());
      });
    },
  };
}
