import { systemHost, type Host } from "@kubelet-ts/host";

export interface Process {
  readonly pid: number;
  readonly name: string;
}

/** All but this one, kubelets first. */
export async function listProcesses({ files, machine }: Host): Promise<Process[]> {
  const pids = (await files.list("/proc"))
    .map(({ name }) => Number(name))
    .filter((pid) => Number.isInteger(pid) && pid !== machine.pid);
  const names = await files.readKernelFiles(pids.map((pid) => `/proc/${pid}/comm`));
  return pids
    .map((pid, index) => ({ pid, name: names[index]?.trim() ?? "" }))
    .toSorted((a, b) => Number(isKubelet(b)) - Number(isKubelet(a)));
}

export function isKubelet({ name }: Process): boolean {
  return name === "kubelet";
}

/** The kubelet of either kind that runs on this machine, and not in one of its pods, with the flags that it was given. */
export async function findRunningKubelet(
  host: Host = systemHost,
): Promise<{ pid: number; flags: string[] } | undefined> {
  const namespaceOf = (pid: number): Promise<string> => host.files.readLink(`/proc/${pid}/ns/pid`).catch(() => "");
  const own = await namespaceOf(host.machine.pid);
  for (const { pid } of (await listProcesses(host)).filter(isKubelet)) {
    const commandLine = await host.files.readText(`/proc/${pid}/cmdline`).catch(() => "");
    if (commandLine === "" || (await namespaceOf(pid)) !== own) continue;
    const words = commandLine.split("\0").slice(1, -1);
    // For kubelet-ts, Node's own options and the script come first.
    return { pid, flags: words.slice(words.findIndex((word) => word.endsWith("/dist/main.js")) + 1) };
  }
  return undefined;
}
