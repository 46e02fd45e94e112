export type { Exec } from "./checks.ts";
export type { HookReply } from "./hook.ts";
export type { ProbeType } from "./outcome.ts";
export { createProber, type Prober, type ProbeReport, type ProberOptions } from "./prober.ts";
