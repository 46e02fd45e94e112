export interface Outcome {
  readonly status: number;
  readonly stdout?: string;
  readonly stderr?: string;
}

/** It gets the arguments after its name, and the version of kubelet-ts. */
export type Subcommand = (argv: readonly string[], version: string) => Promise<Outcome>;

/** What `kubelet NAME` runs in place of the agent. Each imports its own code, so that the agent never loads it. */
export const SUBCOMMANDS: ReadonlyMap<string, Subcommand> = new Map<string, Subcommand>([
  ["doctor", async (argv, version) => (await import("./doctor.ts")).doctor(argv, version)],
  ["explain", async (argv) => (await import("@kubelet-ts/diagnostics/explain")).runExplain(argv)],
]);
