/** What becomes of a field of the Pod spec, and of all beneath it that have no verdict of their own. */
export type Verdict = { readonly fields: readonly string[]; readonly scenarios: readonly string[] } & (
  | { readonly kind: "honoured" }
  | { readonly kind: "honoured with a driver" }
  | { readonly kind: "refused"; readonly event: string }
  | { readonly kind: "not the kubelet's"; readonly reason: string }
);

/** The corpus must set each such field. The scenarios show what a snapshot cannot. */
function honoured(fields: readonly string[], ...scenarios: string[]): Verdict {
  return { kind: "honoured", fields, scenarios };
}

/** The corpus has no drivers or servers, so the scenarios alone show these. */
function withDriver(fields: readonly string[], ...scenarios: [string, ...string[]]): Verdict {
  return { kind: "honoured with a driver", fields, scenarios };
}

function refused(fields: readonly string[], event: string, ...scenarios: [string, ...string[]]): Verdict {
  return { kind: "refused", fields, event, scenarios };
}

function notOurs(fields: readonly string[], reason: string, ...scenarios: string[]): Verdict {
  return { kind: "not the kubelet's", fields, reason, scenarios };
}

/** Each of the names, which are set apart by spaces, under each of the parents. */
function under(parents: readonly string[], names: string): string[] {
  return parents.flatMap((parent) => names.split(" ").map((name) => `${parent}.${name}`));
}

const PLANNED = ["containers", "initContainers"];
const ALL = [...PLANNED, "ephemeralContainers"];
const NODE_AFFINITY = ["affinity.nodeAffinity"];

const IGNORED = "a field that is not honoured gets an event that names it, and the pod runs";
const HELD_BACK = "a container that needs a variable from a file or an unknown volume is held back, and told why";

export const verdicts: readonly Verdict[] = [
  honoured(
    under(ALL, "name command args workingDir"),
    "command, args and workingDir replace the image's own, and $(VAR) is expanded in them",
  ),
  honoured(
    under(ALL, "env envFrom"),
    "variables come from ConfigMaps and Secrets, whole or by key, and env wins over envFrom",
    "field references give the pod's names, labels and addresses",
    "resource references round up exactly, and a missing limit is the node's allocatable",
  ),
  honoured(
    under(ALL, "stdin stdinOnce tty"),
    "stdin stays open for an attach, stdinOnce closes it after that, and tty gives a terminal",
  ),
  honoured(
    under(ALL, "terminationMessagePath terminationMessagePolicy"),
    "a termination message comes from its file, or on request from the log of a failure",
  ),
  honoured(
    [...under(ALL, "image imagePullPolicy"), "imagePullSecrets"],
    "IfNotPresent and Never keep the image that the node has, while Always follows the tag",
    "pull secrets of both formats are tried in turn, and a missing one is only a warning",
  ),
  honoured(["enableServiceLinks", "serviceAccountName"]),
  honoured(
    ["hostNetwork", "hostname", "subdomain", "setHostnameAsFQDN", "hostAliases", "dnsPolicy", "dnsConfig"],
    "hostname, subdomain and hostAliases make the managed hosts file",
    "each DNS policy gives its resolv.conf, with dnsConfig on top",
  ),
  honoured(under(PLANNED, "ports"), "a hostPort leads from the node to the pod, on its hostIP and protocol alone"),
  honoured(
    ["restartPolicy", "initContainers.restartPolicy", "ephemeralContainers.targetContainerName"],
    "sidecars start in turn with init containers, and stop last and in reverse",
    "an ephemeral container sees its target's processes, never restarts, and does not count for readiness",
  ),
  honoured(
    ["terminationGracePeriodSeconds", "activeDeadlineSeconds", "readinessGates"],
    "a second deletion shortens the grace period",
    "activeDeadlineSeconds fails a pod whatever its restart policy and exit code, also when set later",
  ),
  honoured(
    under(PLANNED, "lifecycle.postStart lifecycle.preStop"),
    "exec hooks run after the start and before SIGTERM, and postStart holds back the next container",
    "HTTP hooks send their headers, take any status, and fall back from HTTPS without Authorization",
    "a sleep hook delays SIGTERM",
  ),
  honoured(
    under(PLANNED, "startupProbe livenessProbe readinessProbe"),
    "a gRPC probe asks about its service, and follows the answer both ways",
    "only an unbroken run as long as the threshold changes readiness",
    "no probe runs before initialDelaySeconds",
    "a failed probe stops its container within the probe's own grace period, after its preStop hook",
  ),
  honoured(
    [...under(PLANNED, "resources resizePolicy"), "resources", "overhead", "runtimeClassName"],
    "resizePolicy RestartContainer restarts for that resource alone, also when only its request changes",
    "a RuntimeClass's overhead is added to the pod's cgroup, and not to its container's",
  ),
  honoured(
    [...under(ALL, "securityContext"), "securityContext", "hostPID", "hostIPC", "hostUsers", "shareProcessNamespace"],
    "runAsNonRoot refuses root and a user that is only a name, and accepts a number",
    "supplementalGroupsPolicy Strict leaves out the image's groups, or fails where it cannot",
    "a local PersistentVolume keeps its data, and fsGroupChangePolicy decides whether it is walked",
  ),
  honoured(
    [
      ...under(ALL, "volumeMounts"),
      ...under(["volumes"], "name emptyDir hostPath configMap secret downwardAPI projected persistentVolumeClaim"),
    ],
    "a pod over its emptyDir's sizeLimit is evicted, as no disruption",
    "every hostPath type accepts its own kind of file",
    "mounts propagate into a container, out of it, or not at all",
    "recursiveReadOnly reaches the mounts inside a volume, or fails where it cannot",
  ),
  honoured(
    [
      ...["nodeName", "nodeSelector", "os", "tolerations", "priority", "priorityClassName"],
      ...under(NODE_AFFINITY, "requiredDuringSchedulingIgnoredDuringExecution"),
    ],
    "nodeSelector and node affinity are checked against the Node's newest labels",
    "a pod for another operating system is rejected",
    "a NoExecute taint rejects a pod that does not tolerate it, but no static pod",
    "a critical pod preempts as few as it must, and an ordinary one is rejected",
  ),

  refused(
    [
      ...["hostnameOverride", "containers.restartPolicy", "initContainers.ports.hostPort"],
      ...under(PLANNED, "restartPolicyRules lifecycle.stopSignal"),
    ],
    "FieldIgnored",
    IGNORED,
  ),
  refused(under(ALL, "env.valueFrom.fileKeyRef"), "Failed", HELD_BACK),
  refused(["volumes.image"], "FailedMount", HELD_BACK),
  refused(
    under(["volumes"], "cephfs flocker gitRepo glusterfs photonPersistentDisk quobyte rbd scaleIO storageos"),
    "FailedMount",
    "a volume of a type that Kubernetes has dropped is refused by name",
  ),
  refused(
    under(["volumes.projected.sources"], "clusterTrustBundle podCertificate"),
    "InvalidManifest",
    "the certificate projections, which an API server drops by default, are refused in a manifest",
  ),
  refused(under(PLANNED, "lifecycle.postStart.tcpSocket"), "FailedPostStartHook", "a tcpSocket hook fails"),
  refused(under(PLANNED, "lifecycle.preStop.tcpSocket"), "FailedPreStopHook", "a tcpSocket hook fails"),

  notOurs(
    [
      ...["schedulerName", "schedulingGates", "preemptionPolicy", "topologySpreadConstraints"],
      ...under(["affinity"], "podAffinity podAntiAffinity"),
      ...under(NODE_AFFINITY, "preferredDuringSchedulingIgnoredDuringExecution"),
    ],
    "Only the scheduler reads it.",
  ),
  notOurs(["tolerations.tolerationSeconds"], "The taint eviction controller keeps the time."),
  notOurs(["serviceAccount"], "The API server copies it to serviceAccountName."),
  notOurs(["automountServiceAccountToken"], "The API server turns it into a projected volume."),
  notOurs(
    ["volumes.ephemeral.volumeClaimTemplate"],
    "A controller makes a claim from it, and the kubelet mounts that claim.",
    "a generic ephemeral volume is mounted once its claim has been made and bound",
  ),
  notOurs([...under(ALL, "securityContext.windowsOptions"), "securityContext.windowsOptions"], "It is for Windows."),
  notOurs(
    [
      ...under(["ephemeralContainers"], "ports resources resizePolicy restartPolicy restartPolicyRules lifecycle"),
      ...under(["ephemeralContainers"], "startupProbe livenessProbe readinessProbe"),
      ...under(["ephemeralContainers.volumeMounts"], "subPath subPathExpr"),
      ...under(PLANNED, "readinessProbe.terminationGracePeriodSeconds"),
      "resources.claims",
    ],
    "The schema shares a type with another place, but the API server forbids the field here.",
  ),

  withDriver(["volumes.csi"], "an inline csi volume gets its secret and tokens, and is published again and again"),
  withDriver(["volumes.nfs"], "an nfs volume is mounted with its options, and its data outlives the pod"),
  withDriver(
    under(
      ["volumes"],
      "awsElasticBlockStore azureDisk azureFile cinder gcePersistentDisk portworxVolume vsphereVolume",
    ),
    "each migrated in-tree volume goes to its CSI driver, under the handle that the attach controller gives it",
  ),
  withDriver(under(ALL, "volumeDevices"), "volumeDevices gives a container a driver's raw block volume"),
  withDriver(
    ["securityContext.seLinuxChangePolicy"],
    "fsGroupPolicy says who gives a volume to the pod's group, and seLinuxChangePolicy needs SELinux",
  ),
  refused(
    under(["volumes"], "iscsi fc flexVolume"),
    "FailedMount",
    "an in-tree volume type that has no CSI driver is refused by name",
  ),
  withDriver(
    ["resourceClaims", ...under(PLANNED, "resources.claims")],
    "each container gets the devices of the claims and requests that it names",
  ),
];
