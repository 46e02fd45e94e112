import { sleep } from "@kubelet-ts/base";
import type { World } from "../world/world.ts";
import type { CallFault, Faults, Port } from "./faults.ts";

export interface Call<T> {
  readonly port: Port;
  readonly label: string;
  /** Faults favour the calls that change something, which are the fewer. */
  readonly changes: boolean;
  readonly signal?: AbortSignal;
  /** How long a hang lasts if the caller does not leave. */
  readonly hangMs: number;
  /** Absent for a call that cannot fail. */
  readonly errorOf?: (kind: "refusal" | "timeout") => Error;
  act(): Promise<T>;
  /** Lets go of a result that the agent will never get. */
  discard?(result: T): void;
}

/** Every call of one agent's process passes through here, to be delayed, broken, or made its last. */
export interface Gate {
  pass<T>(call: Call<T>): Promise<T>;
  isDead(): boolean;
  /** As `kill -9`: nothing that the agent does from now on reaches the outside. */
  kill(): void;
}

/** For a call that changes something. The host gets far more calls than the others, and the network far fewer. */
const CHANCES: Readonly<Record<Port, number>> = { runtime: 0.03, api: 0.03, host: 0.006, plugin: 0.06, network: 0.1 };
const READ_SHARE = 0.2;
const CRASH_SHARE = 0.3;
/** An agent that makes this many calls while no time passes is in a loop with no delay. */
const MAX_CALLS_AT_ONCE = 20_000;

interface GateOptions {
  onKill(): void;
  onSpin(message: string): void;
}

export function createGate({ clock, journal }: World, faults: Faults, { onKill, onSpin }: GateOptions): Gate {
  const { dice } = faults;
  const never = new AbortController().signal;
  const death = new Error("the agent is dead");
  let isDead = false;
  let burst = { atMs: -1, calls: 0 };

  function kill(): void {
    if (isDead) return;
    isDead = true;
    queueMicrotask(onKill);
  }

  function choose({ port, changes, errorOf }: Call<unknown>): CallFault | undefined {
    if (faults.isOver()) return undefined;
    const chance = CHANCES[port] * (changes ? 1 : READ_SHARE);
    const fault = dice.pick(["fails", "hangs", "loses its reply", "crash before", "crash after"]);
    const isCrash = fault === "crash before" || fault === "crash after";
    if (!isCrash && !errorOf) return undefined;
    return faults.roll(`${port} call: ${fault}`, 5 * chance * (isCrash ? CRASH_SHARE : 1)) ? fault : undefined;
  }

  /** Calls that take a moment let others overtake them. */
  function lag({ port, signal = never }: Call<unknown>): Promise<void> | undefined {
    if (faults.isOver() || !dice.chance(port === "host" ? 0.03 : 0.3)) return undefined;
    return sleep(clock, dice.pick([1, 3, 20, 150]), signal);
  }

  function noteCall(label: string): void {
    journal.note(label);
    if (burst.atMs !== clock.monotonicMs()) burst = { atMs: clock.monotonicMs(), calls: 0 };
    if (++burst.calls < MAX_CALLS_AT_ONCE) return;
    onSpin(`the agent calls without pause, last ${label}`);
    kill();
  }

  async function pass<T>(call: Call<T>): Promise<T> {
    const { port, label, signal = never, errorOf } = call;
    if (isDead) throw death;
    await lag(call);
    if (isDead) throw death;
    noteCall(label);
    const fault = choose(call);
    if (fault) faults.count(`${port} call: ${fault}`, label);
    if (fault === "crash before") kill();
    if (fault === "fails") throw errorOf?.("refusal");
    if (fault === "hangs") await sleep(clock, call.hangMs, signal);
    // A disk has no deadline: it is only slow.
    if (fault === "hangs" && port !== "host") throw errorOf?.("timeout");
    if (isDead) throw death;

    const result = await call.act().finally(() => fault === "crash after" && kill());
    try {
      if (fault === "loses its reply") {
        const timesOut = port !== "host" && dice.chance(0.5);
        if (timesOut) await sleep(clock, call.hangMs, signal);
        throw errorOf?.(timesOut ? "timeout" : "refusal");
      }
      await lag(call);
      if (isDead) throw death;
      return result;
    } catch (error) {
      call.discard?.(result);
      throw error;
    }
  }

  return { pass, kill, isDead: () => isDead };
}

type AnyCall = (...args: never[]) => unknown;

/** The same functions, each replaced by what `wrap` makes of it. */
export function wrapCalls<Calls extends object>(
  calls: Calls,
  wrap: (name: string, call: (...args: unknown[]) => Promise<unknown>) => AnyCall,
): Calls {
  return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, wrap(name, call)])) as Calls;
}
