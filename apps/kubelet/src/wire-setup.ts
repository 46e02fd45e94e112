import { runTogether, type Service } from "@kubelet-ts/base";
import { createUtilChains, ensureKernelSettings, makeStandardFolders } from "@kubelet-ts/node-setup";
import type { Wiring } from "./wiring.ts";

/** Sets the node up now, and throws if the kernel will not do. The service keeps the iptables chains. */
export async function wireSetup({ config, common }: Wiring): Promise<Service> {
  await ensureKernelSettings({ ...common("node-setup"), protect: config.protectKernelDefaults });
  await makeStandardFolders(common("node-setup"));
  return config.makeIPTablesUtilChains ? createUtilChains(common("node-setup")) : runTogether();
}
