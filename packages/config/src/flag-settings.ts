import { isDnsSubdomain } from "@kubelet-ts/kube-model";
import { nodeIps, nodeLabels } from "./kubelet-types.ts";
import { honoured, ignored, refused, type Declare, type Setting, type Table } from "./setting.ts";
import { bool, duration, int, oneOf, path, text, textWhere, type ValueType } from "./value-type.ts";

const noMounter = ignored("nfs volumes are mounted by the machine's own mount program");
const noCadvisor = ignored("cAdvisor's storage, events and extra collectors are not built");
const onDemand = ignored("stats are read when they are asked for");
const onlyCri = ignored("the runtime is reached only through containerRuntimeEndpoint");
const usualIds = ignored("the IDs are read from /etc/machine-id and /proc/sys/kernel/random/boot_id");
const runtimePause = ignored("the container runtime chooses the sandbox image");
const removed = ignored("Kubernetes has removed it");
const removedUnsafely = refused("Kubernetes has removed it; use --register-with-taints");

const nodeName = textWhere("name", "a DNS name", (raw) => isDnsSubdomain(raw.trim().toLowerCase()));

/** What the Go kubelet takes only as flags. */
// prettier-ignore
export const FLAG_SETTINGS = {
  configFile: honoured(path, "", "KubeletConfiguration file. Flags override it.", "config"),
  configDir: honoured(path, "", "Folder of *.conf files that override --config, in order of name.", "config-dir"),
  kubeconfig: honoured(path, "", "How to reach the API server. Without it, the kubelet runs standalone.", "kubeconfig"),
  bootstrapKubeconfig: honoured(path, "", "Credentials with which to ask for a client certificate.", "bootstrap-kubeconfig"),
  rootDir: honoured(path, "/var/lib/kubelet", "Folder of volumes and state.", "root-dir"),
  certDir: honoured(path, "/var/lib/kubelet/pki", "Folder of the certificates that are made or requested.", "cert-dir"),
  hostnameOverride: honoured(nodeName, "", "Name of the Node, instead of the host name.", "hostname-override"),
  nodeIP: honoured(nodeIps, "", "The Node's address, or one of each family.", "node-ip"),
  nodeLabels: honoured(nodeLabels, {}, "Labels of a newly created Node.", "node-labels"),
  cloudProvider: honoured(oneOf("", "external"), "", "Leave the Node's set-up to a cloud controller.", "cloud-provider"),
  imageCredentialProviderConfig: honoured(path, "", "Configuration of credential provider plugins.", "image-credential-provider-config"),
  imageCredentialProviderBinDir: honoured(path, "", "Folder of those plugins.", "image-credential-provider-bin-dir"),
  maximumDeadContainers: honoured(int(-(2 ** 31)), -1, "Most ended containers kept on the node; below 0 is no limit.", "maximum-dead-containers"),
  maximumDeadContainersPerContainer: honoured(int(-(2 ** 31)), 1, "Most ended instances kept of one container.", "maximum-dead-containers-per-container"),
  minimumContainerTTLDuration: honoured(duration, 0, "Youngest ended container that may be removed.", "minimum-container-ttl-duration"),
  allocatableIgnoresEviction: honoured(bool, false, "Leave evictionHard out of allocatable.", "experimental-allocatable-ignore-eviction"),
  lockFile: honoured(path, "", "File to lock while running.", "lock-file"),
  exitOnLockContention: honoured(bool, false, "Exit when another process wants that lock.", "exit-on-lock-contention"),
  runtimeCgroups: honoured(text, "", "Cgroup of the container runtime, for its stats.", "runtime-cgroups"),
  mounterPath: noMounter(text, "", "Program that mounts volumes.", "experimental-mounter-path"),
};

function flags<T>(declare: Declare, type: ValueType<T>, fallback: T, help: string, names: string): Table {
  const entries = names.split(/\s+/).map((name): [string, Setting] => [name, declare(type, fallback, help, name)]);
  return Object.fromEntries(entries);
}

/** The Go kubelet 1.34 no longer knows these. */
// prettier-ignore
export const REMOVED_FLAGS: Table = {
  ...flags(removed, oneOf("remote"), "remote", "From an older kubelet.", "container-runtime"),
  ...flags(removedUnsafely, bool, true, "From an older kubelet.", "register-schedulable"),
  ...flags(removed, bool, false, "From an older kubelet.", "alsologtostderr keep-terminated-pod-volumes logtostderr"),
  ...flags(removed, text, "", "From an older kubelet.",
    `azure-container-registry-config cloud-config cni-bin-dir cni-cache-dir cni-conf-dir dynamic-config-dir
     image-pull-progress-deadline iptables-drop-bit iptables-masquerade-bit network-plugin network-plugin-mtu`),
};

/** Flags that are accepted so that an existing command line still starts. Nothing reads their values. */
// prettier-ignore
export const LEGACY_FLAGS: Table = {
  ...flags(runtimePause, text, "", "Sandbox image.", "pod-infra-container-image"),
  ...flags(noCadvisor, bool, false, "A cAdvisor option.", "enable-load-reader log-cadvisor-usage storage-driver-secure"),
  ...flags(noCadvisor, text, "", "A cAdvisor option.",
    `application-metrics-count-limit container-hints event-storage-age-limit event-storage-event-limit
     storage-driver-buffer-duration storage-driver-db storage-driver-host storage-driver-password
     storage-driver-table storage-driver-user`),
  ...flags(onDemand, text, "", "How often cAdvisor takes samples.", "global-housekeeping-interval housekeeping-interval"),
  ...flags(onlyCri, text, "", "Where cAdvisor finds containerd's containers.", "containerd containerd-namespace"),
  ...flags(usualIds, text, "", "Where cAdvisor finds an ID of the machine.", "boot-id-file machine-id-file"),
  ...REMOVED_FLAGS,
};
