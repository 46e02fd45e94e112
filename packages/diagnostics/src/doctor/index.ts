export { examineNode } from "./doctor.ts";
export type { CheckName, Finding } from "./finding.ts";
export type { DoctorOptions, DoctorSettings } from "./options.ts";
export { findRunningKubelet } from "./processes.ts";
export { formatFindings } from "./report.ts";
