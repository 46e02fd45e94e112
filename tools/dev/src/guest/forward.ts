import { flags } from "../cluster/daemon.ts";
import { withCluster } from "../cluster/lifecycle.ts";
import type { ClusterChoices } from "../commands/command.ts";
import { Failure } from "../failure.ts";
import { ensureClusterPrograms, type ClusterPrograms } from "../toolchain/cluster-programs.ts";
import { isGuest } from "./image.ts";
import { runInGuest, withPassingGuest } from "./lifecycle.ts";
import { linkToControlPlane } from "./link.ts";

const programsVariable = "KUBELET_TS_PROGRAMS";

/** Runs a `./dev` command in the guest. The guest has no network, so the caller has installed and built already. */
export function forwardToGuest(
  argv: readonly string[],
  choices: ClusterChoices,
  programs: ClusterPrograms,
  keep: boolean,
): Promise<number> {
  const { name, kubelet, cgroupDriver } = choices;
  const options = flags({ kubelet, "cgroup-driver": cgroupDriver, build: "none" });
  const handedOver = `${programsVariable}=${JSON.stringify(programs)}`;
  const command = (): Promise<number> =>
    runInGuest(name, ["env", handedOver, "./dev", ...argv.toSpliced(1, 0, ...options)]);
  const inGuest = (work: () => Promise<number>): Promise<number> => (keep ? work() : withPassingGuest(name, work));
  if (cgroupDriver === "cgroupfs") return inGuest(command);
  // Emulated, an idle control plane would take all the CPU that the guest has. On the host it also outlives a reboot.
  return withCluster({ name, kubelet, programs, keep, cgroupDriver: "cgroupfs", controlPlaneOnly: true }, (cluster) =>
    inGuest(() => linkToControlPlane(cluster).then(command)),
  );
}

/** On the host, installs what is missing. In a guest, these are the programs that the host chose. */
export async function programsFor({ containerd }: ClusterChoices): Promise<ClusterPrograms> {
  if (!isGuest()) return ensureClusterPrograms(containerd);
  const handedOver = process.env[programsVariable];
  if (!handedOver) throw new Failure("a guest cannot install programs: run this on the host, with --vm");
  return JSON.parse(handedOver) as ClusterPrograms;
}
