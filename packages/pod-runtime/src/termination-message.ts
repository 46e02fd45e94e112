import { messageOf } from "@kubelet-ts/base";
import type { ContainerStatus } from "@kubelet-ts/cri-client/api";
import { CRI_ANNOTATIONS } from "@kubelet-ts/kube-model";
import { unlessAbsent } from "./absent.ts";
import type { Context } from "./context.ts";

const MAX_MESSAGE_BYTES = 4096;

/** Where on the node the file is that a container writes its last words to. */
export function terminationFileOf({ annotations, mounts }: ContainerStatus): string | undefined {
  const path = annotations[CRI_ANNOTATIONS.terminationMessagePath];
  return mounts.findLast(({ containerPath }) => containerPath === path)?.hostPath;
}

/** The container decides the file's size, so only its end is read. */
async function readEnd({ host }: Context, path: string): Promise<string> {
  const file = await unlessAbsent(host.files.open(path));
  if (!file) return "";
  try {
    const { size } = await file.stat();
    return Buffer.from(await file.read(Math.max(0, size - MAX_MESSAGE_BYTES), MAX_MESSAGE_BYTES)).toString();
  } finally {
    await file.close();
  }
}

/** A failure to read it becomes the message: it must not hide that the container has exited. */
export async function terminationMessageOf(
  context: Context,
  status: ContainerStatus,
  signal: AbortSignal,
): Promise<string> {
  const path = terminationFileOf(status);
  const policy = status.annotations[CRI_ANNOTATIONS.terminationMessagePolicy];
  const fallBack = policy === "FallbackToLogsOnError" && status.exitCode !== 0 && status.startedAt > 0n;
  try {
    const message = path ? await readEnd(context, path) : "";
    return message || !fallBack ? message : await context.tailLog(status.logPath, signal);
  } catch (error) {
    signal.throwIfAborted();
    return `Error on reading termination message: ${messageOf(error)}`;
  }
}
