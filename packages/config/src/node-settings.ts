import { cidrs, taint } from "./kubelet-types.ts";
import { honoured, ignored, MINUTE, SECOND } from "./setting.ts";
import { bool, int, listOf, oneOf, orZero, period, text } from "./value-type.ts";

const alwaysJson = ignored("the API server is always spoken to in JSON");
const alwaysWatch = ignored("ConfigMaps and Secrets are always watched");
const noMarks = ignored("packets are marked by kube-proxy, and not by a kubelet");
const cniHairpin = ignored("hairpin traffic is up to the CNI plugin");

/** The Node, and traffic to the API server. */
// prettier-ignore
export const NODE_SETTINGS = {
  registerNode: honoured(bool, true, "Create the Node if it is not there.", "register-node"),
  registerWithTaints: honoured(listOf(taint), [], "Taints of a newly created Node.", "register-with-taints"),
  providerID: honoured(text, "", "The machine's ID at its cloud provider.", "provider-id"),
  podCIDR: honoured(cidrs, "", "Pod addresses in standalone mode.", "pod-cidr"),
  maxPods: honoured(int(), 110, "Most pods on this node.", "max-pods"),
  podsPerCore: honoured(int(), 0, "Most pods for each core; 0 is no limit.", "pods-per-core"),
  nodeStatusUpdateFrequency: honoured(period, 10 * SECOND, "How often the Node's status is worked out.", "node-status-update-frequency"),
  nodeStatusReportFrequency: honoured(period, 5 * MINUTE, "How often an unchanged status is sent."),
  nodeLeaseDurationSeconds: honoured(int(1), 40, "Term of the Lease, which is renewed four times as often."),
  nodeStatusMaxImages: honoured(orZero(int(-1)), 50, "Most images listed on the Node; -1 is all.", "node-status-max-images"),
  enableControllerAttachDetach: honoured(bool, true, "Leave attaching volumes to the controller.", "enable-controller-attach-detach"),
  kubeAPIQPS: honoured(orZero(int()), 50, "Requests a second to the API server.", "kube-api-qps"),
  kubeAPIBurst: honoured(int(), 100, "Burst of requests to the API server.", "kube-api-burst"),
  eventRecordQPS: honoured(orZero(int()), 50, "Events a second.", "event-qps"),
  eventBurst: honoured(int(), 100, "Burst of events.", "event-burst"),
  contentType: alwaysJson(text, "application/vnd.kubernetes.protobuf", "Encoding of API requests.", "kube-api-content-type"),
  configMapAndSecretChangeDetectionStrategy: alwaysWatch(oneOf("Watch", "Cache", "Get"), "Watch", "How ConfigMaps and Secrets are kept fresh."),
  oomScoreAdj: honoured(orZero(int(-1000, 1000)), -999, "The kubelet's own OOM score adjustment.", "oom-score-adj"),
  maxOpenFiles: honoured(int(), 1_000_000, "The kubelet's own limit on open files.", "max-open-files"),
  protectKernelDefaults: honoured(bool, false, "Stop if kernel tunables are not as expected.", "protect-kernel-defaults"),
  failSwapOn: honoured(bool, true, "Stop if swap is on.", "fail-swap-on"),
  failCgroupV1: honoured(orZero(bool), false, "Stop on a cgroup v1 host.", "fail-cgroupv1"),
  hairpinMode: cniHairpin(oneOf("promiscuous-bridge", "hairpin-veth", "none"), "promiscuous-bridge", "How a pod reaches itself through a Service.", "hairpin-mode"),
  makeIPTablesUtilChains: honoured(bool, true, "Create the kubelet's iptables chains.", "make-iptables-util-chains"),
  iptablesMasqueradeBit: noMarks(orZero(int(0, 31)), 14, "Mark for masquerading."),
  iptablesDropBit: noMarks(orZero(int(0, 31)), 15, "Mark for dropping."),
};
