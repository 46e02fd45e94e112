import { parseArgs } from "node:util";
import { build } from "../workspace.ts";
import type { Command } from "./command.ts";

export const buildCommand: Command = {
  usage: "",
  summary: "Install the dependencies and build every package.",
  async run(args) {
    parseArgs({ args });
    await build("all");
    return 0;
  },
};
