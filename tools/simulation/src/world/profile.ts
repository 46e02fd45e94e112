import { defaultConfig, type KubeletConfig } from "@kubelet-ts/config";
import type { Dice } from "../dice.ts";

/** The kind of node that a seed runs on. */
export interface Profile {
  readonly cgroupVersion: 1 | 2;
  /** `none` is a runtime without an event stream, which has to be polled. */
  readonly events: "stream" | "none";
  readonly cpuPolicy: "static" | "none";
}

export const NODE_NAME = "node";
export const MANIFESTS = "/etc/kubernetes/manifests";
/** One of the four CPUs is reserved. */
export const FREE_CPUS = 3;
/** Shorter than the default, as are the two periods below: waiting them out is most of what a seed costs. */
export const RUNTIME_TIMEOUT_MS = 15_000;

export function chooseProfile(dice: Dice): Profile {
  return {
    cgroupVersion: dice.chance(0.15) ? 1 : 2,
    events: dice.chance(0.1) ? "none" : "stream",
    cpuPolicy: dice.chance(0.7) ? "static" : "none",
  };
}

export function configOf({ cpuPolicy }: Profile): KubeletConfig {
  return {
    ...defaultConfig(),
    hostnameOverride: NODE_NAME,
    kubeconfig: "kubeconfig",
    staticPodPath: MANIFESTS,
    cpuManagerPolicy: cpuPolicy,
    kubeReserved: { cpu: "1" },
    evictionPressureTransitionPeriod: 10_000,
    crashLoopBackOff: { maxContainerRestartPeriod: 20_000 },
  };
}
