import { run } from "../processes.ts";
import { daemon } from "./daemon.ts";
import { facts } from "./facts.ts";
import { writeConfig } from "./files.ts";
import type { Cluster } from "./record.ts";

export function writeCniConfig(subnet: string = facts.podCidr): void {
  const ipam = { type: "host-local", subnet, routes: [{ dst: "0.0.0.0/0" }] };
  writeConfig(facts.cniConfig, {
    cniVersion: "0.4.0",
    name: "dev",
    plugins: [
      { type: "bridge", bridge: "cni0", isGateway: true, hairpinMode: true, ipam },
      { type: "portmap", capabilities: { portMappings: true } },
    ],
  });
}

function writeRegistryHosts(registry: string = facts.registry): void {
  const { privateRegistry } = facts;
  const servers = { "docker.io": registry, "registry.k8s.io": registry, [privateRegistry.host]: privateRegistry.host };
  for (const [name, host] of Object.entries(servers)) {
    writeConfig(`/etc/containerd/certs.d/${name}/hosts.toml`, `server = "http://${host}"\n[host."http://${host}"]\n`);
  }
}

export async function startContainerd(
  { programs, cgroupDriver }: Cluster,
  network?: { podCidr: string; registry: string },
): Promise<void> {
  writeCniConfig(network?.podCidr);
  writeRegistryHosts(network?.registry);
  // Version 2 is the one format that 1.6, 1.7 and 2.x all read.
  const config = `version = 2

[plugins."io.containerd.internal.v1.opt"]
path = "/var/lib/containerd/opt"

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${facts.pauseImage}"
# Lowering an OOM score takes CAP_SYS_RESOURCE, which a sandboxed host may lack.
restrict_oom_score_adj = true
cni.bin_dir = ${JSON.stringify(programs.cniFolder)}
registry.config_path = "/etc/containerd/certs.d"

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
options.SystemdCgroup = ${cgroupDriver === "systemd"}
`;
  await daemon("containerd").start(["containerd", "--config", writeConfig("/etc/containerd/config.toml", config)]);
  await containerdIsUp();
}

export function containerdIsUp(): Promise<void> {
  return daemon("containerd").waitFor("containerd to answer", () => run(["ctr", "--connect-timeout=1s", "version"]));
}
