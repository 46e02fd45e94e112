// The part of ./dev that runs inside a cluster's namespaces: `node tasks.ts boot|restart-kubelet`.
import { Failure } from "../failure.ts";
import { note, step } from "../progress.ts";
import { startControlPlane } from "./control-plane.ts";
import { facts } from "./facts.ts";
import { isolate, setUpNetwork } from "./isolate.ts";
import { restartKubelet } from "./kubelet.ts";
import { currentCluster, type Cluster } from "./record.ts";
import { startRegistries } from "./registry.ts";
import { startContainerd } from "./runtime.ts";

async function boot(cluster: Cluster): Promise<void> {
  const { name, cgroups, programs, controlPlaneOnly } = cluster;
  const nodeOnly = cluster.cgroupDriver === "systemd";
  if (nodeOnly) await step("Giving the guest a network of its own", setUpNetwork);
  else await step(`Making the namespaces of "${name}" (cgroup v${cgroups.version})`, () => isolate(cluster));
  if (!controlPlaneOnly) {
    await step(`Starting containerd ${programs.containerdVersion} and two registries`, () =>
      Promise.all([startContainerd(cluster), startRegistries(cluster)]),
    );
  }
  if (!nodeOnly) await step("Starting etcd and the control plane", startControlPlane);
}

try {
  const cluster = currentCluster();
  if (process.argv[2] === "boot") {
    await boot(cluster);
  } else if (cluster.kubelet.kind === "go") {
    await step("Starting the Go kubelet", restartKubelet);
  } else {
    await step("Starting kubelet-ts", () => restartKubelet({ flags: [`--cadvisor-port=${facts.dashboardPort}`] }));
  }
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  note(error.message);
  process.exit(1);
}
