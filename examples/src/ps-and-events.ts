// Lists the running containers, as `crictl ps` does, and then prints each start, exit and removal.
import { createCriClient } from "@kubelet-ts/cri-client";
import { ContainerState } from "@kubelet-ts/cri-client/api";
import { createPleg } from "@kubelet-ts/pleg";

const [endpoint = "unix:///run/containerd/containerd.sock"] = process.argv.slice(2);
const { runtime } = createCriClient({ endpoint });

const running = { state: { state: ContainerState.CONTAINER_RUNNING } };
const { containers } = await runtime.listContainers({ filter: running });
console.log("CONTAINER      NAME                  POD");
for (const { id, metadata, labels } of containers) {
  console.log(`${id.slice(0, 13)}  ${metadata?.name.padEnd(20)}  ${labels["io.kubernetes.pod.name"]}`);
}

// The first events tell of what is there already.
const pleg = createPleg({ runtime });
pleg.onEvent(({ type, id, podUid, isSandbox }) => {
  if (!isSandbox) console.log(`${id.slice(0, 13)}  ${type.padEnd(20)}  ${podUid}`);
});
await pleg.run(new AbortController().signal);
