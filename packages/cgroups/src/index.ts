export { createCgroups, type Cgroups } from "./cgroups.ts";
export type { CgroupsOptions } from "./options.ts";
