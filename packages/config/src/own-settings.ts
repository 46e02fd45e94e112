import { port } from "./kubelet-types.ts";
import { honoured, MINUTE } from "./setting.ts";
import { bool, int, orZero, path, period } from "./value-type.ts";

/** Settings that only kubelet-ts has. Their file is one that the Go kubelet never reads, so both can share a node. */
// prettier-ignore
export const OWN_SETTINGS = {
  runOnce: honoured(bool, false, "Start the static pods, then exit.", "runonce"),
  runOnceTimeout: honoured(orZero(period), 5 * MINUTE, "How long runOnce waits for them.", "runonce-timeout"),
  enableStaticPodEndpoint: honoured(bool, false, "Run the manifests that are put to /staticPods on the kubelet API.", "enable-static-pod-endpoint"),
  dashboardPort: honoured(port, 0, "Port of the read-only dashboard, on loopback; 0 is off.", "cadvisor-port"),
  earlyProbes: honoured(bool, true, "Probe a new container early and often, until it first passes.", "early-probes"),
  maxParallelPodStarts: honoured(orZero(int(1)), 4, "Most pods that the runtime is asked to start at once.", "max-parallel-pod-starts"),
};

// prettier-ignore
export const OWN_FLAG_SETTINGS = {
  ownConfigFile: honoured(path, "/etc/kubernetes/kubelet-ts.yaml", "File of the settings that only kubelet-ts has.", "ts-config"),
};
