/** A plugin's process. It starts only when it is not running. */
export interface Plugin {
  readonly name: string;
  start(): void;
  /** Its socket stays behind. */
  kill(): void;
}
