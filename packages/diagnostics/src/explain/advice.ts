import { findContainer, type Pod, type Wait } from "@kubelet-ts/kube-model";
import type { Finding } from "./report.ts";

export type Advice = Pick<Finding, "summary" | "fix" | "nextTry"> & {
  /** The message only says what is going on, and is no error. */
  readonly isRoutine?: boolean;
};

interface Subject {
  readonly namespace: string;
  readonly image: string;
  readonly reason: string;
  readonly message: string;
}

/** Patterns for the reason and the message. The advice also gets what the latter captured. */
type Rule = readonly [reason: RegExp, message: RegExp, advise: (subject: Subject, ...captured: string[]) => Advice];

const ANY = /^/;
const PULL = /^(ErrImagePull|ImagePullBackOff|RegistryUnavailable)$/;
const NEEDS_OBJECT = /^(FailedMount|CreateContainerConfigError)$/;

export const NETWORK_FIX =
  "Install a CNI plugin, or find out why its pod has not written a config to /etc/cni/net.d. Pods on the host network start without one.";
export const RUNTIME_FIX = "See whether the runtime runs (systemctl status containerd, or crio), and read its log.";

const kindOf = (word: string): string => (word.toLowerCase() === "secret" ? "Secret" : "ConfigMap");
const volumeIn = (message: string): string => /volume "([^"]+)"/.exec(message)?.[1] ?? "";
const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function fixOfSlowVolume(what: string): string | undefined {
  if (/registered CSI drivers/.test(what))
    return "Run the driver's node plugin on this node, and read the log of its registrar.";
  if (/CSI driver/.test(what)) return "Read the log of the driver's pod on this node.";
  if (/attached/.test(what)) return "Describe the VolumeAttachment. The volume may still be attached to another node.";
  if (/NFS server/.test(what)) return "Check that this node reaches the server, and that the path is exported to it.";
  if (/filesystem of/.test(what))
    return "If this lasts, the mount there is hung: bring back its server or device, or take it off with umount -f.";
  return undefined;
}

function cannotPull({ image }: Subject): Advice {
  return {
    summary: `Cannot pull the image ${image}`,
    fix: "Check the registry's name, and that this node reaches it: DNS, firewall, and the runtime's proxy settings.",
  };
}

/** The message says all that there is to say. */
const routine =
  (fix: string) =>
  ({ message }: Subject): Advice => ({ summary: capitalised(message), isRoutine: true, fix });

/** An image called `authorizer:403` must not pass for the registry's answer. */
function withoutNames(message: string, image: string): string {
  return message
    .replaceAll(`"${image}"`, "")
    .split(" ")
    .filter((word) => !word.includes("/"))
    .join(" ");
}

/** The first that matches is taken. */
// prettier-ignore
const RULES: readonly Rule[] = [
  [NEEDS_OBJECT, /(secret|configmap) "([^"]+)" not found/i, ({ namespace }, kind, name) => ({
    summary: `Waiting for the ${kindOf(kind)} ${namespace}/${name}, which does not exist`,
    nextTry: "as soon as it is created",
    fix: `Create the ${kindOf(kind)} "${name}" in the namespace ${namespace}, or mark the pod's use of it as optional.`,
  })],
  [NEEDS_OBJECT, /couldn't find key (\S+) in (\w+) (\S+)/, (_, key, kind, name) => ({
    summary: `Waiting for the key "${key}" in the ${kind} ${name}`,
    fix: `Add that key to the ${kind}, or correct the key in the pod.`,
  })],
  [/^FailedMount$/, /non-existent \w+ key: (\S+)/, ({ message }, key) => ({
    summary: `The volume "${volumeIn(message)}" asks for the key "${key}", which its source lacks`,
    fix: "Add that key to the ConfigMap or Secret, or correct the volume's items.",
  })],
  [/^FailedMount$/, /hostPath type check failed: (.+) is not an? (.+)/, (_, path, kind) => ({
    summary: `Waiting for the ${kind} ${path} on this node`,
    fix: "Create it, or change the volume's hostPath.type. DirectoryOrCreate and FileOrCreate make what is missing.",
  })],
  [/^FailedMount$/, /persistentvolumeclaims "([^"]+)" not found/, ({ namespace }, name) => ({
    summary: `Waiting for the PersistentVolumeClaim ${namespace}/${name}, which does not exist`,
    fix: "Create the claim, or correct the volume's claimName.",
  })],
  [/^(MountingVolume|FailedMount)$/, /: (?:still )?waiting for (.+)/, ({ message }, what) => ({
    summary: `The volume "${volumeIn(message)}" is waiting for ${what}`,
    isRoutine: !message.includes("still waiting"),
    nextTry: "none is needed; this one goes on",
    fix: fixOfSlowVolume(what),
  })],
  [/^FailedMount$/, ANY, ({ message }) => ({
    summary: `Cannot set up the volume "${volumeIn(message)}"`,
    fix: "Correct the volume, or the claim or storage that the error names.",
  })],
  [/^FailedUnmount$/, ANY, () => ({
    summary: "Cannot take down its volumes",
    nextTry: "within 30s",
    fix: "End the process that holds the mount (fuser -m PATH), or bring back its server or CSI driver.",
  })],

  // A failure to fetch a token reads "failed to authorize", whatever its cause, so those causes come first.
  [PULL, /x509|certificate|HTTP response to HTTPS/i, ({ image }) => ({
    summary: `Cannot trust the registry of ${image}`,
    fix: "Give the runtime the registry's authority, or its plain-HTTP address (containerd: /etc/containerd/certs.d).",
  })],
  [PULL, /no space left/i, ({ image }) => ({
    summary: `There is no room for the image ${image}`,
    fix: "Free space on the runtime's disk, or lower imageGCHighThresholdPercent.",
  })],
  [PULL, /QPS exceeded|too ?many ?requests/i, ({ image }) => ({
    summary: `The pull of ${image} ran into a rate limit`,
    fix: "Wait. If it recurs, raise registryPullQPS, or for the registry's own limit log in or use a mirror.",
  })],
  [PULL, /dial tcp|no such host|handshake timeout|deadline exceeded|connection re(set|fused)/i, cannotPull],
  [PULL, /unauthorized|authoriz|forbidden|denied|\b40[13]\b/i, ({ image }) => ({
    summary: `The registry refuses to hand out the image ${image}`,
    fix: "Give the pod imagePullSecrets with a login that may read it. Some registries also answer so for a misspelt name.",
  })],
  [PULL, /not found|manifest unknown|no match for platform/i, ({ image }) => ({
    summary: `The registry has no image ${image}`,
    fix: "Correct the image's name or tag, or push it, for this node's architecture.",
  })],
  [PULL, ANY, cannotPull],
  [/^SignatureValidationFailed$/, ANY, ({ image }) => ({
    summary: `The signature of ${image} is not accepted`,
    fix: "Sign the image with a key that the runtime's policy trusts.",
  })],
  [/^InvalidImageName$/, ANY, ({ image }) => ({
    summary: `"${image}" is not the name of an image`,
    nextTry: "when the pod's image changes",
    fix: "Write it as [REGISTRY/]NAME[:TAG], with the name in lower case.",
  })],
  [/^ErrImageNeverPull$/, ANY, ({ image }) => ({
    summary: `The image ${image} is not on this node, and may not be pulled`,
    fix: "Load the image into the runtime, or change imagePullPolicy from Never.",
  })],
  [/^ImageInspectError$/, ANY, ({ image }) => ({ summary: `The runtime cannot look up the image ${image}`, fix: RUNTIME_FIX })],

  [/^CreateContainerConfigError$/, /runAsNonRoot|non-root policy/, () => ({
    summary: "It must not run as root, and nothing says that it will not",
    fix: "Set securityContext.runAsUser to a number above 0, or give the image a numeric USER.",
  })],
  [/^CreateContainerConfigError$/, ANY, () => ({
    summary: "Its configuration cannot be put together",
    fix: "Correct the field or the object that the error names.",
  })],
  [/^(Run|Create)ContainerError$/, /executable file not found|exec: .*(no such file|permission denied)|no command specified/, () => ({
    summary: "Its command cannot be run",
    fix: "Correct the container's command, or use an image that has that program.",
  })],
  [/^(Run|Create)ContainerError$/, ANY, () => ({
    summary: "The runtime cannot start it",
    fix: "Check its command, mounts, limits and security settings against the runtime's error.",
  })],
  [/^PostStartHookError$/, ANY, () => ({
    summary: "It was stopped because its postStart hook failed",
    fix: "Correct the hook. It runs right after the start, so it cannot count on the program being up.",
  })],

  [/^NetworkNotReady$/, ANY, () => ({ summary: "Waiting for the pod network", nextTry: "as soon as the network is ready", fix: NETWORK_FIX })],
  [/^RuntimeNotReady$/, ANY, () => ({ summary: "Waiting for the container runtime", nextTry: "as soon as the runtime is ready", fix: RUNTIME_FIX })],
  [/^CreatePodSandboxError$/, /no runtime for "([^"]+)"|runtimeclass\S* "([^"]+)" not found/, (_, handler, name) => ({
    summary: handler ? `The runtime has no handler "${handler}"` : `The RuntimeClass "${name}" does not exist`,
    fix: "Correct the pod's runtimeClassName, or add the class and its handler to the runtime's configuration.",
  })],
  [/^CreatePodSandboxError$/, /setup network|network namespace|cni/i, () => ({
    summary: "The CNI plugin cannot give it a network",
    fix: "Read the log of the CNI plugin. It may be missing from /opt/cni/bin, or have run out of addresses.",
  })],
  [/^(CreatePodSandboxError|SandboxBackOff)$/, ANY, () => ({
    summary: "The runtime cannot keep a sandbox for it",
    fix: "Check that the runtime has its pause image and the kubelet's cgroup driver, and read its log.",
  })],
  [/^FailedCreatePodContainer$/, ANY, () => ({
    summary: "Its cgroup cannot be made",
    fix: "Check that the cgroup driver suits this machine, and that the cgroup named in the error can be written.",
  })],
  [/^(KillContainerError|KillPodSandboxError)$/, ANY, () => ({
    summary: "The runtime cannot stop it",
    fix: "Look for a process that is stuck in the kernel (state D), often on a hung mount, and read the runtime's log.",
  })],
  [/DynamicResources$/, ANY, ({ reason }) => ({
    summary: "Waiting for the driver of its resource claims",
    isRoutine: !reason.startsWith("Failed"),
    fix: "If this lasts, check that the claims are allocated, and read the log of their driver on this node.",
  })],
  [/^(WaitingForDevicePlugin|DevicesUnknown)$/, ANY, routine("If this lasts, check that the device plugin runs on this node.")],
  [/^AllocatingResources$/, ANY, routine("If this lasts, a device plugin does not answer. Read its log.")],
  [/^(WaitingForResources|PredecessorRunning)$/, ANY, routine("If this lasts, `kubelet explain` lists the pods that are ahead of it, and what they wait for.")],
  [/^SourceNotSynced$/, ANY, routine("If this lasts, `kubelet explain` says why the source cannot be read.")],
  [/^UnmountingVolumes$/, ANY, routine("If this lasts, a mount is hung or a CSI driver does not answer.")],
  [/^ResizeError$/, ANY, () => ({ summary: "Its resize cannot be carried out", fix: "Ask for a size above what it uses now." })],
  [/^(SyncFailed|ActionFailed)$/, ANY, () => ({ summary: "The kubelet's last try at it failed", fix: "See the node's troubles, and the kubelet's log." })],
  [/^Failed|Error$/, ANY, ({ reason }) => ({ summary: `It is held up by ${reason}`, fix: "Correct what the error names, and read the kubelet's log." })],
];

export function adviseOnWait(pod: Pod, { reason, message, container }: Wait): Advice {
  const { image = "" } = (container && findContainer(pod, container)) || {};
  const said = PULL.test(reason) ? withoutNames(message, image) : message;
  for (const [reasons, messages, advise] of RULES) {
    const found = reasons.test(reason) && messages.exec(said);
    if (found) return advise({ namespace: pod.metadata.namespace, image, reason, message }, ...found.slice(1));
  }
  return { summary: capitalised(message), isRoutine: true };
}

// prettier-ignore
const VERDICT_FIXES: readonly (readonly [reasonAndMessage: RegExp, fix: string])[] = [
  [/^OutOfpods/, "Remove other pods, or raise maxPods."],
  [/^OutOf/, "Lower its requests, or leave the choice of node to the scheduler."],
  [/^NodePorts/, "Another pod here has that hostPort. Choose another port or another node."],
  [/^NodeAffinity|^PodOS/, "Match its nodeSelector, affinity and os to this node's labels, or run it elsewhere."],
  [/^TaintToleration/, "Give it a toleration for the node's taint."],
  [/^SysctlForbidden/, "Drop the sysctl, or list it in the kubelet's allowedUnsafeSysctls."],
  [/^AppArmor/, "Enable AppArmor on this node, or drop the pod's profile."],
  [/^Evicted (?!The node)/, "Raise the limit that it went over, or make it write less."],
  [/^Evicted/, "Free what the node is short of. A pod that stays within its requests is evicted last."],
  [/^Preempting/, "It made way for a critical pod. Leave room for those, or raise its priority."],
  [/^DeadlineExceeded/, "Raise activeDeadlineSeconds, or find out why it took so long."],
  [/^(TopologyAffinityError|SMTAlignmentError)/, "Ask for amounts that the node's CPU and topology policies can align."],
  [/^UnexpectedAdmissionError/, "Check the device plugin or the resource that the error names."],
];

export function fixOfVerdict(reason: string, message: string): string {
  const [, fix] = VERDICT_FIXES.find(([pattern]) => pattern.test(`${reason} ${message}`)) ?? [];
  return [fix, "This pod will not run again; a new one must take its place."].filter(Boolean).join(" ");
}
