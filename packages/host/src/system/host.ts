import { createForeign } from "../foreign.ts";
import type { Host } from "../host.ts";
import { systemFiles } from "./files.ts";
import { systemKernel } from "./kernel.ts";
import { systemMachine } from "./machine.ts";
import { systemMounts } from "./mounts.ts";
import { systemProcesses } from "./processes.ts";
import { delegateToStandIn } from "./stand-in.ts";

export const systemHost: Host = {
  files: systemFiles,
  mounts: systemMounts,
  processes: systemProcesses,
  machine: systemMachine,
  kernel: systemKernel,
  foreign: (homeDir) => createForeign(systemHost, delegateToStandIn, homeDir),
};
