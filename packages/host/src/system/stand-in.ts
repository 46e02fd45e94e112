import { fork } from "node:child_process";
import { KubeletError, onAbort } from "@kubelet-ts/base";
import type { Delegate } from "../foreign.ts";
import type { Reply, Request } from "./stand-in-process.ts";

/** A call takes at most two threads at once, so one that hangs never makes another wait. */
const THREADS = 128;
const MAX_CALLS = THREADS / 2;
const IDLE_MS = 10_000;

/** A child process that makes file calls for us. It ends once nobody has waited for it for a while. */
interface StandIn {
  hasRoom(): boolean;
  readonly call: Delegate;
}

function startStandIn(program: string): StandIn {
  const env = { ...process.env, UV_THREADPOOL_SIZE: String(THREADS) };
  const child = fork(program, { cwd: "/", env, stdio: ["ignore", "ignore", "ignore", "ipc"] });
  /** An abandoned call stays here, with nobody to tell, for as long as it holds its thread. */
  const calls = new Map<number, ((reply: Omit<Reply, "id">) => void) | undefined>();
  let lastId = 0;
  let hasEnded = false;
  let idleTimer: NodeJS.Timeout | undefined;

  const send = (request: Request): void => void child.send(request, () => {});

  function end(why: string): void {
    hasEnded = true;
    child.kill("SIGKILL");
    for (const tell of calls.values()) tell?.({ error: { code: "EIO", message: `the file process ended: ${why}` } });
    calls.clear();
  }

  function followCalls(): void {
    clearTimeout(idleTimer);
    if ([...calls.values()].some(Boolean)) return child.channel?.ref();
    child.channel?.unref();
    idleTimer = setTimeout(() => end("it was idle"), IDLE_MS).unref();
  }

  child.unref();
  child.on("error", ({ message }) => end(message));
  child.on("exit", (code, signal) => end(signal ?? `exit code ${code}`));
  child.on("message", (reply: Reply) => {
    calls.get(reply.id)?.(reply);
    calls.delete(reply.id);
    followCalls();
  });

  return {
    hasRoom: () => !hasEnded && calls.size < MAX_CALLS,
    call: (call, args, signal) =>
      new Promise((resolve, reject) => {
        const id = ++lastId;
        calls.set(id, ({ value, error }) => {
          detach();
          if (error) reject(new KubeletError(error.code, error.message));
          else resolve(value);
        });
        send({ id, call, args });
        followCalls();
        const detach = onAbort(signal, () => {
          calls.set(id, undefined);
          send({ id, call: "cancel" });
          followCalls();
          reject(signal.reason);
        });
      }),
  };
}

let current: StandIn | undefined;

export const delegateToStandIn: Delegate = async (call, args, signal) => {
  const { program } = await import("./stand-in-process.ts");
  if (!current?.hasRoom()) current = startStandIn(program);
  return current.call(call, args, signal);
};
