import { formatDuration } from "@kubelet-ts/base";
import type { KubeletConfig } from "./settings.ts";
import { shutdownConflicts } from "./shutdown-settings.ts";

/** What is wrong between settings that are each fine alone. `named` says where a setting was given. */
export function* conflicts(config: KubeletConfig, named: (key: string) => string): Generator<string> {
  const { features, enforceNodeAllocatable: enforced } = config;

  if ((config.tlsCertFile === "") !== (config.tlsPrivateKeyFile === "")) {
    yield `${named("tlsCertFile")} and ${named("tlsPrivateKeyFile")} must be set together`;
  }
  if (config.serverTLSBootstrap && !features.RotateKubeletServerCertificate) {
    yield `${named("serverTLSBootstrap")} needs the feature gate RotateKubeletServerCertificate`;
  }
  if (config.exitOnLockContention && config.lockFile === "") yield "--exit-on-lock-contention needs --lock-file";
  if (config.imageCredentialProviderConfig !== "" && config.imageCredentialProviderBinDir === "") {
    yield "--image-credential-provider-config needs --image-credential-provider-bin-dir";
  }
  if (config.serializeImagePulls && (config.maxParallelImagePulls ?? 1) > 1) {
    yield `${named("maxParallelImagePulls")}: ${config.maxParallelImagePulls} needs serializeImagePulls to be false`;
  }
  const { imageGCLowThresholdPercent: low, imageGCHighThresholdPercent: high } = config;
  if (low >= high) {
    yield `${named("imageGCLowThresholdPercent")}: ${low} must be below ${named("imageGCHighThresholdPercent")}: ${high}`;
  }
  if (config.imageMaximumGCAge > 0 && !features.ImageMaximumGCAge) {
    yield `${named("imageMaximumGCAge")} needs the feature gate ImageMaximumGCAge`;
  }
  yield* shutdownConflicts(config, named);
  if (config.cpuCFSQuotaPeriod !== 100 && !features.CustomCPUCFSQuotaPeriod) {
    const period = formatDuration(config.cpuCFSQuotaPeriod);
    yield `${named("cpuCFSQuotaPeriod")}: ${period} needs the feature gate CustomCPUCFSQuotaPeriod; or use 100ms`;
  }
  if (config.crashLoopBackOff.maxContainerRestartPeriod !== undefined && !features.KubeletCrashLoopBackOffMax) {
    yield `${named("crashLoopBackOff.maxContainerRestartPeriod")} needs the feature gate KubeletCrashLoopBackOffMax`;
  }
  if (enforced.includes("none") && enforced.length > 1) {
    yield `${named("enforceNodeAllocatable")}: none must stand alone, not in ${enforced.join(",")}`;
  }
  if (!config.cgroupsPerQOS && enforced.some((level) => level !== "none")) {
    yield `${named("cgroupsPerQOS")}: false needs an empty enforceNodeAllocatable, not ${enforced.join(",")}`;
  }
  for (const owner of ["system", "kube"] as const) {
    if (enforced.some((level) => level.startsWith(owner)) && config[`${owner}ReservedCgroup`] === "") {
      yield `${named("enforceNodeAllocatable")}: ${owner}-reserved needs ${owner}ReservedCgroup`;
    }
    if (enforced.includes(`${owner}-reserved`) && enforced.includes(`${owner}-reserved-compressible`)) {
      yield `${named("enforceNodeAllocatable")}: choose one of ${owner}-reserved and ${owner}-reserved-compressible`;
    }
  }
  if (config.systemCgroups !== "" && config.cgroupRoot === "") yield `${named("systemCgroups")} needs cgroupRoot`;
  if (config.systemCgroups === "/") yield `${named("systemCgroups")} cannot be the root cgroup`;
  if (config.runOnce && config.staticPodPath === "" && config.staticPodURL === "") {
    yield `${named("runOnce")} needs staticPodPath (--pod-manifest-path) or staticPodURL (--manifest-url)`;
  }
}

/** Settings that do nothing for want of another. */
export function* idleSettings(config: KubeletConfig, named: (key: string) => string): Generator<string> {
  if (config.serverTLSBootstrap && !config.kubeconfig) {
    yield `${named("serverTLSBootstrap")} has no effect without --kubeconfig`;
  }
  if (config.qosReserved["memory"] && !config.features.QOSReserved) {
    yield `${named("qosReserved")} has no effect without the feature gate QOSReserved`;
  }
}
