/** How `./dev soak` tells its scenario for how long to run. */
export const soakVariable = "KUBELET_TS_SOAK_MINUTES";
export const soakMinutes: number = Number(process.env[soakVariable] ?? 2);
