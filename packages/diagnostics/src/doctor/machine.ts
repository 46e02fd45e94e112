import { codeOf, messageOf } from "@kubelet-ts/base";
import { parseCpuList, wholeUnits } from "@kubelet-ts/kube-model";
import { ensureKernelSettings } from "@kubelet-ts/node-setup";
import { inspectMachine } from "@kubelet-ts/node-status";
import { checkReservedCpus } from "@kubelet-ts/resource-managers";
import { failure, ok, type Note } from "./finding.ts";
import type { Context } from "./options.ts";
import { formatBytes, impossibleFloors } from "./thresholds.ts";

/** Runs one of the agent's own checks, so that the doctor and the agent cannot disagree. */
export function failureOf(check: Promise<unknown>, fix: string): Promise<Note[]> {
  return check.then(
    () => [],
    (error: unknown) => [failure(messageOf(error), fix)],
  );
}

async function checkCapacity({ settings, nodeName, host, network, clock, signal }: Context): Promise<Note[]> {
  const { kubeReserved, systemReserved, nodeIP, cloudProvider } = settings;
  const evictionHard = settings.allocatableIgnoresEviction ? undefined : settings.evictionHard;
  const storageDir = settings.localStorageCapacityIsolation ? settings.rootDir : undefined;
  const externalCloudProvider = cloudProvider === "external";
  const addressing = { nodeName, nodeIps: nodeIP.split(",").filter(Boolean), externalCloudProvider };
  const options = { ...addressing, kubeReserved, systemReserved, evictionHard, storageDir, host, network, clock };
  const { capacity, addresses } = await inspectMachine(options, signal);
  const memoryBytes = Number(wholeUnits(capacity["memory"]));
  const memory = `${formatBytes(memoryBytes)} of memory`;
  const ips = addresses.filter(({ type }) => type === "InternalIP").map(({ address }) => address);
  const troubles = impossibleFloors(settings, "memory.available", memoryBytes, `the machine's ${memory}`);
  if (ips.length === 0 && !externalCloudProvider) {
    const message = nodeIP ? `No interface has --node-ip ${nodeIP}` : "No address for the Node can be found";
    troubles.push(failure(message, "Set --node-ip to an address of this machine, other than a loopback one."));
  }
  return troubles.length > 0 ? troubles : [ok(`${[nodeName, ...ips].join(", ")}: ${capacity["cpu"]} CPUs, ${memory}`)];
}

async function checkPids({ settings, host }: Context): Promise<Note[]> {
  const limits = await host.files.readKernelFiles(["/proc/sys/kernel/pid_max", "/proc/sys/kernel/threads-max"]);
  const capacity = Math.min(...limits.map((text) => Number(text) || Infinity));
  return impossibleFloors(settings, "pid.available", capacity, `the machine's ${capacity} process ids`);
}

export async function checkMachine(context: Context): Promise<readonly Note[]> {
  const { settings, host } = context;
  const reservedCpus = parseCpuList(settings.reservedSystemCPUs) ?? [];
  const notes = await Promise.all([
    checkCapacity(context).catch((error: unknown) => {
      if (codeOf(error) !== "RESERVATION_TOO_LARGE") throw error;
      return [failure(messageOf(error), "Reserve less.")];
    }),
    checkPids(context),
    reservedCpus.length > 0
      ? failureOf(checkReservedCpus(reservedCpus, host.files), "List only CPUs that are online.")
      : [],
    // Without that setting the agent changes the kernel's settings, and with it the call only reads.
    settings.protectKernelDefaults
      ? failureOf(
          ensureKernelSettings({ protect: true, host }),
          "Set them with sysctl, and keep them in /etc/sysctl.d.",
        )
      : [],
  ]);
  return notes.flat();
}

export async function checkSwap({ settings, host }: Context): Promise<readonly Note[]> {
  const [table = ""] = await host.files.readKernelFiles(["/proc/swaps"]);
  const devices = (table.match(/^\S+/gm) ?? []).slice(1).join(", ");
  if (!devices) return [ok("Swap is off")];
  if (!settings.failSwapOn) return [ok(`Swap is on at ${devices}, which failSwapOn allows`)];
  const fix = "Run swapoff -a and take it out of /etc/fstab, or set failSwapOn to false.";
  return [failure(`Swap is on at ${devices}, so the agent would not start`, fix)];
}
