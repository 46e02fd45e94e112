import { requireHostRoot } from "../cluster/lifecycle.ts";
import { powerOffGuest, runInGuest } from "../guest/lifecycle.ts";
import { clusterName, type Command } from "./command.ts";
import { splitName } from "./run.ts";

export const vmCommand: Command = {
  usage: "[--name NAME] [--poweroff | COMMAND...]",
  summary: "Run a command, or a shell, in the guest, which starts if it is off. Its disk lasts until ./dev down.",
  async run(args) {
    const { name, rest } = splitName(args);
    requireHostRoot();
    if (rest[0] !== "--poweroff") return runInGuest(clusterName(name), rest.length > 0 ? rest : ["bash"]);
    await powerOffGuest(clusterName(name));
    return 0;
  },
};
