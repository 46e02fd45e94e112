import { parseArgs } from "node:util";
import { writeApiReports } from "../checks/api-reports.ts";
import { step } from "../progress.ts";
import { build } from "../workspace.ts";
import type { Command } from "./command.ts";

export const apiReportsCommand: Command = {
  usage: "",
  summary: "Build, and write the report of each package's public API to api-reports/.",
  async run(args) {
    parseArgs({ args });
    await build("all");
    await step("Writing the API reports", writeApiReports);
    return 0;
  },
};
