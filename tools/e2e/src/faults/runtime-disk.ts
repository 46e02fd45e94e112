import { run, type TestNamespace } from "../harness/index.ts";
import type { NodeControl } from "../harness/node.ts";
import { expectCleanEnd } from "./traces.ts";

export const RUNTIME_DISK = "/var/lib/containerd";

/** Runs `work` with containerd and the kubelet stopped, and containerd's folder on an empty disk of 200 MiB. */
export async function withRuntimeDisk(ns: TestNamespace, node: NodeControl, work: () => Promise<void>): Promise<void> {
  const stopBoth = (): Promise<unknown> => Promise.all([node.kubelet.stop(), node.containerd.stop()]);
  await expectCleanEnd(ns);
  await stopBoth();
  await run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", RUNTIME_DISK]);
  try {
    await work();
  } finally {
    await stopBoth();
    await run(["umount", "--lazy", RUNTIME_DISK]);
  }
}
