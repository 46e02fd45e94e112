import type { V1ObjectMeta, V1PodSpec } from "@kubernetes/client-node";
import type { TestNamespace } from "./namespace.ts";
import { isFinished, statusOf, waitsFor } from "./pods.ts";

/** Runs a pod to its end, and gives each container's trimmed output by name. This is far cheaper than `exec`. */
export async function outputsOf(
  ns: TestNamespace,
  name: string,
  spec: Partial<V1PodSpec>,
  metadata?: V1ObjectMeta,
): Promise<Record<string, string>> {
  const pod = await ns.create(name, { restartPolicy: "Never", ...spec }, metadata);
  await ns.wait(name, isFinished);
  const read = async (container: string) => [container, (await ns.logs(name, { container })).trim()] as const;
  return Object.fromEntries(await Promise.all(pod.spec?.containers.map((each) => read(each.name)) ?? []));
}

/** Waits until each of these containers has been held back for this reason, and gives its message by name. */
export async function waitingMessages(
  ns: TestNamespace,
  name: string,
  reason: string,
  containers: readonly string[],
): Promise<Record<string, string | undefined>> {
  const read = async (container: string): Promise<[string, string | undefined]> => {
    const pod =
      ns.history(name).find(waitsFor(reason, container)) ?? (await ns.wait(name, waitsFor(reason, container)));
    return [container, statusOf(pod, container)?.state?.waiting?.message];
  };
  return Object.fromEntries(await Promise.all(containers.map(read)));
}
