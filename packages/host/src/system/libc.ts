import { getSystemErrorName } from "node:util";
import { errnoError } from "../errno.ts";

const PROTOTYPES = {
  mount: "int mount(const char *source, const char *target, const char *type, unsigned long flags, const char *data)",
  umount: "int umount2(const char *target, int flags)",
  setrlimit: "int setrlimit(int resource, const uint64_t *limits)",
} as const;

type Call = keyof typeof PROTOTYPES;
type Argument = string | number | number[] | null;
type Invoke = (args: readonly Argument[]) => Promise<number>;

const bound = new Map<Call, Promise<Invoke>>();

/** Gives a function that resolves with the errno of a failure, or with zero. */
async function bindCall(call: Call): Promise<Invoke> {
  const { default: koffi } = await import("koffi");
  // The C library that Node itself is linked with, whichever that is.
  const native = koffi.load(null).func(PROTOTYPES[call]);
  return (args) =>
    new Promise((resolve, reject) => {
      native.async(...args, (error: unknown, result: number) => {
        if (error) reject(error);
        else resolve(result === 0 ? 0 : koffi.errno());
      });
    });
}

/** A system call that Node lacks. It runs off the event loop, since an unmount can wait for a disk or a server. */
export async function callLibc(call: Call, subject: string, ...args: readonly Argument[]): Promise<void> {
  // C would take the text up to the NUL for the whole, and so act on another path.
  if (args.some((arg) => typeof arg === "string" && arg.includes("\0"))) throw errnoError("EINVAL", call, subject);
  const invoke = bound.get(call) ?? bindCall(call);
  bound.set(call, invoke);
  const errno = await (await invoke)(args);
  if (errno !== 0) throw errnoError(getSystemErrorName(-errno), call, subject);
}
