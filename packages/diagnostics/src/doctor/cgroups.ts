import { createCgroups } from "@kubelet-ts/cgroups";
import { failure, orElseOk, warning, type Note } from "./finding.ts";
import { failureOf } from "./machine.ts";
import type { Context, DoctorSettings } from "./options.ts";
import { fieldOf, infoOf, type AnsweringRuntime, type RuntimeSurvey } from "./runtime.ts";

type Driver = DoctorSettings["cgroupDriver"];

/** A containerd that is too old to name its driver still shows its configuration. */
function driverInContainerdConfig(runtime: AnsweringRuntime): Driver | undefined {
  const containerd = fieldOf(infoOf(runtime, "config"), "containerd");
  const handler = fieldOf(containerd, "runtimes", String(fieldOf(containerd, "defaultRuntimeName")));
  if (fieldOf(handler, "runtimeType") !== "io.containerd.runc.v2") return undefined;
  return fieldOf(handler, "options", "SystemdCgroup") === true ? "systemd" : "cgroupfs";
}

function compareDrivers(configured: Driver, runtime: AnsweringRuntime): Note[] {
  const theirs = runtime.cgroupDriver ?? driverInContainerdConfig(runtime) ?? configured;
  if (theirs === configured) return [];
  const mismatch = `cgroupDriver is ${configured}, but ${runtime.name} uses ${theirs}`;
  const fix = `Set cgroupDriver to ${theirs}, or change the runtime's driver (SystemdCgroup, for containerd).`;
  return [
    runtime.cgroupDriver
      ? warning(`${mismatch}, which the agent will follow`, fix)
      : failure(`${mismatch}, and is too old to tell the agent so`, fix),
  ];
}

export async function checkCgroups(
  { settings, host, clock }: Context,
  runtime: RuntimeSurvey,
): Promise<readonly Note[]> {
  const { cgroupDriver, failCgroupV1, podPidsLimit, kubeReserved, systemReserved } = settings;
  const wanted = { failCgroupV1, podPidsLimit, kubeReserved, systemReserved, failSwapOn: false };
  const troubles = await failureOf(
    createCgroups({ ...wanted, capacity: () => ({}), host, clock }).check(),
    "Change the setting, or boot with cgroup v2 and its cpu, memory and pids controllers.",
  );
  if (runtime.kind === "answers") troubles.push(...compareDrivers(cgroupDriver, runtime));
  const driver = (runtime.kind === "answers" && runtime.cgroupDriver) || cgroupDriver;
  if (driver === "systemd" && !(await host.files.stat("/run/systemd/system"))) {
    const fix = "Use the cgroupfs driver, both in cgroupDriver and in the runtime.";
    troubles.push(failure("The cgroup driver is systemd, but systemd does not run this machine", fix));
  }
  const version = (await host.files.stat("/sys/fs/cgroup/cgroup.controllers")) ? 2 : 1;
  return orElseOk(troubles, `cgroup v${version}, with the ${driver} driver`);
}
