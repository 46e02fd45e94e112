import type { Dice } from "../dice.ts";
import type { Journal } from "../journal.ts";

const PORTS = ["runtime", "api", "host", "plugin", "network"] as const;
const CALL_FAULTS = ["fails", "hangs", "loses its reply", "crash before", "crash after"] as const;
const STREAM_FAULTS = [
  "event: lost",
  "event: late",
  "event: repeated",
  "watch: late",
  "api: conflict",
  "api: throttles",
] as const;
export const INCIDENTS = [
  "watch: cut",
  "watch: gap",
  "api: away",
  "runtime: away",
  "runtime: frozen",
  "plugin: restarts",
  "clock: jumps ahead",
  "clock: jumps back",
  "disk: full",
  "mount: busy",
  "container: crashes",
  "container: fails its probes",
  "sandbox: dies",
  "agent: killed",
] as const;

export type Port = (typeof PORTS)[number];
export type CallFault = (typeof CALL_FAULTS)[number];
export type Incident = (typeof INCIDENTS)[number];
export type Fault = `${Port} call: ${CallFault}` | (typeof STREAM_FAULTS)[number] | Incident;

export const FAULTS: readonly Fault[] = [
  ...PORTS.flatMap((port) => CALL_FAULTS.map((fault) => `${port} call: ${fault}` as const)),
  ...STREAM_FAULTS,
  ...INCIDENTS,
];

/** The faults of one seed. */
export interface Faults {
  readonly dice: Dice;
  /** How often each has fired. */
  readonly fired: ReadonlyMap<Fault, number>;
  /** Whether the fault is to happen now. The chance is scaled for the seed, which rules many faults out. */
  roll(fault: Fault, chance: number): boolean;
  count(fault: Fault, detail?: string): void;
  /** None fires before this. */
  start(): void;
  isOver(): boolean;
  stop(): void;
}

/** With every fault on at once, little would get far enough to break. So each seed has a few, at its own strengths. */
export function createFaults(dice: Dice, journal: Journal): Faults {
  const share = dice.pick([0.25, 0.5, 0.75]);
  const strengths = new Map(FAULTS.map((fault) => [fault, dice.chance(share) ? dice.pick([0.5, 1, 3]) : 0]));
  const fired = new Map<Fault, number>();
  let hasStarted = false;
  let isOver = false;
  return {
    dice,
    fired,
    roll: (fault, chance) => hasStarted && !isOver && dice.chance(chance * (strengths.get(fault) ?? 0)),
    count(fault, detail = "") {
      fired.set(fault, (fired.get(fault) ?? 0) + 1);
      journal.note(`FAULT ${fault} ${detail}`);
    },
    start() {
      hasStarted = true;
    },
    isOver: () => isOver,
    stop() {
      isOver = true;
      journal.note("the faults stop");
    },
  };
}
