import type { Difference } from "./findings.ts";
import { PRIVATE_IMAGE } from "./pods.ts";

interface Ignored {
  /** One field, in full. */
  readonly field: string;
  /** The pods or containers that it is ignored for. By default it is ignored for all. */
  readonly subjects?: readonly string[];
  readonly reason: string;
}

const EXEC_HANDLERS = ["exec-handlers/main", "exec-handlers/sidecar"];

const ignored: readonly Ignored[] = [
  {
    field: "CreateContainer.config.annotations.io.kubernetes.container.preStopHandler",
    subjects: EXEC_HANDLERS,
    reason: "It is the same JSON, in which Go writes <, > and & as escapes.",
  },
  {
    field: "event[Unhealthy]",
    subjects: EXEC_HANDLERS,
    reason: "The Go kubelet sometimes runs a readiness probe in a container that it has just stopped.",
  },
  {
    field: "event[FieldIgnored]",
    subjects: ["network"],
    reason: "Neither kubelet maps a sidecar's hostPort. Ours says so.",
  },
  {
    field: "sandbox.annotations.io.kubelet-ts.host-ports",
    reason: "Ours notes a sandbox's ports, which stay taken while it outlives its pod's spec.",
  },
  {
    field: "final.state.terminated.startedAt",
    subjects: ["failed/unstartable"],
    reason: "For a container that never started, the Go kubelet gives the year 1970 and ours gives no time.",
  },
  ...[
    "hostname",
    "logDirectory",
    "dnsConfig.servers[0]",
    "dnsConfig.searches[0]",
    "dnsConfig.searches[1]",
    "dnsConfig.searches[2]",
    "dnsConfig.options",
    "linux.cgroupParent",
    "linux.overhead",
    "linux.resources.cpuPeriod",
    "linux.resources.cpuShares",
    "linux.resources.unified.memory.oom.group",
    "linux.securityContext.namespaceOptions.pid",
    "linux.securityContext.namespaceOptions.usernsOptions.mode",
    "linux.securityContext.seccomp",
  ].map((name) => ({
    field: `sandbox.${name}`,
    subjects: [`placed/${PRIVATE_IMAGE}`],
    reason: "Our pull runs ahead of the sandbox, so it has only the pod's names, labels and annotations.",
  })),
  ...["net/ipv4/ip_local_port_range", "net.ipv4.ip_local_port_range"].map((name) => ({
    field: `sandbox.linux.sysctls.${name}`,
    subjects: ["pod-security/no-profile"],
    reason: "The Go kubelet turns the slashes into dots only in the sync that makes the sandbox, where it counts.",
  })),
  { field: "hook.accept-encoding", reason: "Go's HTTP client offers gzip by itself. A hook's reply is not read." },
  { field: "hook.connection", reason: "Ours closes a hook's connection, and the Go kubelet leaves it idle." },
];

export function isIgnored({ subject, field }: Difference): boolean {
  return ignored.some((entry) => entry.field === field && (entry.subjects?.includes(subject) ?? true));
}
