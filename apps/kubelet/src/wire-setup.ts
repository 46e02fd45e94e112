import { runTogether, type Service } from "@kubelet-ts/base";
import { createUtilChains, ensureKernelSettings } from "@kubelet-ts/node-setup";
import type { Wiring } from "./wiring.ts";

/** Sets the kernel up now, and throws if it cannot. The service keeps the iptables chains. */
export async function wireSetup({ config, common }: Wiring): Promise<Service> {
  await ensureKernelSettings({ ...common("node-setup"), protect: config.protectKernelDefaults });
  return config.makeIPTablesUtilChains ? createUtilChains(common("node-setup")) : runTogether();
}
