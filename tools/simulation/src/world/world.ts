import { createNotifier, type Notifier } from "@kubelet-ts/base";
import { createVirtualClock, type VirtualClock } from "@kubelet-ts/base/testing";
import { createFakeRuntime, type FakeRuntime } from "@kubelet-ts/cri-client/testing";
import type { Files, Mounts } from "@kubelet-ts/host";
import { createFakeHost, createFakeNetwork, type FakeHost, type FakeNetwork } from "@kubelet-ts/host/testing";
import { createFakeApiServer, type FakeApiServer } from "@kubelet-ts/kube-client/testing";
import { createLayout, type Layout, type Pod } from "@kubelet-ts/kube-model";
import { createFakeGrpc, type FakeGrpc } from "@kubelet-ts/plugins/testing";
import { createDice } from "../dice.ts";
import { createJournal, type Journal } from "../journal.ts";
import { createProcesses, type Processes } from "./processes.ts";
import { MANIFESTS, type Profile } from "./profile.ts";
import { createSubjects, type Subjects } from "./subjects.ts";

export interface HostCall {
  readonly operation: keyof Files | keyof Mounts;
  readonly path: string;
}

/** Everything outside the agent. It outlives each agent, and it is all that the checks can see. */
export interface World {
  readonly profile: Profile;
  readonly layout: Layout;
  readonly clock: VirtualClock;
  readonly host: FakeHost;
  readonly network: FakeNetwork;
  readonly grpc: FakeGrpc;
  readonly cri: FakeRuntime;
  readonly api: FakeApiServer;
  readonly subjects: Subjects;
  readonly processes: Processes;
  readonly journal: Journal;
  /** For detail that is worth making only if someone is reading along. */
  readonly trace: ((line: string) => void) | undefined;
  /** A file or mount call is about to act, be it the agent's or a driver's. */
  readonly hostCalls: Notifier<HostCall>;
  /** An agent's process has begun. */
  readonly boots: Notifier<void>;
}

function describePod({ metadata, status = {} }: Pod): string {
  const containers = [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])].map(
    ({ name, restartCount, state }) => `${name} restarts=${restartCount} ${JSON.stringify(state)}`,
  );
  return `the API has ${metadata.name} (${metadata.uid}): ${[status.phase, status.message, ...containers].filter(Boolean).join(", ")}`;
}

export function createWorld(seed: number, profile: Profile, trace?: (line: string) => void): World {
  const clock = createVirtualClock();
  const stamped = trace && ((line: string) => trace(`${(clock.monotonicMs() / 1000).toFixed(3).padStart(8)} ${line}`));
  const journal = createJournal(clock, stamped);
  const host = createFakeHost({ clock, cgroupVersion: profile.cgroupVersion });
  const network = createFakeNetwork({ clock });
  const cri = createFakeRuntime({ clock, events: profile.events });
  const api = createFakeApiServer({ clock, random: createDice(seed, "api") });
  const subjects = createSubjects(cri);
  const hostCalls = createNotifier<HostCall>();

  host.intercept = (operation, path) => hostCalls.notify({ operation, path });
  for (const folder of [MANIFESTS, "/var/lib/containerd"]) host.now.makeDir(folder);
  host.put("/sys/devices/system/cpu/online", "0-3\n");
  for (const program of ["iptables", "ip6tables"]) host.commands.set(program, () => ({}));
  cri.loadImage("busybox:1");
  cri.publishImage("busybox:2", { pullMs: 1500 });
  if (stamped) api.onRevision(({ plural, object }) => plural === "pods" && stamped(describePod(object as Pod)));

  return {
    ...{ profile, clock, host, network, cri, api, subjects, journal, hostCalls },
    trace: stamped,
    layout: createLayout(),
    grpc: createFakeGrpc({ host, clock }),
    processes: createProcesses({ clock, host, network, cri, subjects, journal }),
    boots: createNotifier(),
  };
}
