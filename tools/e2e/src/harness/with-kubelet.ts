import { restoreNode } from "./restore.ts";

/** A kept cluster may hold an older build of the kubelet, or the damage of an interrupted run. */
export async function setup(): Promise<void> {
  await restoreNode();
}
