import { createNotifier, type Subscribe } from "@kubelet-ts/base";
import { ContainerState, PodSandboxState } from "@kubelet-ts/cri-client/api";
import type { ContainerBehaviour, FakeContainer, FakeSandbox } from "@kubelet-ts/cri-client/testing";
import { nameOf, type Subject } from "./subjects.ts";
import type { World } from "./world.ts";

/** What a container's command does. */
export interface Program {
  /** It exits with 0 after this long. Without it, it serves until it is stopped. */
  readonly workMs?: number;
  /** Its first starts end with 1. */
  readonly failures: number;
  /** How long after SIGTERM it exits, with 0. */
  readonly stopMs: number;
}

/** One start of a container. The record stays when the runtime has removed the container. */
export interface Run {
  readonly subject: Subject;
  readonly name: string;
  readonly container: FakeContainer;
  readonly sandbox: FakeSandbox;
  /** It did all of its work, which an exit code of 0 does not prove. */
  completed: boolean;
  /** Its sandbox had died when it ended, so the agent may have been stopping it and cannot tell why it exited. */
  mayHaveBeenStopped?: boolean;
  /** It fails every probe from now on. */
  isSick: boolean;
}

/** The processes in the runtime's containers. */
export interface Processes {
  running(): Run[];
  runsOf(subject: Subject, containerName?: string): Run[];
  /** Told just before the process starts, so that `running` and `runsOf` do not have it yet. */
  readonly onStart: Subscribe<Run>;
}

export const PROBE_PORT = 8080;
const FAILURE_MS = 700;

export const commandOf = (program: Program): string[] => ["program", JSON.stringify(program)];
export const programOf = (command: readonly string[] = []): Program => JSON.parse(command[1] ?? "") as Program;
export const isRunning = ({ container }: Run): boolean => container.status.state === ContainerState.CONTAINER_RUNNING;
export const describeRun = ({ subject, name, container }: Run): string =>
  `${nameOf(subject)}/${name} (${container.status.id.slice(0, 8)})`;

type Surroundings = Pick<World, "clock" | "host" | "network" | "cri" | "subjects" | "journal">;

export function createProcesses({ clock, host, network, cri, subjects, journal }: Surroundings): Processes {
  const runs: Run[] = [];
  const starts = createNotifier<Run>();
  const runsOf: Processes["runsOf"] = (subject, name) =>
    runs.filter((run) => run.subject === subject && run.name === (name ?? run.name));

  function exitIn(delayMs: number, run: Run, exitCode: number): void {
    clock.after(delayMs, () => {
      if (!isRunning(run)) return;
      journal.note(`${describeRun(run)} exits with ${exitCode}`);
      run.completed = exitCode === 0;
      run.mayHaveBeenStopped = !isReady(run.sandbox);
      cri.exit(run.container.status.id, exitCode);
    });
  }

  function start(container: FakeContainer): ContainerBehaviour {
    const sandbox = cri.sandboxes().find(({ status }) => status.id === container.sandboxId);
    // The runtime is about to refuse this start.
    if (!sandbox || !isReady(sandbox)) return {};
    const name = container.config.metadata?.name ?? "";
    const run = { subject: subjects.ofSandbox(sandbox), name, container, sandbox, completed: false, isSick: false };
    const { workMs, failures, stopMs } = programOf(container.config.command);
    journal.note(`${describeRun(run)} starts`);
    starts.notify(run);
    if (runsOf(run.subject, name).length < failures) exitIn(FAILURE_MS, run, 1);
    else if (workMs !== undefined) exitIn(workMs, run, 0);
    runs.push(run);
    host.put(container.status.logPath, "");
    return { stopAfterMs: stopMs };
  }

  cri.set({
    behaviour: start,
    exec: (container) => ({ exitCode: runs.find((run) => run.container === container)?.isSick ? 1 : 0 }),
  });
  network.listen({ host: "0.0.0.0", port: PROBE_PORT }, async (connection) => {
    await connection.write(Buffer.from("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n"));
    connection.end();
  });
  return { running: () => runs.filter(isRunning), runsOf, onStart: starts.subscribe };
}

export const isReady = ({ status }: FakeSandbox): boolean => status.state === PodSandboxState.SANDBOX_READY;
