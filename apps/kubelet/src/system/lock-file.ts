import { constants as fileFlags, openSync } from "node:fs";
import { constants } from "node:os";
import { getSystemErrorName } from "node:util";
import { KubeletError, messageOf, type Logger } from "@kubelet-ts/base";
import koffi from "koffi";

const [LOCK_EX, LOCK_NB] = [2, 4];
const [IN_OPEN, IN_DELETE_SELF, IN_CLOEXEC] = [0x20, 0x400, 0x8_0000];
const [F_SETFL, F_SETOWN, O_ASYNC] = [4, 8, 0x2000];

const libc = koffi.load(null);

function checked(call: string, result: number): number {
  if (result < 0) throw new Error(`${call}: ${getSystemErrorName(-koffi.errno())}`);
  return result;
}

function lock(path: string, logger: Logger): void {
  const flock = libc.func("int flock(int fd, int operation)");
  const fd = openSync(path, fileFlags.O_CREAT | fileFlags.O_RDWR, 0o600);
  if (flock(fd, LOCK_EX | LOCK_NB) === 0) return;
  logger.info("Waiting for another process to give up the lock file", { path });
  let result: number;
  do result = flock(fd, LOCK_EX) as number;
  while (result < 0 && koffi.errno() === constants.errno.EINTR);
  checked("flock", result);
}

/** Node's own watches do not tell of an `open`. This one is never read: the kernel sends SIGIO when it has news. */
function watchForOpen(path: string, onOpen: () => void): void {
  const fcntl = libc.func("int fcntl(int fd, int command, ...)");
  const addWatch = libc.func("int inotify_add_watch(int fd, const char *path, uint32_t mask)");
  const fd = checked("inotify_init1", libc.func("int inotify_init1(int flags)")(IN_CLOEXEC));
  process.on("SIGIO", onOpen);
  checked("fcntl", fcntl(fd, F_SETOWN, "int", process.pid));
  checked("fcntl", fcntl(fd, F_SETFL, "int", O_ASYNC));
  checked("inotify_add_watch", addWatch(fd, path, IN_OPEN | IN_DELETE_SELF));
}

/**
 * Holds the Go kubelet's kind of lock until the process ends. It blocks the process while it waits, so call it before
 * anything runs or handles a signal. As for Go, contention is another process opening the file.
 */
export function holdLockFile(path: string, logger: Logger, onContention?: () => void): void {
  try {
    lock(path, logger);
    if (onContention) watchForOpen(path, onContention);
  } catch (cause) {
    throw new KubeletError("CANNOT_LOCK", `cannot use --lock-file ${path}: ${messageOf(cause)}`, { cause });
  }
}
