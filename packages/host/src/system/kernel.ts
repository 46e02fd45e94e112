import { closeSync, constants, openSync } from "node:fs";
import { open, writeFile } from "node:fs/promises";
import { Socket } from "node:net";
import { getSystemErrorName } from "node:util";
import { codeOf, onAbort } from "@kubelet-ts/base";
import { errnoError } from "../errno.ts";
import type { Kernel } from "../kernel.ts";

const { O_NONBLOCK, O_RDONLY, O_WRONLY } = constants;
const O_CLOEXEC = 0o2_000_000;
const AF_UNIX = 1;
const SOCK_STREAM = 1;
const SEEK_END = 2;

type Call = (...args: number[]) => number;
type Calls = Record<"eventfd" | "socket" | "dup3" | "lseek", Call>;

/** None of these can wait, so they are made on the event loop. */
async function bindCalls(): Promise<Calls> {
  const { default: koffi } = await import("koffi");
  const libc = koffi.load(null);
  function bind(prototype: string): Call {
    const native = libc.func(prototype);
    return (...args) => {
      const result = Number(native(...args));
      if (result < 0) throw errnoError(getSystemErrorName(-koffi.errno()), "call", prototype);
      return result;
    };
  }
  return {
    eventfd: bind("int eventfd(unsigned int count, int flags)"),
    socket: bind("int socket(int domain, int type, int protocol)"),
    dup3: bind("int dup3(int from, int to, int flags)"),
    lseek: bind("long lseek(int descriptor, long offset, int whence)"),
  };
}

let bound: Promise<Calls> | undefined;
const loadCalls = (): Promise<Calls> => (bound ??= bindCalls());

/**
 * Reads a copy of a non-blocking descriptor on the event loop. Node polls only sockets, pipes and terminals, and would
 * read anything else on an I/O thread, for ever. So it is given a socket, which is replaced before its first poll.
 */
function pollable({ socket, dup3 }: Calls, descriptor: number): Socket {
  const standIn = socket(AF_UNIX, SOCK_STREAM | O_CLOEXEC, 0);
  const stream = new Socket({ fd: standIn, readable: true, writable: false });
  dup3(descriptor, standIn, O_CLOEXEC);
  return stream;
}

/** A record is `priority,sequence,time,flags;message`. Priorities from 8 up are those of programs. */
const KERNEL_RECORD = /^[0-7],[^;\n]*;(.*)$/gm;

function readLog(calls: Calls, onMessage: (message: string) => void, signal: AbortSignal): Promise<void> {
  const descriptor = openSync("/dev/kmsg", O_RDONLY | O_NONBLOCK);
  try {
    calls.lseek(descriptor, 0, SEEK_END);
    const stream = pollable(calls, descriptor);
    const detach = onAbort(signal, () => stream.destroy());
    stream.on("data", (records: Buffer) => {
      for (const [, message = ""] of records.toString("latin1").matchAll(KERNEL_RECORD)) onMessage(message);
    });
    return new Promise<void>((resolve, reject) => stream.on("error", reject).on("close", () => resolve())).finally(
      detach,
    );
  } finally {
    closeSync(descriptor);
  }
}

export const systemKernel: Kernel = {
  async followLog(onMessage, signal) {
    const calls = await loadCalls();
    while (!signal.aborted) {
      try {
        await readLog(calls, onMessage, signal);
      } catch (error) {
        // The log has overtaken its reader.
        if (codeOf(error) === "EPIPE") continue;
        throw error;
      }
      if (!signal.aborted) throw errnoError("EIO", "read", "/dev/kmsg");
    }
  },

  async watchMemoryUsage(cgroupFolder, markBytes, onCrossing) {
    const calls = await loadCalls();
    const usage = await open(`${cgroupFolder}/memory.usage_in_bytes`);
    let counter: number | undefined;
    try {
      counter = calls.eventfd(0, O_NONBLOCK | O_CLOEXEC);
      const request = `${counter} ${usage.fd} ${Math.floor(markBytes)}`;
      await writeFile(`${cgroupFolder}/cgroup.event_control`, request, { flag: O_WRONLY });
      const stream = pollable(calls, counter);
      stream.on("data", () => onCrossing()).on("error", () => onCrossing());
      return () => void stream.destroy();
    } finally {
      if (counter !== undefined) closeSync(counter);
      await usage.close();
    }
  },
};
