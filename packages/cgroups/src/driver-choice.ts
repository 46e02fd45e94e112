import { codeOf, createBackOff, messageOf, sleep } from "@kubelet-ts/base";
import { CgroupDriver as Reported } from "@kubelet-ts/cri-client/api";
import type { Context } from "./context.ts";
import type { DriverName } from "./options.ts";

/** Undefined if the runtime does not say, as containerd did not before 2.0. */
async function askRuntime({ runtime, clock, logger }: Context, signal: AbortSignal): Promise<DriverName | undefined> {
  const backOff = createBackOff({ initialMs: 50, maxMs: 500 });
  for (let lastProblem = ""; ; await sleep(clock, backOff.nextMs(), signal)) {
    try {
      const linux = (await runtime?.runtimeConfig({}, { signal }))?.linux;
      return linux && (linux.cgroupDriver === Reported.SYSTEMD ? "systemd" : "cgroupfs");
    } catch (error) {
      signal.throwIfAborted();
      if (codeOf(error) === "UNIMPLEMENTED") return undefined;
      const err = messageOf(error);
      if (err !== lastProblem) logger.info("Waiting for the container runtime to name its cgroup driver", { err });
      lastProblem = err;
    }
  }
}

/** The runtime's driver wins, since containers would fail to start under any other. */
export async function chooseDriver(context: Context, signal: AbortSignal): Promise<DriverName> {
  const { cgroupDriver: configured = "cgroupfs", logger } = context;
  const reported = await askRuntime(context, signal);
  const cgroupDriver = reported ?? configured;
  logger.info(`Using the cgroup driver of the ${reported ? "container runtime" : "configuration"}`, { cgroupDriver });
  return cgroupDriver;
}
