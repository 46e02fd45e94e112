import { posix } from "node:path";
import { abortable, type Clock } from "@kubelet-ts/base";
import { DEFAULT_MAX_OUTPUT_BYTES, readAll, tooLarge } from "../bytes.ts";
import { errnoError } from "../errno.ts";
import { createForeign, directCalls, invoke } from "../foreign.ts";
import type { FileKind, Files, FilesystemUsage, Host, Machine, Mounts, RunOptions, RunResult } from "../host.ts";
import { leaveCgroups, V1_HIERARCHIES } from "./fake-cgroups.ts";
import { createFakeFiles, type ImmediateFiles, type Immediate } from "./fake-files.ts";
import { createFakeKernel, type FakeKernel } from "./fake-kernel.ts";
import { FAKE_MACHINE, FAKE_MACHINE_FILES } from "./fake-machine.ts";
import { createFakeMounts, mountAt } from "./fake-mounts.ts";
import { createFileTree } from "./file-tree.ts";

export interface FakeHostOptions {
  clock: Clock;
  /** What is mounted at `/sys/fs/cgroup`: v2 by default. */
  cgroupVersion?: 1 | 2;
  machine?: Partial<Machine>;
}

export type FakeCommand = (
  args: readonly string[],
  options: RunOptions,
  signal: AbortSignal,
) => Partial<RunResult> | Promise<Partial<RunResult>>;

/** `path` is a mount's target, or else the call's first argument. A batch is intercepted once for each path. */
export type Interceptor = (operation: keyof Files | keyof Mounts, path: string) => void | Promise<void>;

/** A machine in memory, seen as root. */
export interface FakeHost extends Host {
  readonly kernel: FakeKernel;
  /** The file and mount calls done at once and never intercepted, for a test to arrange and to look. */
  readonly now: ImmediateFiles & { readonly mounts: Immediate<Mounts> };
  /** Writes a file, with the folders above it. */
  put(path: string, data: string | Uint8Array): void;
  /** Makes a socket, a device or a pipe, with the folders above it. */
  putSpecial(path: string, kind: FileKind): void;
  /** While a mount is busy it cannot be unmounted. */
  setBusy(target: string, busy: boolean): void;
  /** Runs before each file or mount call. It can count the call, throw to fail it, or hold it up. */
  intercept: Interceptor | undefined;
  /** The programs that exist, by the name or path that they are run with. */
  readonly commands: Map<string, FakeCommand>;
  /** A killed process also leaves every `cgroup.procs`. */
  readonly killedPids: readonly number[];
  usage: FilesystemUsage;
  openFilesLimit: number;
}

const GIB = 2 ** 30;

function deferred<Port>(calls: Record<keyof Port, unknown>, intercept: () => Interceptor | undefined): Port {
  const entries = Object.entries(calls) as [keyof Files, (...args: unknown[]) => unknown][];
  const wrapped = entries.map(([name, call]) => [
    name,
    async (...args: [(string | string[] | { target: string })?]) => {
      const [first = ""] = args;
      for (const each of [first].flat()) await intercept()?.(name, typeof each === "string" ? each : each.target);
      return call(...args);
    },
  ]);
  return Object.fromEntries(wrapped) as Port;
}

function mountCgroups(now: FakeHost["now"], version: 1 | 2): void {
  const root = "/sys/fs/cgroup";
  const type = version === 2 ? "cgroup2" : "tmpfs";
  now.makeDir(root);
  now.mounts.mount({ source: type, target: root, type });
  for (const hierarchy of version === 1 ? V1_HIERARCHIES : []) {
    now.makeDir(`${root}/${hierarchy}`);
    now.mounts.mount({ source: "cgroup", target: `${root}/${hierarchy}`, type: "cgroup", data: hierarchy });
    if (hierarchy.includes(",")) for (const name of hierarchy.split(",")) now.symlink(hierarchy, `${root}/${name}`);
  }
  if (version === 1) now.write(`${root}/cpuset/cpuset.cpus`, "0-3\n");
  if (version === 1) now.write(`${root}/cpuset/cpuset.mems`, "0\n");
}

export function createFakeHost({ clock, cgroupVersion = 2, machine }: FakeHostOptions): FakeHost {
  const tree = createFileTree(clock);
  const files = createFakeFiles(tree, clock, () => host.usage);
  const mounts = createFakeMounts(tree, files);
  const later = deferred<Files>(files, () => host.intercept);
  const killedPids: number[] = [];

  const host: FakeHost = {
    files: {
      ...later,
      watch: files.watch,
      async write(path, data, options) {
        const isWhole = typeof data === "string" || data instanceof Uint8Array;
        await later.write(path, isWhole ? data : await readAll(data, Infinity), options);
      },
    },
    mounts: deferred<Mounts>(mounts, () => host.intercept),
    foreign: (homeDir) =>
      createForeign(
        host,
        (call, args, signal) => abortable(invoke(directCalls(host.files, host.mounts), call, args, signal), signal),
        homeDir,
      ),
    machine: { ...FAKE_MACHINE, ...machine },
    kernel: createFakeKernel(files),
    processes: {
      async run(command, args, options, signal) {
        signal.throwIfAborted();
        const program = host.commands.get(command);
        if (!program) throw errnoError("ENOENT", "spawn", command);
        const given = await abortable(Promise.resolve(program(args, options, signal)), signal);
        const { exitCode = 0, stdout = "", stderr = "" } = given;
        const { maxOutputBytes = DEFAULT_MAX_OUTPUT_BYTES } = options;
        if ([stdout, stderr].some((text) => Buffer.byteLength(text) > maxOutputBytes)) {
          throw tooLarge(`the output of ${command}`, maxOutputBytes);
        }
        return { exitCode, stdout, stderr };
      },
      kill(pid) {
        killedPids.push(pid);
        for (const { root } of tree.mounts) leaveCgroups(tree, root, pid);
      },
      setOwnOomScoreAdjust: (score) => host.files.write("/proc/self/oom_score_adj", `${score}\n`),
      async setOwnOpenFilesLimit(limit) {
        host.openFilesLimit = limit;
      },
    },
    now: { ...files, mounts },
    put(path, data) {
      files.makeDir(posix.dirname(path));
      files.write(path, data);
    },
    putSpecial(path, kind) {
      files.makeDir(posix.dirname(path));
      const place = tree.locate(path, "mknod");
      tree.link(place, tree.newInode(kind, 0o600, place.parent));
    },
    setBusy(target, busy) {
      mountAt(tree, target, "open").busy = busy;
    },
    intercept: undefined,
    commands: new Map(),
    killedPids,
    usage: { capacityBytes: 100 * GIB, freeBytes: 80 * GIB, availableBytes: 75 * GIB, inodes: 6e6, freeInodes: 5e6 },
    openFilesLimit: 1024,
  };

  for (const [path, text] of Object.entries(FAKE_MACHINE_FILES)) host.put(path, text);
  for (const path of ["/tmp", "/run", "/var/lib", "/var/log"]) files.makeDir(path);
  mountCgroups(host.now, cgroupVersion);
  return host;
}
