// What a program that runs inside a development cluster can know and do.
export { isGuest } from "../guest/image.ts";
export { capture, findProgram, run, tail, type Argv, type Outcome } from "../processes.ts";
export { soakMinutes } from "../soak-time.ts";
export { ensureEarlierContainerd, ensurePrometheus } from "../toolchain/cluster-programs.ts";
export { kubernetesVersion } from "../toolchain/releases.ts";
export { slowness, until, type UntilOptions } from "../until.ts";
export { apiServerIsUp } from "./control-plane.ts";
export { daemon, type Daemon } from "./daemon.ts";
export { facts } from "./facts.ts";
export { writeConfig } from "./files.ts";
export { pushImage, type ImageOptions } from "./images.ts";
export { prepareKubelet, restartKubelet, type KubeletOptions } from "./kubelet.ts";
export { startMachines, type Machine } from "./machines.ts";
export { currentCluster, type Cluster } from "./record.ts";
export { containerdIsUp, writeCniConfig } from "./runtime.ts";
