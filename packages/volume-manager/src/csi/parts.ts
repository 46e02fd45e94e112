import type { Tasks } from "@kubelet-ts/base";
import type { Context } from "./context.ts";
import type { Drivers } from "./drivers.ts";
import type { Ledger } from "./ledger.ts";
import type { Policies } from "./policies.ts";
import type { Records } from "./records.ts";
import type { VolumeId } from "./volume.ts";

export interface Parts extends Context {
  readonly drivers: Drivers;
  readonly policies: Policies;
  readonly records: Records;
  readonly ledger: Ledger;
  readonly tasks: Tasks;
  /**
   * Aborts when the agent stops. A call that changes a volume gets this signal and not its pod's: if it were cut short,
   * the driver might carry it out after the call that is meant to undo it.
   */
  readonly lifetime: AbortSignal;
  /** One operation at a time for each volume. */
  inTurn<T>(volume: VolumeId, signal: AbortSignal, work: () => Promise<T>): Promise<T>;
}
