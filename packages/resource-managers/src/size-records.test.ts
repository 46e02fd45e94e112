import { createNotifier, KubeletError } from "@kubelet-ts/base";
import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import type { Pod, PodStatus } from "@kubelet-ts/kube-model";
import { makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { createSizeRecords } from "./index.ts";

const [ALLOCATED, ACTUATED] = ["/var/lib/kubelet/allocated_pods_state", "/var/lib/kubelet/actuated_pods_state"];
const memory = (amount: string) => ({ limits: { memory: amount } });

function setUp() {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const changes = createNotifier<void>();
  const node: { pods?: Pod[]; status?: PodStatus } = {};
  host.put(ALLOCATED, "as the Go kubelet left it");
  const records = createSizeRecords({
    ...{ host, clock, onChange: changes.subscribe },
    granted: () => node.pods,
    statusOf: () => node.status,
  });
  const { stop } = start(records);
  async function change(to: typeof node, afterMs = 1000) {
    Object.assign(node, to);
    changes.notify();
    await clock.advance(afterMs);
  }
  const sizes = async (path: string) =>
    JSON.parse(JSON.parse(await host.files.readText(path)).data).entries["uid-p"].ContainerResources;
  return { clock, host, node, stop, change, sizes };
}

test("the file is byte for byte one that the Go kubelet wrote", async () => {
  const { host, change } = setUp();
  const uids = ["94a6c14c-3f8a-4685-a4d6-951a0506625e", "a9a91581-4aca-4425-a75f-ce42a5cf48d8"];
  await change({ pods: uids.map((uid) => ({ ...makePod("p"), metadata: { name: "p", namespace: "n", uid } })) });
  const entries = uids.map((uid) => `"${uid}":{"ContainerResources":{"main":{}}}`);
  expect(await host.files.readText(ALLOCATED)).toBe(
    JSON.stringify({ data: `{"entries":{${entries.join(",")}}}`, checksum: 1_643_698_794 }),
  );
});

test("a resize in progress is allocated, and actuated only once it has ended", async () => {
  const { change, sizes } = setUp();
  const pod = makePod("p", {
    initContainers: [makeContainer("init"), makeContainer("side", { restartPolicy: "Always" })],
    containers: [makeContainer("main", { resources: memory("32Mi") })],
  });
  const main = { name: "main", image: "", imageID: "", ready: true, restartCount: 0, resources: memory("64Mi") };
  const conditions = [{ type: "PodResizeInProgress", status: "True" }];
  await change({ pods: [pod], status: { conditions, containerStatuses: [main] } });
  expect(await sizes(ALLOCATED)).toEqual({ side: {}, main: memory("32Mi") });
  expect(await sizes(ACTUATED)).toEqual({ side: {}, main: memory("64Mi") });
  await change({ status: {} });
  expect(await sizes(ACTUATED)).toEqual({ side: {}, main: memory("32Mi") });
});

test("nothing is overwritten until the pods are known", async () => {
  for (const know of ["sources only", "runtime only"]) {
    const { host, node, change, stop } = setUp();
    if (know === "sources only") node.pods = [];
    else await change({});
    await stop();
    expect(await host.files.readText(ALLOCATED)).toBe("as the Go kubelet left it");
  }
});

test("a failed write is tried again, and a stop writes the last change", async () => {
  const { clock, host, change, sizes, stop } = setUp();
  const sized = (amount: string) => [
    makePod("p", { containers: [makeContainer("main", { resources: memory(amount) })] }),
  ];
  host.intercept = () => {
    throw new KubeletError("ENOSPC", "no space left");
  };
  await change({ pods: sized("1Mi") });
  host.intercept = () => {};
  await clock.advance(30_000);
  expect(await sizes(ACTUATED)).toEqual({ main: memory("1Mi") });
  await change({ pods: sized("2Mi") }, 0);
  await stop();
  expect(await sizes(ACTUATED)).toEqual({ main: memory("2Mi") });
});
