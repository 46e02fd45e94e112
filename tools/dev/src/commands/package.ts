import { parseArgs } from "node:util";
import { writeArchives } from "../packaging/archives.ts";
import { findProgram } from "../processes.ts";
import { note } from "../progress.ts";
import { build, installDependencies } from "../workspace.ts";
import type { Command } from "./command.ts";

export const packageCommand: Command = {
  usage: "",
  summary: "Make a tarball and a .deb that carry their own Node, for this machine's architecture, in dist/.",
  async run(args) {
    parseArgs({ args });
    const canMakeDeb = findProgram("dpkg-deb") !== undefined;
    await installDependencies();
    await build("kubelet");
    await writeArchives(canMakeDeb ? ["tarball", "deb"] : ["tarball"]);
    if (!canMakeDeb) note("Left out: the .deb, which needs dpkg-deb.");
    return 0;
  },
};
