import { capture, facts, run, type Outcome } from "@kubelet-ts/dev/cluster";
import {
  ApiException,
  CoordinationV1Api,
  CoreV1Api,
  KubeConfig,
  makeInformer,
  PatchStrategy,
  setHeaderOptions,
  type CoreV1Event,
  type KubernetesListObject,
  type KubernetesObject,
  type V1Node,
  type V1NodeCondition,
} from "@kubernetes/client-node";

export const kubeConfig = new KubeConfig();
kubeConfig.loadFromFile(facts.adminKubeconfig);

export const core: CoreV1Api = kubeConfig.makeApiClient(CoreV1Api);
export const coordination: CoordinationV1Api = kubeConfig.makeApiClient(CoordinationV1Api);

/** The last argument of a `patch…` call. */
export const strategicMerge = setHeaderOptions("Content-Type", PatchStrategy.StrategicMergePatch);

/** For `.catch`: turns one expected HTTP status into `undefined`. */
export function allow(status: number): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof ApiException && error.code === status) return undefined;
    throw error;
  };
}

export function kubectl(...args: string[]): Promise<string> {
  return run(["kubectl", ...args]);
}

export function tryKubectl(...args: string[]): Promise<Outcome> {
  return capture(["kubectl", ...args]);
}

export function readNode(): Promise<V1Node> {
  return core.readNode({ name: facts.nodeName });
}

export async function nodeCondition(type: string): Promise<V1NodeCondition | undefined> {
  return (await readNode()).status?.conditions?.find((condition) => condition.type === type);
}

export async function leaseRenewedMs(): Promise<number> {
  const { spec } = await coordination.readNamespacedLease({ namespace: "kube-node-lease", name: facts.nodeName });
  return new Date(spec?.renewTime ?? 0).getTime();
}

export async function nodeEvents(): Promise<CoreV1Event[]> {
  return (await core.listEventForAllNamespaces({ fieldSelector: "involvedObject.kind=Node" })).items;
}

export interface LiveList<T> {
  current(): readonly T[];
  /** Every version seen so far, oldest first. */
  readonly history: readonly T[];
  stop(): Promise<void>;
}

/** Follows a collection, also across a restart of the API server. */
export async function follow<T extends KubernetesObject>(
  path: string,
  list: () => Promise<KubernetesListObject<T>>,
): Promise<LiveList<T>> {
  const informer = makeInformer(kubeConfig, path, list);
  const history: T[] = [];
  let stopped = false;
  const retry = (): void => void setTimeout(() => void (stopped || informer.start().catch(retry)), 300).unref();
  for (const verb of ["add", "update", "delete"] as const) informer.on(verb, (object: T) => history.push(object));
  informer.on("error", retry);
  await informer.start();
  return {
    current: () => informer.list(),
    history,
    stop() {
      stopped = true;
      return informer.stop();
    },
  };
}

/** What the runtime's default handler can do, as the Node tells it. Older versions of containerd can do neither. */
export async function runtimeCan(feature: "userNamespaces" | "recursiveReadOnlyMounts"): Promise<boolean> {
  return (await readNode()).status?.runtimeHandlers?.find(({ name }) => !name)?.features?.[feature] ?? false;
}
