import { until, type TestNamespace } from "../harness/index.ts";
import type { Findings } from "./findings.ts";

export const CGROUP_FILES = {
  cpu: ["cpu.shares", "cpu.cfs_quota_us", "cpu.cfs_period_us", "cpu.weight", "cpu.max"],
  memory: ["memory.limit_in_bytes", "memory.memsw.limit_in_bytes", "memory.max", "memory.swap.max", "memory.oom.group"],
  pids: ["pids.max"],
};

const cgroupPaths = Object.entries(CGROUP_FILES).flatMap(([controller, files]) =>
  files.flatMap((file) => [`/sys/fs/cgroup/${controller}/${file}`, `/sys/fs/cgroup/${file}`]),
);

const END = "==> end <==";

/** Prints what a container finds around it, in sections with headings like those of `head`. Volumes are under /v. */
export const inspectionScript = String.raw`
exec 2>/dev/null
section() { echo "==> $1 <=="; }
section arguments; printf '%s\n' "$@"
section identity; id
section folder; pwd
section hostname; hostname
section terminal; test -t 0 && echo stdin; test -t 1 && echo stdout
section namespaces; for kind in ipc net pid user uts; do readlink /proc/$$/ns/$kind; done
section privileges; grep -E '^(Umask|Cap...|NoNewPrivs|Seccomp):' /proc/$$/status
section ids; awk '{ print $1, ($2 ? "shifted" : 0), $3 }' /proc/$$/uid_map /proc/$$/gid_map
awk 'BEGIN { for (name in ENVIRON) print "==> env " name " <==\n" ENVIRON[name] }'
awk '{
  propagation = ""; for (i = 7; $i != "-"; i++) { sub(/:.*/, "", $i); propagation = propagation " " $i }
  print "==> mount " $5 " <==\n" $4, $6 propagation, $(i + 1), ($(i + 1) == "tmpfs" ? $(i + 3) : "")
}' /proc/$$/mountinfo
find /v /var/run/secrets /etc/hosts /etc/resolv.conf /dev/termination-log -exec stat -c '==> stat %n <==
%N %F %a %u:%g' {} +
head -v -n 99 /etc/hosts /etc/resolv.conf /proc/self/limits /proc/self/oom_score_adj \
  /proc/sys/kernel/shm_rmid_forced /proc/sys/net/ipv4/ip_local_port_range ${cgroupPaths.join(" ")} \
  $(find -L /v /var/run/secrets -type f ! -path '*/..*')
echo; echo '${END}'
`;

/** A container that still runs may not have printed everything yet. */
export async function inspectionLog(ns: TestNamespace, pod: string, container: string, runs: boolean): Promise<string> {
  const read = (): Promise<string> => ns.logs(pod, { container });
  if (!runs) return read();
  return until(`${pod}/${container} to inspect itself`, () => read().then((log) => log.includes(END) && log));
}

/** What a service account token is good for. The rest of it is new each time. */
function claimsOf(token: string): string {
  const payload = Buffer.from(token.split(".")[1] ?? "", "base64url").toString();
  const claims = JSON.parse(payload) as {
    aud: string[];
    sub: string;
    exp: number;
    iat: number;
    "kubernetes.io": object;
  };
  const { aud, sub, exp, iat, "kubernetes.io": bound } = claims;
  return JSON.stringify({ aud, sub, seconds: exp - iat, bound: { ...bound, warnafter: undefined } });
}

export function noteInspection(findings: Findings, subject: string, log: string): void {
  for (const section of log.replaceAll("\r", "").split(/^==> /m).slice(1)) {
    const [heading = "", text = ""] = section.split(" <==\n");
    // Which file comes last, and so has no blank line after it, is up to the file system.
    findings.note(subject, `inside[${heading}]`, text.trimEnd().replace(/^eyJ[\w-]+\.[\w-]+\.[\w-]+$/, claimsOf));
  }
}
