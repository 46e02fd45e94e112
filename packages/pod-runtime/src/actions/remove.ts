import { dirname } from "node:path/posix";
import type { ObservedContainer, ObservedPod, Pod } from "@kubelet-ts/kube-model";
import { unlessAbsent } from "../absent.ts";
import type { Context } from "../context.ts";
import { owedRestartsDir } from "../owed-restarts.ts";
import { terminationFileOf } from "../termination-message.ts";

/** The files go first: while the container exists, a crash only makes us come here again. */
export async function removeContainer(
  { runtime, host: { files }, layout }: Pick<Context, "runtime" | "layout"> & { host: Pick<Context["host"], "files"> },
  pod: Pod,
  { id, name, restartCount }: ObservedContainer,
  signal: AbortSignal,
): Promise<void> {
  const logDir = `${layout.podLogDir(pod)}/${name}`;
  const logs = ((await unlessAbsent(files.list(logDir))) ?? []).filter((log) =>
    log.name.startsWith(`${restartCount}.log`),
  );
  const paths = [layout.containerLogLink(pod, name, id), ...logs.map((log) => `${logDir}/${log.name}`)];
  const status = (await unlessAbsent(runtime.containerStatus({ containerId: id }, { signal })))?.status;
  const terminationFile = status && terminationFileOf(status);
  if (terminationFile && dirname(terminationFile) === layout.containerDir(pod.metadata.uid, name)) {
    paths.push(terminationFile);
  }
  await Promise.all(paths.map((path) => files.remove(path)));
  await unlessAbsent(runtime.removeContainer({ containerId: id }, { signal }));
  await files.remove(`${owedRestartsDir(layout, pod)}/${id}`);
}

export async function removeSandbox(
  { runtime }: Pick<Context, "runtime">,
  id: string,
  signal: AbortSignal,
): Promise<void> {
  await unlessAbsent(runtime.removePodSandbox({ podSandboxId: id }, { signal }));
}

/** Removes a stopped pod from the runtime and the disk. Tear its volumes down first. */
export async function removePod(context: Context, pod: Pod, observed: ObservedPod, signal: AbortSignal): Promise<void> {
  const { runtime, host, layout, userNamespaces, logger } = context;
  // The logs go first, since a runtime may refuse for days to remove a container whose start was cut short.
  for (const { id, name } of observed.containers) await host.files.remove(layout.containerLogLink(pod, name, id));
  await host.files.removeTree(layout.podLogDir(pod));
  for (const { id, state } of observed.containers) {
    if (state !== "removed") await unlessAbsent(runtime.removeContainer({ containerId: id }, { signal }));
  }
  for (const { id } of observed.sandboxes) await removeSandbox(context, id, signal);
  const podDir = layout.podDir(pod.metadata.uid);
  if (await host.files.stat(`${podDir}/volumes`)) {
    logger.warn("Leaving a pod's folder, since its volumes hold files that may be somebody's data", { path: podDir });
    return;
  }
  await host.files.removeTree(podDir);
  userNamespaces.release(pod.metadata.uid);
}
