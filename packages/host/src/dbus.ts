/** One interface of one object of a service. */
export interface BusTarget {
  readonly service: string;
  readonly path: string;
  readonly interface: string;
}

/** A value of the type `v`. Those that are received are unwrapped. */
export interface BusVariant {
  readonly signature: string;
  readonly value: BusValue;
}

/** Integers of 64 bits are bigints, and structs are arrays. Dictionaries and file descriptors cannot be sent. */
export type BusValue = string | number | bigint | boolean | BusVariant | readonly BusValue[];

export interface BusCall extends BusTarget {
  readonly member: string;
  /** The types of the arguments, such as `ss`. */
  readonly signature?: string;
  readonly args?: readonly BusValue[];
}

/** A refusal is thrown with its D-Bus name as the code. Once the connection has ended, the code is `ECONNRESET`. */
export interface BusConnection {
  /** Gives the values of the reply. */
  call(call: BusCall): Promise<unknown[]>;
  property(target: BusTarget, name: string): Promise<unknown>;
  /** No signal is missed from when this resolves until the connection ends. */
  onSignal(target: BusTarget, member: string, listener: (values: unknown[]) => void): Promise<void>;
  /** Resolves when either side has ended the connection. */
  readonly closed: Promise<void>;
}

/** The port for D-Bus. */
export interface DBus {
  /**
   * The connection lasts until the signal aborts. It goes to the system bus, or else to the socket of one service.
   * If nothing listens, the errno name is thrown.
   */
  connect(signal: AbortSignal, serviceSocket?: string): Promise<BusConnection>;
}
