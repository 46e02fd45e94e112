import { createScope, KubeletError, messageOf, sleep } from "@kubelet-ts/base";
import type { BusConnection, BusTarget } from "@kubelet-ts/host";
import { keepTrying } from "./keep-trying.ts";
import type { Context } from "./options.ts";
import { totalSeconds } from "./stages.ts";

const managerOf = (name: string): BusTarget => ({
  service: `org.freedesktop.${name}`,
  path: `/org/freedesktop/${name}`,
  interface: `org.freedesktop.${name}.Manager`,
});

export const LOGIND = managerOf("login1");
export const SYSTEMD = managerOf("systemd1");

const OVERRIDES = "/etc/systemd/logind.conf.d";
const SIGHUP = 1;
/** logind does not tell when it has read its files again. */
const RELOAD_WAITS_MS = [100, 200, 400, 800, 1600, 3200];

/** logind heeds a lock only for `InhibitDelayMaxSec`, five seconds by default. The file is the Go kubelet's too. */
async function raiseDelay(context: Context, bus: BusConnection, signal: AbortSignal): Promise<void> {
  const { host, clock, periods } = context;
  const wanted = totalSeconds(periods);
  const allowed = async (): Promise<number> => Number(await bus.property(LOGIND, "InhibitDelayMaxUSec")) / 1e6;
  if ((await allowed()) >= wanted) return;
  await host.files.makeDir(OVERRIDES, { mode: 0o755 });
  await host.files.writeAtomic(`${OVERRIDES}/99-kubelet.conf`, `[Login]\nInhibitDelayMaxSec=${wanted}\n`, {
    mode: 0o644,
  });
  await bus.call({ ...SYSTEMD, member: "KillUnit", signature: "ssi", args: ["systemd-logind.service", "all", SIGHUP] });
  for (const waitMs of RELOAD_WAITS_MS) {
    await sleep(clock, waitMs, signal);
    if ((await allowed()) >= wanted) return;
  }
  const message = `InhibitDelayMaxSec is ${await allowed()}, not ${wanted}: a later file in logind.conf.d may set it`;
  throw new KubeletError("SHORT_DELAY", message);
}

/** Tells, until the signal aborts, whether the machine is about to go down. */
export function followLogind(
  context: Context,
  onNews: (shuttingDown: boolean) => void,
  signal: AbortSignal,
): Promise<void> {
  async function listen(): Promise<void> {
    const scope = createScope(signal);
    try {
      const bus = await context.dbus.connect(scope.signal);
      await bus.onSignal(LOGIND, "PrepareForShutdown", ([shuttingDown]) => onNews(shuttingDown === true));
      // The signal may have come while nobody listened.
      onNews((await bus.property(LOGIND, "PreparingForShutdown")) === true);
      await raiseDelay(context, bus, scope.signal).catch((error: unknown) => {
        signal.throwIfAborted();
        context.logger.warn("A shutdown will not wait for as long as pods may take", { err: messageOf(error) });
      });
      await bus.closed;
    } finally {
      scope.cancel();
    }
  }
  return keepTrying(context, "Cannot hear of a shutdown from logind", listen, signal);
}

/**
 * Makes a shutdown wait until the signal aborts. The lock is a file descriptor, which Node cannot receive from the bus,
 * so a child holds it. The child dies with this process, or a crash would leave every shutdown waiting.
 */
export function holdShutdown(context: Context, signal: AbortSignal): Promise<void> {
  const lock = ["--what=shutdown", "--mode=delay", "--who=kubelet", "--why=Pods need time to end"];
  const args = ["--pdeathsig=KILL", "systemd-inhibit", ...lock, "sleep", "infinity"];
  async function hold(): Promise<void> {
    const { exitCode, stderr } = await context.host.processes.run("setpriv", args, {}, signal);
    throw new KubeletError("NO_LOCK", stderr.trim() || `systemd-inhibit exited with ${exitCode}`);
  }
  return keepTrying(context, "Cannot make a shutdown wait for pods", hold, signal);
}
