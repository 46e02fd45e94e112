import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Failure } from "../failure.ts";
import { identify, isAlive, type Argv, type ProcessId } from "../processes.ts";
import { until } from "../until.ts";
import { memberFolders, membersOf, topFolders } from "./cgroups.ts";
import { facts } from "./facts.ts";
import { folderOf, insideVariable, type Cluster } from "./record.ts";

const namespaces = ["--mount", "--net", "--pid", "--uts", "--ipc", "--cgroup"];
const proxyVariables = ["http_proxy", "https_proxy", "all_proxy"].flatMap((name) => [name, name.toUpperCase()]);

/** A shell moves itself before it becomes the command, so no process is ever outside the cgroups. */
export function inCgroups(folders: readonly string[], command: Argv): Argv {
  const script = 'while [ "$1" != -- ]; do echo $$ >"$1/cgroup.procs"; shift; done; shift; exec "$@"';
  return ["sh", "-ec", script, "dev", ...folders, "--", ...command];
}

/** Creates the namespaces. Their process 1 is a shell, because Node does not reap orphans. */
export async function startInit({ name, cgroups }: Cluster): Promise<ProcessId> {
  const reaper = ["sh", "-c", "while :; do sleep 2147483647 & wait; done"];
  const unshare: Argv = ["unshare", ...namespaces, "--fork", "--kill-child", "--mount-proc", ...reaper];
  const [program, ...args] = inCgroups(topFolders(cgroups), unshare);
  const logPath = join(folderOf(name), "log/init.log");
  const log = openSync(logPath, "a");
  const child = spawn(program, args, { cwd: "/", detached: true, stdio: ["ignore", log, log] });
  child.unref();
  closeSync(log);

  const isReaper = (pid: number): boolean =>
    readFileSync(`/proc/${pid}/cmdline`, "utf8") === `${reaper.join("\0")}\0` &&
    /^NSpid:.*\s1$/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  const findInit = (): number | undefined => topFolders(cgroups).flatMap(membersOf).find(isReaper);
  const found = await until("the cluster's namespaces", () => child.exitCode !== null || findInit(), {
    intervalMs: 20,
  });
  const init = found === true ? undefined : identify(found);
  if (!init) throw new Failure(`cannot create the cluster's namespaces: ${readFileSync(logPath, "utf8").trim()}`);
  return init;
}

/** The command line that runs `command` inside a cluster, with the cluster's programs on PATH. */
export function inside(cluster: Cluster, command: Argv, cwd: string = process.cwd()): Argv {
  const { name, init, cgroups, programs } = cluster;
  if (!isAlive(init)) throw new Failure(`the cluster "${name}" has stopped; ./dev up starts it afresh`);
  const environment = [
    ...proxyVariables.map((variable) => `--unset=${variable}`),
    `PATH=${[...programs.folders, process.env["PATH"]].join(delimiter)}`,
    `KUBECONFIG=${facts.adminKubeconfig}`,
    "KUBECACHEDIR=/run/kubectl",
    `${insideVariable}=${name}`,
  ];
  const prepared: Argv = ["env", `--chdir=${cwd}`, ...environment, ...command];
  if (cluster.cgroupDriver === "systemd") return prepared;
  return inCgroups(memberFolders(cgroups), ["nsenter", `--target=${init.pid}`, ...namespaces, ...prepared]);
}
