import { endpoint, headers, ip, quantity, sysctlPattern, url } from "./kubelet-types.ts";
import { honoured, ignored, MINUTE, refused, SECOND } from "./setting.ts";
import {
  bool,
  duration,
  durationWhere,
  int,
  listOf,
  oneOf,
  optional,
  orZero,
  path,
  period,
  text,
  textWhere,
} from "./value-type.ts";

const noFlexVolume = ignored("FlexVolume drivers are not run");
const noResync = ignored("a pod is looked at when something about it changes");
const noPullRecords = refused("images already on the node are not checked against a pod's credentials");

const absolutePath = textWhere("path", "an absolute path", (raw) => raw.startsWith("/"));
const restartPeriod = durationWhere("a duration from 1s to 5m", (ms) => ms >= SECOND && ms <= 5 * MINUTE);
const monitorPeriod = durationWhere("a duration of 3s or more", (ms) => ms >= 3 * SECOND);
const verification = oneOf("NeverVerify", "NeverVerifyPreloadedImages", "NeverVerifyAllowlistedImages", "AlwaysVerify");

/** Where pods come from, and how they are run. */
// prettier-ignore
export const POD_SETTINGS = {
  staticPodPath: honoured(path, "", "Folder of static pod manifests, or one manifest.", "pod-manifest-path"),
  fileCheckFrequency: honoured(period, 20 * SECOND, "How often manifests are reread, besides on a change.", "file-check-frequency"),
  staticPodURL: honoured(url, "", "URL of a Pod or PodList to run.", "manifest-url"),
  staticPodURLHeader: honoured(headers, {}, "Headers sent to that URL.", "manifest-url-header"),
  httpCheckFrequency: honoured(period, 20 * SECOND, "How often that URL is fetched.", "http-check-frequency"),
  syncFrequency: noResync(period, MINUTE, "How often an unchanged pod is looked at.", "sync-frequency"),

  containerRuntimeEndpoint: honoured(endpoint, "unix:///run/containerd/containerd.sock", "Socket of the container runtime.", "container-runtime-endpoint"),
  imageServiceEndpoint: honoured(endpoint, "", "Socket of the image service, if it has its own.", "image-service-endpoint"),
  runtimeRequestTimeout: honoured(period, 2 * MINUTE, "Deadline of calls to the runtime, pulls and streams aside.", "runtime-request-timeout"),
  crashLoopBackOff: {
    maxContainerRestartPeriod: honoured(optional(restartPeriod), undefined, "Longest wait before a restart; needs KubeletCrashLoopBackOffMax."),
  },

  clusterDomain: honoured(text, "", "DNS domain of the cluster.", "cluster-domain"),
  clusterDNS: honoured(listOf(ip), [], "Name servers of ClusterFirst pods.", "cluster-dns"),
  resolvConf: honoured(orZero(path), "/etc/resolv.conf", "Resolver file that pods inherit; empty for none.", "resolv-conf"),

  seccompDefault: honoured(orZero(bool), false, "Use RuntimeDefault where a pod names no seccomp profile.", "seccomp-default"),
  allowedUnsafeSysctls: honoured(listOf(sysctlPattern), [], "Sysctls that pods may set beyond the safe ones.", "allowed-unsafe-sysctls"),

  registryPullQPS: honoured(orZero(int()), 5, "Image pulls a second; 0 is no limit.", "registry-qps"),
  registryBurst: honoured(int(), 10, "Burst of image pulls.", "registry-burst"),
  serializeImagePulls: honoured(bool, true, "Pull one image at a time.", "serialize-image-pulls"),
  maxParallelImagePulls: honoured(optional(int(1)), undefined, "Most pulls at once."),
  imagePullCredentialsVerificationPolicy: noPullRecords(verification, "NeverVerifyPreloadedImages", "Which present images need a pod's credentials."),
  preloadedImagesVerificationAllowlist: noPullRecords(listOf(text), [], "Images that never need them."),
  imageMinimumGCAge: honoured(duration, 2 * MINUTE, "Youngest image that may be removed.", "minimum-image-ttl-duration"),
  imageMaximumGCAge: honoured(duration, 0, "Longest time that an unused image is kept."),
  imageGCHighThresholdPercent: honoured(orZero(int(0, 100)), 85, "Disk use at which images are removed.", "image-gc-high-threshold"),
  imageGCLowThresholdPercent: honoured(orZero(int(0, 100)), 80, "Disk use at which that stops.", "image-gc-low-threshold"),

  podLogsDir: honoured(absolutePath, "/var/log/pods", "Folder of container logs."),
  containerLogMaxSize: honoured(quantity, "10Mi", "Size at which a container's log is rotated.", "container-log-max-size"),
  containerLogMaxFiles: honoured(orZero(int(2)), 5, "Most log files of one container.", "container-log-max-files"),
  containerLogMonitorInterval: honoured(orZero(monitorPeriod), 10 * SECOND, "How often log sizes are checked."),
  containerLogMaxWorkers: honoured(orZero(int(1)), 1, "Most rotations at once."),

  volumePluginDir: noFlexVolume(text, "/usr/libexec/kubernetes/kubelet-plugins/volume/exec/", "Folder of FlexVolume drivers.", "volume-plugin-dir"),
  volumeStatsAggPeriod: honoured(durationWhere("a duration such as 1m", () => true), MINUTE, "How long a measurement of disk use is kept; negative for no volume stats.", "volume-stats-agg-period"),
};
