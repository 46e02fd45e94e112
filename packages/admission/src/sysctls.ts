import { KubeletError } from "@kubelet-ts/base";
import { goQuote, type Pod, type Verdict } from "@kubelet-ts/kube-model";

/** Each is private to a pod since Linux 4.15 at the latest, which is older than any kernel that Node runs on. */
const SAFE_SYSCTLS = [
  "kernel.shm_rmid_forced",
  "net.ipv4.ip_local_port_range",
  "net.ipv4.ip_local_reserved_ports",
  "net.ipv4.ip_unprivileged_port_start",
  "net.ipv4.ping_group_range",
  "net.ipv4.tcp_fin_timeout",
  "net.ipv4.tcp_keepalive_intvl",
  "net.ipv4.tcp_keepalive_probes",
  "net.ipv4.tcp_keepalive_time",
  "net.ipv4.tcp_rmem",
  "net.ipv4.tcp_syncookies",
  "net.ipv4.tcp_wmem",
];

const IPC_SYSCTL = /^(kernel\.(sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)\*?$|fs\.mqueue\.)/;

/** As in sysctl.d(5), a name whose first separator is a slash has its dots and slashes swapped. */
function dotted(name: string): string {
  return /^[^.]*\//.test(name) ? name.replace(/[./]/g, (separator) => (separator === "." ? "/" : ".")) : name;
}

function namespaceOf(name: string): "IPC" | "Net" | undefined {
  if (name.startsWith("net.")) return "Net";
  return IPC_SYSCTL.test(name) ? "IPC" : undefined;
}

function covers(pattern: string, name: string): boolean {
  return pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern;
}

/** Throws for a pattern that would let a pod change the whole machine. */
export function createSysctlCheck(allowedUnsafe: readonly string[]): (pod: Pod) => Verdict | undefined {
  const patterns = [...SAFE_SYSCTLS, ...allowedUnsafe.map(dotted)];
  const machineWide = patterns.find((pattern) => !namespaceOf(pattern));
  if (machineWide !== undefined) {
    throw new KubeletError(
      "INVALID_SYSCTL",
      `allowedUnsafeSysctls: ${goQuote(machineWide)} is not known to be namespaced; ` +
        "allowed are kernel.shm*, kernel.msg*, kernel.sem, fs.mqueue.* and net.*",
    );
  }

  function objectionTo(name: string, { spec }: Pod): string | undefined {
    const pattern = patterns.find((each) => covers(each, name));
    if (pattern === undefined) return "not allowlisted";
    const namespace = namespaceOf(pattern);
    const shared = namespace === "Net" ? spec.hostNetwork : spec.hostIPC;
    return shared ? `not allowed with host ${namespace} enabled` : undefined;
  }

  return (pod) => {
    for (const name of (pod.spec.securityContext?.sysctls ?? []).map((sysctl) => dotted(sysctl.name))) {
      const objection = objectionTo(name, pod);
      if (objection) return { reason: "SysctlForbidden", message: `forbidden sysctl: ${goQuote(name)} ${objection}` };
    }
    return undefined;
  };
}
