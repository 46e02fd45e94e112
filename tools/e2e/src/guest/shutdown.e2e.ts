import { appendFileSync, rmSync } from "node:fs";
import { slowness } from "@kubelet-ts/dev/cluster";
import type { V1PodSpec } from "@kubernetes/client-node";
import { expect, onTestFinished } from "vitest";
import { addUnitFiles, needsSystemd } from "../harness/guest.ts";
import {
  conditionOf,
  facts,
  fetchFamilies,
  isFinished,
  nodeCondition,
  nodeEvents,
  run,
  statusOf,
  test,
  until,
} from "../harness/index.ts";
import { awaitNote, createJournal, note, type Journal } from "../harness/inspect.ts";

const AMPLE_SECONDS = 60 * slowness;
const TERMINATED = "Pod was terminated in response to imminent node shutdown.";

/**
 * `systemctl poweroff` goes through logind as always, but the unit that it starts in the end only writes a line. Finding
 * the machine still up, logind then calls the shutdown off.
 */
async function disarmPowerOff({ folder }: Journal): Promise<void> {
  await addUnitFiles({
    "poweroff.target": "[Unit]\nRequires=note-off.service\nAfter=note-off.service\nStopWhenUnneeded=yes\n",
    "note-off.service": `[Service]\nType=oneshot\nExecStart=sh -c 'echo off >>${folder}/journal'\n`,
  });
  onTestFinished(async () => {
    rmSync("/etc/systemd/logind.conf.d", { recursive: true, force: true });
    await run(["systemctl", "kill", "--signal=HUP", "systemd-logind.service"]);
  });
}

const isLocked = async (): Promise<boolean> =>
  /^kubelet .* shutdown .* delay$/m.test(await run(["systemd-inhibit", "--list"]));

async function untilGuarded(seconds: number): Promise<void> {
  const manager = ["org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager"];
  const delay = (): Promise<string> => run(["busctl", "get-property", ...manager, "InhibitDelayMaxUSec"]);
  await until(`logind to allow ${seconds} s`, async () => (await delay()).trim() === `t ${seconds * 1e6}`);
  await until("the kubelet's lock", isLocked);
}

function podOf(journal: Journal, name: string, onStop?: string): V1PodSpec {
  const containers = [journal.service(name, { name: "main" }, onStop)];
  return { containers, volumes: journal.volumes, terminationGracePeriodSeconds: 3600 };
}

const stops = (journal: Journal): string[] => journal.lines().filter((line) => !line.startsWith("start "));

test(
  "a power-off ends ordinary pods, then critical ones, and then the machine",
  needsSystemd(),
  async ({ ns, node }) => {
    const journal = createJournal();
    const config = {
      shutdownGracePeriod: `${2 * AMPLE_SECONDS}s`,
      shutdownGracePeriodCriticalPods: `${AMPLE_SECONDS}s`,
    };
    await disarmPowerOff(journal);
    await node.restartKubelet({ config });
    ns.writeManifest(
      "dns.json",
      ns.manifest("dns", {
        ...podOf(journal, "dns"),
        priority: 2_000_001_000,
        priorityClassName: "system-node-critical",
      }),
    );
    // With the exit code 0, the Go kubelet would call it Succeeded.
    await ns.start("web", podOf(journal, "web", `${awaitNote("proceed")}; ${note("stopped web")}; exit 1`));
    await ns.wait(`dns-${facts.nodeName}`);
    await untilGuarded(2 * AMPLE_SECONDS);

    const startSeconds = Math.floor(Date.now() / 1000);
    await run(["systemctl", "poweroff"]);
    await journal.has("stopping web");
    await until("the Node not to be Ready", async () => (await nodeCondition("Ready"))?.status === "False");
    expect(await nodeCondition("Ready")).toMatchObject({ reason: "KubeletNotReady", message: "node is shutting down" });
    await ns.create("late");
    expect((await ns.wait("late", isFinished)).status).toMatchObject({
      phase: "Failed",
      reason: "NodeShutdown",
      message: "Pod was rejected: Pod was rejected as the node is shutting down.",
    });
    appendFileSync(`${journal.folder}/journal`, "proceed\n");
    await journal.has("off");
    expect(stops(journal)).toEqual(["stopping web", "proceed", "stopped web", "stopping dns", "stopped dns", "off"]);

    const web = await ns.wait("web", isFinished);
    expect(web.status).toMatchObject({ phase: "Failed", reason: "Terminated", message: TERMINATED });
    expect(conditionOf(web, "DisruptionTarget")).toMatchObject({
      status: "True",
      reason: "TerminationByKubelet",
      message: TERMINATED,
    });

    await until("the Node to be Ready again", async () => (await nodeCondition("Ready"))?.status === "True");
    await until("the lock to be taken again", isLocked);
    for (const news of ["event", "cancellation"]) {
      const expected = `Shutdown manager detected shutdown ${news}`;
      await until(expected, async () =>
        (await nodeEvents()).some(({ reason, message }) => reason === "NodeShutdown" && message === expected),
      );
    }

    await node.restartKubelet({ config });
    await until(
      "the static pod to run again",
      () => journal.lines().filter((line) => line === "start dns").length === 2,
    );
    const families = await fetchFamilies("/metrics");
    const [start, end] = ["start", "end"].map(
      (edge) => families.get(`kubelet_graceful_shutdown_${edge}_time_seconds`)?.samples[0]?.value ?? 0,
    );
    expect(start).toBeGreaterThanOrEqual(startSeconds);
    expect(end).toBeGreaterThan(start ?? Infinity);
  },
);

test(
  "by priority, a pod that will not stop is killed when its period is over",
  needsSystemd(),
  async ({ ns, node }) => {
    const journal = createJournal();
    const briefSeconds = 5 * slowness;
    const shutdownGracePeriodByPodPriority = [
      { priority: 2_000_001_000, shutdownGracePeriodSeconds: AMPLE_SECONDS },
      { priority: 0, shutdownGracePeriodSeconds: briefSeconds },
      { priority: 100_000, shutdownGracePeriodSeconds: AMPLE_SECONDS },
    ];
    await disarmPowerOff(journal);
    await node.restartKubelet({ config: { shutdownGracePeriodByPodPriority } });
    await Promise.all([
      ns.start("low", podOf(journal, "low", "sleep 3600")),
      ns.start("middle", { ...podOf(journal, "middle"), priorityClassName: "system-cluster-critical" }),
      ns.start("high", { ...podOf(journal, "high"), priorityClassName: "system-node-critical" }),
    ]);
    await untilGuarded(2 * AMPLE_SECONDS + briefSeconds);

    await run(["systemctl", "poweroff"]);
    await journal.has("off");
    expect(stops(journal)).toEqual([
      "stopping low",
      "stopping middle",
      "stopped middle",
      "stopping high",
      "stopped high",
      "off",
    ]);
    const low = await ns.wait("low", isFinished);
    expect([low.status?.phase, statusOf(low)?.state?.terminated?.exitCode]).toEqual(["Failed", 137]);
  },
);
