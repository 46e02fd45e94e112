import { existsSync } from "node:fs";
import { join } from "node:path";
import { facts } from "../cluster/facts.ts";
import { inside } from "../cluster/namespaces.ts";
import { folderOf, type Cluster } from "../cluster/record.ts";
import { run, shellWords, startDetached } from "../processes.ts";
import { until } from "../until.ts";
import { guestFolder, runningGuest } from "./lifecycle.ts";
import { forwardCommand, shellCommand } from "./shell.ts";

/**
 * Makes a control plane on the host and a guest look like one machine: the guest gets the credentials and the API
 * server's port, and the API server gets the kubelet's. Two sockets lead out of the cluster's network namespace, and
 * from there the traffic shares the guest's serial port.
 */
export async function linkToControlPlane(cluster: Cluster): Promise<void> {
  const { name } = await runningGuest(cluster.name);
  const [apiSocket, kubeletSocket] = [join(folderOf(name), "api"), join(guestFolder(name), "kubelet")];
  if (!existsSync(apiSocket)) {
    const relay = (from: string, to: string): Promise<unknown> =>
      startDetached(inside(cluster, ["socat", `${from},fork,backlog=128`, to]), join(folderOf(name), "log/relay.log"));
    await relay("TCP-LISTEN:10250", `UNIX-CONNECT:${kubeletSocket}`);
    await relay(`UNIX-LISTEN:${apiSocket}`, "TCP:127.0.0.1:6443,nodelay");
    await until("the relay to the API server", () => existsSync(apiSocket));
  }
  await run(
    forwardCommand(guestFolder(name), [`-R0.0.0.0:6443:${apiSocket}`, `-L${kubeletSocket}:${facts.nodeIp}:10250`]),
  );
  const pack = inside(cluster, ["tar", "-cC", "/etc", "kubernetes"]);
  const unpack = shellCommand(guestFolder(name), ["tar", "-xmC", "/etc"]);
  await run(["sh", "-c", `${shellWords(pack)} | ${shellWords(unpack)}`]);
}
