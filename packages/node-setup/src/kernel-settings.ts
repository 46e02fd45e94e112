import { KubeletError, messageOf, silentLogger, type Logger } from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";

export interface KernelSettingsOptions {
  /** The kubelet's `protectKernelDefaults`: a setting that differs is an error, and is left as it is. */
  protect: boolean;
  host?: Pick<Host, "files">;
  logger?: Logger;
}

/** Running out of memory costs a process, an oops reboots the machine, and there is a keyring for every container. */
const WANTED = {
  "vm.overcommit_memory": 1,
  "vm.panic_on_oom": 0,
  "kernel.panic": 10,
  "kernel.panic_on_oops": 1,
  "kernel.keys.root_maxkeys": 1_000_000,
  "kernel.keys.root_maxbytes": 25_000_000,
};

/** Throws, naming each setting that is left with another value. One that the kernel lacks is skipped. */
export async function ensureKernelSettings(options: KernelSettingsOptions): Promise<void> {
  const { protect, host: { files } = systemHost, logger = silentLogger } = options;
  const problems: string[] = [];
  for (const [name, wanted] of Object.entries(WANTED)) {
    const path = `/proc/sys/${name.replaceAll(".", "/")}`;
    const found = (await files.readKernelFiles([path]))[0]?.trim();
    if (found === undefined || found === String(wanted)) continue;
    const problem = `${name} is ${found} and must be ${wanted}`;
    if (protect) {
      problems.push(problem);
      continue;
    }
    await files.write(path, String(wanted)).then(
      () => logger.info("Changed a kernel setting", { name, from: found, to: wanted }),
      (error: unknown) => problems.push(`${problem} (${messageOf(error)})`),
    );
  }
  if (problems.length === 0) return;
  const cause = protect ? "protectKernelDefaults forbids changing the kernel's settings" : "cannot set up the kernel";
  throw new KubeletError("KERNEL_SETTINGS", `${cause}: ${problems.join("; ")}`);
}
