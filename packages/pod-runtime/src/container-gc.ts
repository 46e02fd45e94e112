import { runTogether, silentLogger, sleep, systemClock, type Clock, type Logger, type Service } from "@kubelet-ts/base";
import type { CriClient } from "@kubelet-ts/cri-client";
import { systemHost, type Host } from "@kubelet-ts/host";
import { createLayout, podKey, type Layout } from "@kubelet-ts/kube-model";
import { unlessAbsent } from "./absent.ts";
import { removeContainer, removeSandbox } from "./actions/remove.ts";
import { planNodeGarbage, type ContainerGcPolicy, type Tenant } from "./plan/node-garbage.ts";

export interface ContainerGcOptions {
  runtime: CriClient["runtime"];
  /** Read at each collection. */
  policy: () => ContainerGcPolicy;
  /** The pods that are running or have finished. They learn of a removal as of any other, from the runtime. */
  pods: () => readonly Tenant[];
  layout?: Layout;
  host?: Pick<Host, "files">;
  clock?: Clock;
  logger?: Logger;
}

/** Removes the dead containers and sandboxes that no pod's own plan does, with their logs, and broken links to logs. */
export interface ContainerGc extends Service {
  /** For a node that is short of disk: also takes what finished pods have left. It logs what it could not remove. */
  reclaim(signal: AbortSignal): Promise<void>;
}

/** A round that finds nothing looks only at memory. */
const PERIOD_MS = 60_000;
/** Links break only when another tool removes a log or a container, and the search for them reads the disk. */
const ROUNDS_PER_LINK_SWEEP = 10;

export function createContainerGc(options: ContainerGcOptions): ContainerGc {
  const { runtime, policy, pods, layout = createLayout(), host = systemHost } = options;
  const { clock = systemClock, logger = silentLogger } = options;

  async function collect(shortOfDisk: boolean, signal: AbortSignal): Promise<void> {
    const { containers, sandboxes } = planNodeGarbage(pods(), policy(), shortOfDisk, clock.nowMs());
    for (const { pod, instance } of containers) {
      const subject = `the dead container ${instance.name} of ${podKey(pod)}`;
      await attempt(subject, removeContainer({ runtime, host, layout }, pod, instance, signal), signal);
    }
    for (const { id } of sandboxes) await attempt(`the sandbox ${id}`, removeSandbox({ runtime }, id, signal), signal);
  }

  async function attempt(subject: string, removal: Promise<void>, signal: AbortSignal): Promise<void> {
    try {
      await removal;
    } catch (error) {
      signal.throwIfAborted();
      logger.error("Could not remove garbage", error, { subject });
    }
  }

  async function sweepLinks(signal: AbortSignal): Promise<void> {
    const folder = layout.containerLogLinksDir;
    const broken: string[] = [];
    for (const { name, kind } of (await unlessAbsent(host.files.list(folder))) ?? []) {
      if (kind === "symlink" && name.endsWith(".log") && !(await host.files.stat(`${folder}/${name}`)))
        broken.push(name);
    }
    if (broken.length === 0) return;
    // A container's link is also broken just before it starts, and in the midst of a rotation.
    const { containers } = await runtime.listContainers({}, { signal });
    for (const name of broken) {
      // The name ends with the id, or with as much of it as fits.
      const id = name.slice(name.lastIndexOf("-") + 1, -".log".length);
      if (!containers.some((container) => container.id.startsWith(id))) await host.files.remove(`${folder}/${name}`);
    }
  }

  async function run(signal: AbortSignal): Promise<void> {
    for (let round = 0; ; round++) {
      await sleep(clock, PERIOD_MS, signal);
      await collect(false, signal);
      if (round % ROUNDS_PER_LINK_SWEEP === 0) await attempt("broken links to logs", sweepLinks(signal), signal);
    }
  }

  return { ...runTogether({ run }), reclaim: (signal) => collect(true, signal) };
}
