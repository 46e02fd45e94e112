export { createCgroupfsDriver } from "./cgroupfs.ts";
export { createCgroups, type Cgroups, type CgroupsOptions } from "./cgroups.ts";
export type { CgroupDriver, CgroupLimits, CgroupName, CgroupSupport } from "./driver.ts";
