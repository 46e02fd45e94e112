import { messageOf, silentLogger, type Logger, type Service } from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";
import { nodeReference, type EventRecorder } from "@kubelet-ts/kube-model";

export interface OomWatcherOptions {
  nodeName: string;
  events: EventRecorder;
  host?: Pick<Host, "kernel">;
  logger?: Logger;
}

/** A kill at a cgroup's limit begins with "Memory cgroup out of memory", and is that container's own affair. */
const MACHINE_OOM_KILL = /^Out of memory(?: \(\w+\))?: Kill(?:ed)? process (\d+) \((.*)\) (?:total-vm|score)/;

/** Records `SystemOOM` on the Node whenever the kernel kills a process because the whole machine is out of memory. */
export function createOomWatcher(options: OomWatcherOptions): Service {
  const { nodeName, events, host = systemHost, logger = silentLogger } = options;

  function onMessage(message: string): void {
    const [, pid, name] = MACHINE_OOM_KILL.exec(message) ?? [];
    if (pid === undefined) return;
    logger.warn("The machine ran out of memory", { victim: name, pid });
    const text = `System OOM encountered, victim process: ${name}, pid: ${pid}`;
    events.record(nodeReference(nodeName), "Warning", "SystemOOM", text);
  }

  return {
    run: (signal) =>
      host.kernel.followLog(onMessage, signal).catch((error: unknown) => {
        logger.warn("Cannot read the kernel's log, so there will be no SystemOOM event", { err: messageOf(error) });
      }),
  };
}
