import { untilWatched } from "@kubelet-ts/base";
import type { PodUid } from "@kubelet-ts/kube-model";
import type { PodWorkers } from "@kubelet-ts/pod-workers";

export async function untilReleased(workers: PodWorkers, uid: PodUid, signal: AbortSignal): Promise<void> {
  const holdsNothing = (): boolean => ["finished", "removing"].includes(workers.get(uid)?.stage ?? "finished");
  await untilWatched({ get: () => uid, onChange: workers.onChange }, holdsNothing, signal);
}
