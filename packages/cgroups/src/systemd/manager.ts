import {
  abortable,
  codeOf,
  createNotifier,
  createScope,
  createWakeup,
  KubeletError,
  messageOf,
  withTimeout,
  type Clock,
  type Scope,
} from "@kubelet-ts/base";
import type { BusConnection, BusTarget, BusValue, DBus } from "@kubelet-ts/host";
import type { Property } from "./properties.ts";

/** The calls of systemd's manager that slices need. Each resolves once systemd has done the work. */
export interface Manager {
  /** Gives false, and changes nothing, if the unit is defined already. */
  startTransient(unit: string, properties: readonly Property[]): Promise<boolean>;
  /** They last through a reload of systemd, and until the machine restarts. */
  setProperties(unit: string, properties: readonly Property[]): Promise<void>;
  start(unit: string): Promise<void>;
  /** An unknown unit is fine. */
  stop(unit: string): Promise<void>;
}

export const MANAGER: BusTarget = {
  service: "org.freedesktop.systemd1",
  path: "/org/freedesktop/systemd1",
  interface: "org.freedesktop.systemd1.Manager",
};

/** Where systemd itself listens, for machines that run no system bus. */
const OWN_SOCKET = "/run/systemd/private";
const TIMEOUT_MS = 60_000;

interface Link {
  readonly scope: Scope;
  readonly bus: Promise<BusConnection>;
}

/** Connects at the first call, and again after a connection has ended. */
export function createManager({ dbus, clock }: { dbus: DBus; clock: Clock }, life: AbortSignal): Manager {
  /** Its values are the job's number, its path, its unit and its result. */
  const jobEnded = createNotifier<unknown[]>();
  let link: Link | undefined;

  async function connect({ signal, cancel }: Scope): Promise<BusConnection> {
    const bus = await dbus.connect(signal).catch(() => dbus.connect(signal, OWN_SOCKET));
    void bus.closed.then(() => cancel(new KubeletError("ECONNRESET", "the connection to systemd has ended")));
    await bus.onSignal(MANAGER, "JobRemoved", jobEnded.notify);
    return bus;
  }

  async function asking(
    what: string,
    work: (bus: BusConnection, signal: AbortSignal) => Promise<unknown>,
  ): Promise<void> {
    if (!link || link.scope.signal.aborted) {
      const scope = createScope(life);
      link = { scope, bus: connect(scope) };
    }
    const { scope, bus } = link;
    try {
      await withTimeout(clock, TIMEOUT_MS, scope.signal, (signal) =>
        abortable(
          bus.then((connection) => work(connection, signal)),
          signal,
        ),
      );
    } catch (cause) {
      const code = codeOf(cause) ?? "SYSTEMD_REFUSED";
      const wasAnswered = code === "JOB_FAILED" || code.startsWith("org.freedesktop.");
      if (!wasAnswered) scope.cancel(cause);
      const message = `the systemd cgroup driver cannot ${what}: ${messageOf(cause)}`;
      throw new KubeletError(code, message, { cause });
    }
  }

  function runJob(what: string, member: string, signature: string, args: readonly BusValue[]): Promise<void> {
    return asking(what, async (bus, signal) => {
      // The job may end before the reply that names it is seen.
      const results = new Map<unknown, unknown>();
      const ended = createWakeup(clock);
      const unsubscribe = jobEnded.subscribe(([, job, , result]) => {
        results.set(job, result);
        ended.wake();
      });
      try {
        const [job] = await abortable(bus.call({ ...MANAGER, member, signature, args }), signal);
        while (!results.has(job)) await ended.wait(signal);
        const result = String(results.get(job));
        if (result !== "done") throw new KubeletError("JOB_FAILED", `the job's result is ${JSON.stringify(result)}`);
      } finally {
        unsubscribe();
      }
    });
  }

  async function unless(refusal: string, work: Promise<void>): Promise<boolean> {
    try {
      await work;
      return true;
    } catch (error) {
      if (codeOf(error) === `${MANAGER.service}.${refusal}`) return false;
      throw error;
    }
  }

  return {
    startTransient: (unit, properties) =>
      unless(
        "UnitExists",
        runJob(`make ${unit}`, "StartTransientUnit", "ssa(sv)a(sa(sv))", [unit, "replace", properties, []]),
      ),
    setProperties: (unit, properties) =>
      asking(`set the limits of ${unit}`, (bus) =>
        bus.call({ ...MANAGER, member: "SetUnitProperties", signature: "sba(sv)", args: [unit, true, properties] }),
      ),
    start: (unit) => runJob(`start ${unit}`, "StartUnit", "ss", [unit, "replace"]),
    async stop(unit) {
      await unless("NoSuchUnit", runJob(`stop ${unit}`, "StopUnit", "ss", [unit, "replace"]));
    },
  };
}
