import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  apiServerIsUp,
  containerdIsUp,
  currentCluster,
  daemon,
  facts,
  restartKubelet,
  writeCniConfig,
} from "@kubelet-ts/dev/cluster";
import { reconnectApiServer } from "./partition.ts";

/** Undoes every disruption, and ends with a fresh kubelet on its usual settings and a Ready node. */
export async function restoreNode(): Promise<void> {
  // A guest that is the node has its control plane on the host, where no scenario can disturb it.
  const hasApiServer = currentCluster().cgroupDriver !== "systemd";
  for (const name of ["containerd", ...(hasApiServer ? ["kube-apiserver"] : [])]) {
    daemon(name).thaw();
    await daemon(name).start();
  }
  if (!existsSync(facts.cniConfig)) writeCniConfig();
  const manifests = existsSync(facts.manifests) ? readdirSync(facts.manifests) : [];
  for (const name of manifests.filter((file) => file.startsWith("e2e-"))) rmSync(join(facts.manifests, name));
  await Promise.all([reconnectApiServer(), containerdIsUp(), hasApiServer && apiServerIsUp()]);
  await restartKubelet();
}
