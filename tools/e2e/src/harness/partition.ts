import { capture, facts, run } from "@kubelet-ts/dev/cluster";

const rule = ["INPUT", "--destination", facts.nodeIp, "--protocol", "tcp", "--dport", "6443", "--jump", "DROP"];

/** Silently drops the kubelet's packets to the API server. Everyone else uses the loopback address. */
export async function cutOffApiServer(): Promise<void> {
  await run(["iptables", "--insert", ...rule]);
}

export async function reconnectApiServer(): Promise<void> {
  const isCutOff = (await capture(["iptables", "--check", ...rule])).exitCode === 0;
  if (isCutOff) await run(["iptables", "--delete", ...rule]);
}
