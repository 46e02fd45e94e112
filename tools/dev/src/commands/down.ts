import { parseArgs } from "node:util";
import { isAbandoned, removeCluster, requireHostRoot } from "../cluster/lifecycle.ts";
import { clusterNames, folderOf, loadCluster } from "../cluster/record.ts";
import { guestNames, removeGuest } from "../guest/lifecycle.ts";
import { note, step } from "../progress.ts";
import { clusterName, type Command } from "./command.ts";

export const downCommand: Command = {
  usage: "[--name NAME | --all]",
  summary:
    "Remove the cluster or guest, and any cluster that a crashed command left, with every process, mount and cgroup.",
  async run(args) {
    const { values } = parseArgs({ args, options: { name: { type: "string" }, all: { type: "boolean" } } });
    const wanted = folderOf(clusterName(values.name));
    requireHostRoot();
    const names = clusterNames();
    const guests = guestNames();
    if (names.length + guests.length === 0) note("No cluster is up.");
    for (const name of guests) {
      if (values.all || folderOf(name) === wanted)
        await step(`Removing the guest "${name}"`, async () => removeGuest(name));
      else note(`The guest "${name}" stays; ./dev down --name ${name} removes it.`);
    }
    for (const name of names) {
      const cluster = loadCluster(name);
      if (values.all || folderOf(name) === wanted || !cluster || isAbandoned(cluster)) {
        await step(`Removing the cluster "${name}"`, async () => removeCluster(name));
      } else {
        note(`The cluster "${name}" stays up; ./dev down --name ${name} removes it.`);
      }
    }
    return 0;
  },
};
