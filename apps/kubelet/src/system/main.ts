import { codeOf, createLogger, createWakeup, messageOf, systemClock, type Logger } from "@kubelet-ts/base";
import { kubeletVersion, loadConfig, type KubeletConfig, type LoadedConfig } from "@kubelet-ts/config";
import { systemHost } from "@kubelet-ts/host";
import { createKubelet } from "../create-kubelet.ts";
import { systemPorts } from "./ports.ts";
import { SUBCOMMANDS, type Outcome } from "./subcommands.ts";

/** Set by the bundler. */
declare const KUBELET_TS_VERSION: string;

/** The agent is crash-only, so one that is slow to stop may simply be left. */
const MAX_STOP_MS = 3000;

/** A sandboxed machine may refuse any of these, and the agent runs well enough without. */
async function setUpProcess(config: KubeletConfig, logger: Logger): Promise<void> {
  const { files, processes } = systemHost;
  const tolerate = (what: string, call: Promise<void>): Promise<void> =>
    call.catch((error: unknown) => logger.warn(`Could not set ${what}`, { err: messageOf(error) }));
  await tolerate("the process name", files.write("/proc/self/comm", "kubelet"));
  await tolerate("the OOM score", processes.setOwnOomScoreAdjust(config.oomScoreAdj));
  await tolerate("the limit on open files", processes.setOwnOpenFilesLimit(config.maxOpenFiles));
}

/** Waits for the lock file first, so that until then a signal simply ends the process. */
async function arrangeStop(config: KubeletConfig, stop: AbortController, logger: Logger): Promise<void> {
  const stopFor = (cause: string): void => {
    logger.info("Stopping; pods keep running", { cause });
    stop.abort();
    setTimeout(() => process.exit(0), MAX_STOP_MS);
  };
  if (config.lockFile) {
    const { holdLockFile } = await import("./lock-file.ts");
    const giveWay = (): void => stopFor("another process wants the lock file");
    holdLockFile(config.lockFile, logger, config.exitOnLockContention ? giveWay : undefined);
  }
  for (const name of ["SIGTERM", "SIGINT"] as const) process.once(name, () => stopFor(name));
}

/** A SIGHUP that comes before the agent is ready, or during a reload, is kept for the next call. */
function rereadOnHangUp(argv: readonly string[]): (signal: AbortSignal) => Promise<LoadedConfig> {
  const hangUps = createWakeup(systemClock);
  process.on("SIGHUP", hangUps.wake);
  return (signal) => hangUps.wait(signal).then(() => loadConfig(argv, { version: KUBELET_TS_VERSION }));
}

async function run(argv: readonly string[], config: KubeletConfig, warnings: readonly string[]): Promise<number> {
  const nextConfig = rereadOnHangUp(argv);
  let { verbosity } = config.logging;
  const logger = createLogger({
    format: config.logging.format,
    verbosity: () => verbosity,
    write: (line) => process.stderr.write(line),
    clock: systemClock,
    pid: process.pid,
  });
  // A log reader that goes away, as journald does when it restarts, must not take the agent with it.
  process.stderr.on("error", () => {});
  logger.info("Starting", { kubeletVersion: kubeletVersion(KUBELET_TS_VERSION), node: process.version });
  for (const warning of warnings) logger.warn(warning);

  const stop = new AbortController();
  const { signal } = stop;
  try {
    const systemd = process.env["NOTIFY_SOCKET"] ? await import("./systemd.ts") : undefined;
    if (config.features.SystemdWatchdog) void systemd?.feedWatchdog(logger);
    const onReady = (): void => void systemd?.notifyReady(logger);
    const setVerbosity = (level: number): void => void (verbosity = level);
    await arrangeStop(config, stop, logger);
    const ports = await systemPorts(config, KUBELET_TS_VERSION, logger);
    await setUpProcess(config, logger);
    await createKubelet(config, { ...ports, onReady, nextConfig, setVerbosity }).run(signal);
  } catch (error) {
    if (signal.aborted) return 0;
    logger.error("Cannot go on", error, {
      stack: codeOf(error) || !(error instanceof Error) ? undefined : error.stack,
    });
    return 1;
  }
  return 0;
}

function refuse(problems: readonly string[]): number {
  for (const problem of problems) process.stderr.write(`kubelet: ${problem}\n`);
  return 1;
}

/** Waits for the writes, since an exit would drop what a pipe has not taken. Its reader may also leave early. */
async function print({ status, stdout = "", stderr = "" }: Outcome): Promise<number> {
  await new Promise((written) => process.stdout.on("error", written).write(stdout, written));
  await new Promise((written) => process.stderr.on("error", written).write(stderr, written));
  return status;
}

async function main(argv: readonly string[]): Promise<number> {
  const subcommand = SUBCOMMANDS.get(argv[0] ?? "");
  if (subcommand) return print(await subcommand(argv.slice(1), KUBELET_TS_VERSION));
  const loaded = await loadConfig(argv, { version: KUBELET_TS_VERSION });
  switch (loaded.kind) {
    case "print":
      return print({ status: 0, stdout: loaded.text });
    case "invalid":
      return refuse(loaded.problems);
    case "run": {
      const { uid } = systemHost.machine;
      if (uid !== 0) return refuse([`must run as root (user id 0), and runs as user id ${uid}`]);
      return run(argv, loaded.config, loaded.warnings);
    }
  }
}

process.exit(await main(process.argv.slice(2)));
