// With the systemd driver a cluster has no namespaces: its node is the guest itself, and its daemons are units.
// Its control plane is on the host.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { Failure } from "../failure.ts";
import { isGuest } from "../guest/image.ts";
import { identify, run, shellWords, type Argv, type ProcessId } from "../processes.ts";
import { facts } from "./facts.ts";
import { writeConfig } from "./files.ts";
import { nodeFolders } from "./isolate.ts";

const unitFolder = "/run/systemd/system";

/** Runs for as long as the cluster does, and takes the other units with it. */
const clusterUnit = "dev-cluster.service";

export function requireGuest(): void {
  if (!isGuest()) throw new Failure("the systemd driver takes over the whole machine: add --vm");
}

async function mainProcess(unit: string): Promise<ProcessId | undefined> {
  return identify(Number(await run(["systemctl", "show", "--value", "--property=MainPID", unit])));
}

export async function startClusterUnit(): Promise<ProcessId | undefined> {
  await run(["systemd-run", `--unit=${clusterUnit}`, "--service-type=exec", "--collect", "sleep", "infinity"]);
  return mainProcess(clusterUnit);
}

/** Starts a program as the unit `NAME.service`. The command is in a script, so that changing it needs no reload. */
export async function startUnit(name: string, argv: Argv, logPath: string): Promise<ProcessId | undefined> {
  const [unit, script] = [`${name}.service`, `/run/daemons/${name}.sh`];
  writeConfig(script, `exec ${shellWords(argv)}\n`);
  // As in containerd's own unit, its shims outlive it.
  const text = `[Unit]
PartOf=${clusterUnit}
StartLimitIntervalSec=0

[Service]
Type=exec
Environment=HOME=/run "PATH=${process.env["PATH"]}"
ExecStart=/bin/sh ${script}
StandardOutput=append:${logPath}
${name === "containerd" ? "Delegate=yes\nKillMode=process\n" : ""}`;
  if (!existsSync(`${unitFolder}/${unit}`)) writeConfig(`${unitFolder}/${unit}`, text);
  await run(["systemctl", "restart", unit]);
  return mainProcess(unit);
}

/** Clears the guest of all that a cluster made. After a reboot it leaves the folders, as a real node would find them. */
export function clearGuest(): void {
  requireGuest();
  if (!existsSync("/run/daemons")) return;
  const folders = nodeFolders.filter((folder) => folder !== "/etc/kubernetes");
  const script = `
    systemctl kill --signal=KILL kubelet.service containerd.service kubepods.slice
    systemctl stop ${clusterUnit} kubepods.slice
    findmnt --list --noheadings --output TARGET | grep -E '^(/var/lib/kubelet|/run/containerd|/run/netns)' | sort -r |
      xargs --no-run-if-empty --delimiter='\\n' umount --lazy
    for script in /run/daemons/*.sh; do rm -rf "${unitFolder}/$(basename "$script" .sh)".service*; done
    rm -rf --one-file-system /run/daemons /run/containerd /run/netns ${facts.manifests} ${folders.join(" ")}
    ip link delete eth0; ip link delete cni0
    systemctl daemon-reload`;
  execFileSync("sh", ["-c", script], { stdio: "ignore" });
}
