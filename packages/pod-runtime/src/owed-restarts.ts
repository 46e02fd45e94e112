import { containerRole, findContainer, isSidecar, podKey, type Layout, type Pod } from "@kubelet-ts/kube-model";
import { unlessAbsent } from "./absent.ts";
import type { Context } from "./context.ts";

// A container that is stopped in order to be restarted often exits with 0, and to the next agent would look as if it had
// done its work. So an empty file, named after the instance, is left in the pod's folder first.

export const owedRestartsDir = (layout: Layout, { metadata }: Pod): string =>
  `${layout.podDir(metadata.uid)}/kubelet-ts-restarts`;

function restartsAnyway(pod: Pod, name: string): boolean {
  const container = findContainer(pod, name);
  if (container && isSidecar(pod, container)) return true;
  return containerRole(pod, name) === "main" && (pod.spec.restartPolicy ?? "Always") === "Always";
}

/** A failure is only logged: a full disk must not keep a container that hangs from being restarted. */
export async function saveOwedRestart(
  { host: { files }, layout, logger }: Context,
  pod: Pod,
  { id, name }: { id: string; name: string },
): Promise<void> {
  if (restartsAnyway(pod, name)) return;
  const folder = owedRestartsDir(layout, pod);
  try {
    await files.makeDir(folder, { mode: 0o750 });
    await files.touch(`${folder}/${id}`);
  } catch (error) {
    logger.error("Could not note that a container is to be restarted", error, {
      pod: podKey(pod),
      containerName: name,
    });
  }
}

export async function loadOwedRestarts({ host: { files }, layout }: Context, pod: Pod): Promise<string[]> {
  return ((await unlessAbsent(files.list(owedRestartsDir(layout, pod)))) ?? []).map(({ name }) => name);
}
