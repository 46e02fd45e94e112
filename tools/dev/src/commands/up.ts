import { parseArgs } from "node:util";
import { exposeDashboard } from "../cluster/dashboard.ts";
import { facts } from "../cluster/facts.ts";
import { requireHostRoot, runTask, withCluster } from "../cluster/lifecycle.ts";
import { inside } from "../cluster/namespaces.ts";
import { folderOf, type Cluster } from "../cluster/record.ts";
import { forwardToGuest, programsFor } from "../guest/forward.ts";
import { isGuest } from "../guest/image.ts";
import { run } from "../processes.ts";
import { step } from "../progress.ts";
import { slowness, until } from "../until.ts";
import { build } from "../workspace.ts";
import { clusterOptions, readClusterChoices, type Command } from "./command.ts";

const demoScript = 'echo "Hello from the pod $(hostname) at $(hostname -i)."; trap exit TERM; sleep 2147483647 & wait';

async function runDemoPod(cluster: Cluster): Promise<string> {
  const kubectl = (...args: string[]): Promise<string> => run(inside(cluster, ["kubectl", ...args]));
  const timeout = `--timeout=${2 * slowness}m`;
  await kubectl("delete", "pod", "demo", "--ignore-not-found", timeout);
  await kubectl("run", "demo", `--image=${facts.image}`, "--", "sh", "-c", demoScript);
  await kubectl("wait", "pod/demo", "--for=condition=Ready", timeout);
  return until("the demo pod's log", () => kubectl("logs", "demo"));
}

function nextSteps(name: string): string {
  const option = name === "dev" ? "" : ` --name ${name}`;
  const inGuest = isGuest() ? `./dev vm${option} ` : "";
  return `The node "${facts.nodeName}" is Ready. Things to try:

  ${inGuest}./dev kubectl${option} get nodes,pods -o wide
  ${inGuest}./dev kubectl${option} exec -it demo -- sh
  ${inGuest}./dev kubectl${option} run web --image=${facts.image} -- httpd -f -h /www
  ${inGuest}tail -f ${folderOf(name)}/log/kubelet.log
  ./dev down${option}

The cluster cannot reach the internet; its own registry holds busybox:1, :2 and :latest.`;
}

export const upCommand: Command = {
  usage: "[options]",
  summary: "Build, start a one-node cluster and run a demo pod. Run it again to restart just the kubelet.",
  async run(args) {
    const choices = readClusterChoices(parseArgs({ args, options: clusterOptions }).values);
    const { name, kubelet, cgroupDriver } = choices;
    requireHostRoot();
    const programs = await programsFor(choices);
    if (kubelet === "ts") await build(choices.build);
    if (choices.vm) return forwardToGuest(["up"], choices, programs, true);
    const { log, dashboard } = await withCluster(
      { name, kubelet, cgroupDriver, programs, keep: true },
      async (cluster) => {
        await runTask(cluster, "restart-kubelet");
        return {
          log: await step("Running a demo pod", () => runDemoPod(cluster)),
          // A guest's loopback cannot be reached from the host.
          dashboard: kubelet === "ts" && !isGuest() ? await exposeDashboard(cluster) : undefined,
        };
      },
    );
    console.log(`\n$ ./dev kubectl logs demo\n${log}\n${nextSteps(name)}`);
    if (dashboard) console.log(`\nThe dashboard is at ${dashboard}`);
    return 0;
  },
};
