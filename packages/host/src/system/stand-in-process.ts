import { fileURLToPath } from "node:url";
import { codeOf, messageOf } from "@kubelet-ts/base";
import { directCalls, invoke, type ForeignCall } from "../foreign.ts";
import { systemFiles } from "./files.ts";
import { systemMounts } from "./mounts.ts";

export type Request = { id: number; call: ForeignCall; args: unknown[] } | { id: number; call: "cancel" };
export type Reply = { id: number; value?: unknown; error?: { code: string; message: string } };

/** The program to run. This module is only ever imported lazily, so a bundler keeps it in a file of its own. */
export const program: string = fileURLToPath(import.meta.url);

function serve(): void {
  const calls = directCalls(systemFiles, systemMounts);
  const running = new Map<number, AbortController>();

  async function answer(request: Request): Promise<void> {
    const { id } = request;
    if (request.call === "cancel") return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    const reply: Reply = await invoke(calls, request.call, request.args, controller.signal).then(
      (value) => ({ id, value }),
      (error: unknown) => ({ id, error: { code: codeOf(error) ?? "EIO", message: messageOf(error) } }),
    );
    running.delete(id);
    process.send?.(reply);
  }

  process.on("message", (request: Request) => void answer(request));
  // An ordinary exit would wait for the threads that are stuck.
  process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
}

if (process.argv[1] === program) serve();
