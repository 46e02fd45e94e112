import {
  codeOf,
  KubeletError,
  messageOf,
  runTogether,
  silentLogger,
  sleep,
  systemClock,
  withTimeout,
  type Clock,
  type Logger,
  type Service,
} from "@kubelet-ts/base";
import { systemHost, type Host, type RunResult } from "@kubelet-ts/host";

export interface UtilChainsOptions {
  host?: Pick<Host, "processes">;
  clock?: Clock;
  logger?: Logger;
}

interface Family {
  readonly program: string;
  readonly chains: readonly (readonly [table: string, chain: string])[];
  /** In the filter table. Each goes at the head of its chain. */
  readonly rules: readonly (readonly string[])[];
}

/** Tells kube-proxy and others whether the node uses the legacy or the nftables back end. */
const HINT = "KUBE-IPTABLES-HINT";
/** Is empty, and goes missing when a firewall's reload has flushed everything. */
const CANARY = "KUBE-KUBELET-CANARY";
const FIREWALL = "KUBE-FIREWALL";

/** kube-proxy turns `route_localnet` on, which would open the node's loopback to its neighbours. It keeps this very rule. */
const LOCALNET_RULE = [
  ...[FIREWALL, "-m", "comment", "--comment", "block incoming localnet connections"],
  ...["--dst", "127.0.0.0/8", "!", "--src", "127.0.0.0/8"],
  ...["-m", "conntrack", "!", "--ctstate", "RELATED,ESTABLISHED,DNAT", "-j", "DROP"],
];

const FAMILIES: readonly Family[] = [
  {
    program: "iptables",
    chains: [
      ["mangle", HINT],
      ["filter", FIREWALL],
    ],
    rules: [LOCALNET_RULE, ["INPUT", "-j", FIREWALL], ["OUTPUT", "-j", FIREWALL]],
  },
  { program: "ip6tables", chains: [["mangle", HINT]], rules: [] },
];

/** Under the legacy back end, no event tells of a flush. */
const PERIOD_MS = 60_000;
const LOCK_WAIT_SECONDS = 5;
const TIMEOUT_MS = 30_000;
/** iptables' exit code for a chain or rule that is not there, or a chain that is there already. */
const DECLINED = 1;

/** The kubelet's `makeIPTablesUtilChains`: makes the chains, and makes them again after a flush. */
export function createUtilChains(options: UtilChainsOptions = {}): Service {
  const { host = systemHost, clock = systemClock, logger = silentLogger } = options;

  async function call(program: string, args: readonly string[], signal: AbortSignal): Promise<RunResult> {
    const result = await withTimeout(clock, TIMEOUT_MS, signal, (timed) =>
      host.processes.run(program, ["-w", String(LOCK_WAIT_SECONDS), ...args], {}, timed),
    );
    const mayDecline = !args.includes("-I");
    if (result.exitCode === 0 || (result.exitCode === DECLINED && mayDecline)) return result;
    throw new KubeletError("IPTABLES_FAILED", `${program} ${args.join(" ")}: ${result.stderr.trim()}`);
  }

  async function setUp({ program, chains, rules }: Family, signal: AbortSignal): Promise<void> {
    for (const [table, chain] of chains) await call(program, ["-t", table, "-N", chain], signal);
    for (const rule of rules) {
      const { exitCode } = await call(program, ["-C", ...rule], signal);
      if (exitCode !== 0) await call(program, ["-I", ...rule], signal);
    }
    // The one that is watched comes last, so that it stands for all the rest.
    for (const table of ["filter", "nat", "mangle"]) await call(program, ["-t", table, "-N", CANARY], signal);
  }

  async function keep(family: Family, signal: AbortSignal): Promise<void> {
    const { program } = family;
    let hasFailed = false;
    for (let isFirst = true; ; isFirst = false) {
      try {
        const isIntact =
          !isFirst && !hasFailed && (await call(program, ["-t", "mangle", "-S", CANARY], signal)).exitCode === 0;
        if (!isIntact) await setUp(family, signal);
        hasFailed = false;
      } catch (error) {
        signal.throwIfAborted();
        if (!hasFailed) logger.warn("Could not set up iptables", { program, err: messageOf(error) });
        hasFailed = true;
        // A node may well do without iptables.
        if (codeOf(error) === "ENOENT") return;
      }
      await sleep(clock, PERIOD_MS, signal);
    }
  }

  return runTogether(...FAMILIES.map((family): Service => ({ run: (signal) => keep(family, signal) })));
}
