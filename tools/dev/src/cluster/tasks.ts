// The part of ./dev that runs inside a cluster's namespaces: `node tasks.ts boot|restart-kubelet`.
import { Failure } from "../failure.ts";
import { note, step } from "../progress.ts";
import { startControlPlane } from "./control-plane.ts";
import { isolate, setUpNetwork } from "./isolate.ts";
import { restartKubelet } from "./kubelet.ts";
import { currentCluster } from "./record.ts";
import { startRegistries } from "./registry.ts";
import { startContainerd } from "./runtime.ts";

try {
  const cluster = currentCluster();
  if (process.argv[2] === "boot") {
    const namespaces = `Making the namespaces of "${cluster.name}" (cgroup v${cluster.cgroups.version})`;
    if (cluster.cgroupDriver === "systemd") await step("Giving the guest a network of its own", setUpNetwork);
    else await step(namespaces, () => isolate(cluster));
    await step(`Starting containerd ${cluster.programs.containerdVersion} and two registries`, () =>
      Promise.all([startContainerd(cluster), startRegistries(cluster)]),
    );
    await step("Starting etcd and the control plane", startControlPlane);
  } else {
    await step(`Starting ${cluster.kubelet.kind === "go" ? "the Go kubelet" : "kubelet-ts"}`, restartKubelet);
  }
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  note(error.message);
  process.exit(1);
}
