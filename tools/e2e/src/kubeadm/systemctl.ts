// What kubeadm asks of a service manager, for a machine that has none. It knows one service, and restarts it only when told.
import { readFileSync } from "node:fs";
import { daemon } from "@kubelet-ts/dev/cluster";

const [verb, service] = process.argv.slice(2);
const kubelet = daemon("kubelet");

/** With the flags of the drop-in that kubeadm's packages install. */
function start(): Promise<void> {
  const environment = readFileSync("/var/lib/kubelet/kubeadm-flags.env", "utf8");
  return kubelet.start([
    "kubelet",
    "--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf",
    "--kubeconfig=/etc/kubernetes/kubelet.conf",
    "--config=/var/lib/kubelet/config.yaml",
    ...(environment.match(/--[^\s"]+/g) ?? []),
  ]);
}

if (service !== undefined && service !== "kubelet") {
  console.log("Loaded: not-found");
  process.exit(4);
}
if (verb === "stop" || verb === "restart") await kubelet.stop("SIGTERM");
if (verb === "start" || verb === "restart") await start();
if (verb === "is-active") console.log(kubelet.isRunning() ? "active" : "inactive");
