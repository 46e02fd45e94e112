import type { V1EphemeralContainer, V1Probe } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  conditionOf,
  container,
  core,
  eventually,
  facts,
  hasRestarted,
  idle,
  isFinished,
  isReady,
  statusOf,
  strategicMerge,
  test,
} from "../harness/index.ts";
import { awaitNote, containerIdOf, createJournal, killTask, note, shell } from "../harness/inspect.ts";

const sidecar = { restartPolicy: "Always" };
const hasNoted = (line: string): V1Probe => ({
  ...shell(`grep -qx '${line}' /v/journal`),
  periodSeconds: 1,
  timeoutSeconds: 30,
  failureThreshold: 600,
});

test("sidecars start in turn with init containers, and stop last and in reverse", async ({ ns }) => {
  const journal = createJournal();
  const lifecycle = { preStop: shell(note("preStop first")) };
  await ns.start("p", {
    terminationGracePeriodSeconds: 200,
    volumes: journal.volumes,
    initContainers: [
      journal.service("first", { ...sidecar, startupProbe: hasNoted("start first"), lifecycle }),
      journal.container("init", note("init")),
      journal.service("second", { ...sidecar, startupProbe: hasNoted("start second") }, "sleep 1"),
    ],
    // A sidecar's preStop hook runs at once, while its signal waits for its turn.
    containers: [journal.service("main", {}, awaitNote("preStop first"))],
  });
  await journal.has("start main");
  expect(journal.lines()).toEqual(["start first", "init", "start second", "start main"]);
  expect(statusOf(ns.get("p"), "first")).toMatchObject({ started: true, ready: true, state: { running: {} } });

  await ns.delete("p");
  await ns.gone("p");
  const stops = journal.lines().filter((line) => line.startsWith("stop"));
  expect(stops).toEqual(["main", "second", "first"].flatMap((name) => [`stopping ${name}`, `stopped ${name}`]));
});

test("a sidecar restarts under restartPolicy Never, gates readiness, and does not decide the pod's outcome", async ({
  ns,
}) => {
  const journal = createJournal();
  const readinessProbe = hasNoted("ready");
  await ns.create("p", {
    restartPolicy: "Never",
    volumes: journal.volumes,
    initContainers: [
      journal.container("side", "trap 'exit 3' TERM; sleep 2147483647 & wait", { ...sidecar, readinessProbe }),
    ],
    containers: [journal.container("main", awaitNote("finish"))],
  });
  const unready = await ns.wait("p", (pod) => statusOf(pod)?.ready);
  expect(conditionOf(unready, "Initialized")?.status).toBe("True");
  expect(conditionOf(unready, "Ready")).toMatchObject({
    status: "False",
    message: "containers with unready status: [side]",
  });

  await killTask(containerIdOf(unready, "side"));
  await ns.sh("p", note("ready"));
  const restarted = await ns.wait("p", (pod) => hasRestarted(1, "side")(pod) && isReady(pod));
  expect(containerIdOf(restarted)).toBe(containerIdOf(unready));

  await ns.kubectl("exec", "p", "--container=side", "--", "sh", "-c", note("finish"));
  const ended = await ns.wait("p", isFinished);
  expect(ended.status?.phase).toBe("Succeeded");
  expect(statusOf(ended, "side")?.state?.terminated?.exitCode).toBe(3);
});

test("a sidecar is stopped when the grace period ends, though its turn has not come", async ({ ns }) => {
  const journal = createJournal();
  await ns.start("p", {
    terminationGracePeriodSeconds: 3,
    volumes: journal.volumes,
    initContainers: [journal.service("side", sidecar)],
    containers: [container("", { command: ["sleep", "9999"] })],
  });
  await journal.has("start side");
  await ns.delete("p");
  await ns.gone("p");
  expect(journal.lines()).toContain("stopping side");
  expect(statusOf(ns.history("p").at(-1))?.state?.terminated?.exitCode).toBe(137);
});

test("an ephemeral container sees its target's processes, never restarts, and does not count for readiness", async ({
  ns,
}) => {
  const before = await ns.start("p", { containers: [container(`: the-target; ${idle}`)] });
  const debugging = (name: string, script: string): V1EphemeralContainer => ({
    name,
    image: facts.image,
    command: ["sh", "-c", script],
  });
  const ephemeralContainers = [
    { ...debugging("aimed", "cat /proc/1/cmdline; exit 7"), targetContainerName: "main" },
    debugging("apart", `echo $$$$; ${idle}`),
  ];
  const body = { spec: { ephemeralContainers } };
  await core.patchNamespacedPodEphemeralcontainers({ namespace: ns.name, name: "p", body }, strategicMerge);
  const pod = await ns.wait(
    "p",
    (version) => statusOf(version, "aimed")?.state?.terminated && statusOf(version, "apart")?.state?.running,
  );
  expect(statusOf(pod, "aimed")).toMatchObject({
    ready: false,
    restartCount: 0,
    state: { terminated: { exitCode: 7, reason: "Error" } },
  });
  expect(await ns.logs("p", { container: "aimed" })).toContain("the-target");
  await eventually(async () => expect(await ns.logs("p", { container: "apart" })).toBe("1\n"));
  expect([isReady(pod), containerIdOf(pod)]).toEqual([true, containerIdOf(before)]);

  await ns.delete("p");
  await ns.gone("p");
  const last = ns.history("p").at(-1);
  expect([last?.status?.phase, statusOf(last, "aimed")?.restartCount]).toEqual(["Succeeded", 0]);
});
