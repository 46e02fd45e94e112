import type { Cancel } from "@kubelet-ts/base";
import type { Kernel } from "./kernel.ts";

/** The port for the machine. A refusal by the system is thrown with its errno name, as in `codeOf(e) === "ENOENT"`. */
export interface Host {
  readonly files: Files;
  readonly mounts: Mounts;
  readonly processes: Processes;
  readonly machine: Machine;
  readonly kernel: Kernel;
  /** `homeDir` is a folder that the caller cannot work without, so its disk, like that of `/`, is not foreign. */
  foreign(homeDir: string): Foreign;
}

export type FileKind = "file" | "directory" | "symlink" | "socket" | "charDevice" | "blockDevice" | "fifo";

export interface FileInfo {
  readonly kind: FileKind;
  readonly size: number;
  /** Permissions with the setuid, setgid and sticky bits, and without the kind. */
  readonly mode: number;
  readonly uid: number;
  readonly gid: number;
  readonly mtimeMs: number;
  readonly inode: number;
  readonly device: number;
}

export interface DirectoryEntry {
  readonly name: string;
  readonly kind: FileKind;
}

/** Follows its file through a rename or a removal. */
export interface OpenFile {
  /** Gives fewer bytes than asked, or none, at the end of the file. */
  read(position: number, length: number): Promise<Uint8Array>;
  stat(): Promise<FileInfo>;
  close(): Promise<void>;
}

export interface FilesystemUsage {
  readonly capacityBytes: number;
  readonly freeBytes: number;
  /** What is free for a user other than root. */
  readonly availableBytes: number;
  readonly inodes: number;
  readonly freeInodes: number;
}

export interface DiskUsage {
  /** In allocated blocks, so a sparse file counts for little. */
  readonly bytes: number;
  readonly inodes: number;
}

export interface DiskUsageOptions {
  /** Leaves out the top folder itself. */
  contentOnly?: boolean;
  signal?: AbortSignal;
}

export interface ReadOptions {
  /** A larger file is refused with `EFBIG`. The default is 64 MiB. */
  maxBytes?: number;
}

export interface ModeOptions {
  /** Applied exactly, whatever the umask. */
  mode?: number;
}

export interface WriteOptions extends ModeOptions {
  /** Waits until the content is on the disk, for a file that is about to be the only copy. */
  durable?: boolean;
}

/** What is left out stays as it is. */
export interface Access {
  uid?: number;
  gid?: number;
  mode?: number;
}

export interface Files {
  /** Refuses a folder with `EISDIR`, and a pipe or a device with `EINVAL`, since a read of those may never end. */
  read(path: string, options?: ReadOptions): Promise<Uint8Array>;
  /** `read`, then `decodeText`. */
  readText(path: string, options?: ReadOptions): Promise<string>;
  /** Writes in place, so it also suits kernel files and files that are bind-mounted elsewhere. */
  write(path: string, data: string | Uint8Array | AsyncIterable<Uint8Array>, options?: WriteOptions): Promise<void>;
  /** Even after a power cut the path holds the old content or the new. It waits for the disk. The default mode is 0600. */
  writeAtomic(path: string, data: string | Uint8Array, options?: ModeOptions): Promise<void>;
  /** Makes an empty file, with the mode less the umask, unless there is a file. It never changes one. */
  touch(path: string, options?: ModeOptions): Promise<void>;
  /** Makes missing parents too. Only folders that it makes get the mode, 0755 by default. */
  makeDir(path: string, options?: ModeOptions): Promise<void>;
  /** `makeDir` for a path that someone else controls: throws `EXDEV` where a symlink, or a race, leads out of `root`. */
  makeDirBeneath(root: string, relativePath: string, options?: ModeOptions): Promise<void>;
  /** Sorted by name. */
  list(path: string): Promise<DirectoryEntry[]>;
  /** Undefined if nothing is there. */
  stat(path: string): Promise<FileInfo | undefined>;
  lstat(path: string): Promise<FileInfo | undefined>;
  symlink(target: string, path: string): Promise<void>;
  readLink(path: string): Promise<string>;
  realPath(path: string): Promise<string>;
  rename(from: string, to: string): Promise<void>;
  chmod(path: string, mode: number): Promise<void>;
  /** Changes a symlink itself, not its target. An id of -1 stays as it is. */
  chown(path: string, uid: number, gid: number): Promise<void>;
  /** Sets owners and modes in a tree, each folder after its content. Symlinks are skipped, even if swapped in meanwhile. */
  setTreeAccess(path: string, decide: (info: FileInfo) => Access): Promise<void>;
  /** Removes one file or empty folder. An absent one is fine. */
  remove(path: string): Promise<void>;
  /** Follows no symlink and enters no mount: it throws `EBUSY` at a mount point, `path` included. An absent one is fine. */
  removeTree(path: string): Promise<void>;
  /** Opens for reading, and refuses what `read` refuses. */
  open(path: string): Promise<OpenFile>;
  /** `open` for a path that someone else controls: throws `EXDEV` where a symlink, or a race, leads out of `root`. */
  openBeneath(root: string, relativePath: string): Promise<OpenFile>;
  /**
   * Reports changes to a file, or to the direct entries of a folder, possibly more than once each. It stays with the
   * file that it found, not with the path, and throws at once if there is none. Without a name, anything may have changed.
   */
  watch(path: string, onChange: (name?: string) => void): Cancel;
  filesystem(path: string): Promise<FilesystemUsage>;
  /** What a file or a tree takes up. It follows no symlink, enters no mount, and counts a file with many names once. */
  diskUsage(path: string, options?: DiskUsageOptions): Promise<DiskUsage>;
  /**
   * Reads many small files of `/proc` and `/sys`, several times cheaper than `readText`, with undefined for each that is
   * not to be had. Not for files on a disk, which would hold up the event loop, or with lines over 2,000 bytes.
   */
  readKernelFiles(paths: readonly string[]): Promise<(string | undefined)[]>;
  /** Likewise, the targets of all the symlinks in some folders, such as `/proc/1/fd`. */
  readKernelLinks(folders: readonly string[]): Promise<string[]>;
}

export interface MountEntry {
  readonly target: string;
  readonly source: string;
  readonly type: string;
  /** The folder of the filesystem that shows at the target, which is `/` except in a bind mount. */
  readonly root: string;
  /** Those of the mount, then those of its filesystem, such as `rw` and `size=64k`. */
  readonly options: readonly string[];
  readonly shared: boolean;
}

export type MountFlag = "readOnly" | "noSuid" | "noDev" | "noExec" | "remount";

export interface MountRequest {
  source: string;
  target: string;
  type: string;
  flags?: readonly MountFlag[];
  /** The filesystem's own options, such as `size=1048576,mode=0777`. */
  data?: string;
}

export interface BindRequest {
  source: string;
  /** It must exist: a folder for a folder, and a file for anything else. */
  target: string;
  /** Brings along the mounts below the source. */
  recursive?: boolean;
  readOnly?: boolean;
}

export interface Mounts {
  /** In the order of the kernel's table, where a mount comes after the one that it covers. */
  list(): Promise<MountEntry[]>;
  mount(request: MountRequest): Promise<void>;
  bind(request: BindRequest): Promise<void>;
  /**
   * Binds a path that someone else controls. It mounts the very file that it checked, and throws `EXDEV` if that lies
   * outside `root`. It makes the target, whose parent must exist, as a folder or a file to match.
   */
  bindBeneath(request: { root: string; relativePath: string; target: string }): Promise<void>;
  /** Takes off the top mount. Throws `EINVAL` if there is none, and `EBUSY` if it is in use, unless `detach` is set. */
  unmount(target: string, options?: { detach?: boolean }): Promise<void>;
  /** Makes a mount point, and those below it, pass mounts on to their copies in other namespaces. */
  makeShared(target: string): Promise<void>;
}

/** The group for every file of a tree, and the permissions to add. */
export interface TreeGroup {
  readonly gid: number;
  readonly fileBits: number;
  readonly folderBits: number;
}

/**
 * Calls of `Files` and `Mounts` for a path that may lead into a mount which has stopped answering. There, a call holds
 * up nothing else, and an abort rejects at once, though the call may still take effect.
 */
export interface Foreign {
  stat(path: string, signal: AbortSignal): Promise<FileInfo | undefined>;
  realPath(path: string, signal: AbortSignal): Promise<string>;
  touch(path: string, options: ModeOptions, signal: AbortSignal): Promise<void>;
  makeDir(path: string, options: ModeOptions, signal: AbortSignal): Promise<void>;
  makeDirBeneath(root: string, relativePath: string, options: ModeOptions, signal: AbortSignal): Promise<void>;
  /** Walks as `setTreeAccess` does. */
  setTreeGroup(path: string, group: TreeGroup, signal: AbortSignal): Promise<void>;
  filesystem(path: string, signal: AbortSignal): Promise<FilesystemUsage>;
  diskUsage(path: string, signal: AbortSignal): Promise<DiskUsage>;
  bind(request: BindRequest, signal: AbortSignal): Promise<void>;
  bindBeneath(request: Parameters<Mounts["bindBeneath"]>[0], signal: AbortSignal): Promise<void>;
  unmount(target: string, signal: AbortSignal): Promise<void>;
}

export interface RunOptions {
  stdin?: string | Uint8Array;
  /** Added to this process's own environment. */
  env?: Readonly<Record<string, string>>;
  /** A command that writes more to either stream is killed, and `EFBIG` is thrown. The default is 1 MiB. */
  maxOutputBytes?: number;
}

export interface RunResult {
  /** 128 plus the number of the signal, if one ended it. */
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

export interface Processes {
  /** No shell is involved. An abort kills the command with its children, and rejects without waiting for them. */
  run(command: string, args: readonly string[], options: RunOptions, signal: AbortSignal): Promise<RunResult>;
  /** Sends SIGKILL to one process. One that is gone already is fine. */
  kill(pid: number): void;
  /** For this process. Lowering it takes a privilege. */
  setOwnOomScoreAdjust(score: number): Promise<void>;
  /** For this process and its later children. Raising the hard limit takes a privilege. */
  setOwnOpenFilesLimit(limit: number): Promise<void>;
}

export interface InterfaceAddress {
  /** The interface, such as `eth0`. */
  readonly name: string;
  readonly address: string;
  readonly family: 4 | 6;
  readonly loopback: boolean;
}

/** What cannot simply be read from `/proc` or `/etc`. */
export interface Machine {
  hostname(): string;
  kernelVersion(): string;
  interfaceAddresses(): InterfaceAddress[];
  /** In Go's spelling, such as `amd64` or `arm64`. */
  readonly architecture: string;
  /** The machine's logical processors, whatever this process is confined to. */
  readonly cpuCount: number;
  readonly pageSize: number;
  readonly pid: number;
  readonly uid: number;
}
