import {
  goQuote,
  isStaticPod,
  NOTHING_OBSERVED,
  type ObservedContainer,
  type ObservedPod,
  type Pod,
  type PodUid,
} from "@kubelet-ts/kube-model";
import { json, Refusal } from "./responses.ts";
import type { Route } from "./router.ts";

/** The pods that the API serves, each with its latest status. */
export interface ServedPods {
  list(): readonly Pod[];
  /** Every pod that has anything on the node, even one that is no longer listed. By default the same as `list`. */
  present?(): readonly Pod[];
  find(namespace: string, name: string): Pod | undefined;
  observed(uid: PodUid): ObservedPod | undefined;
}

export function observedOf(pods: ServedPods, pod: Pod): ObservedPod {
  return pods.observed(pod.metadata.uid) ?? NOTHING_OBSERVED;
}

/** From the segments `NAMESPACE/POD` or `NAMESPACE/POD/UID`. Clients know a static pod by its mirror's UID. */
export function podAt(pods: ServedPods, [namespace = "", name = "", uid]: readonly string[]): Pod {
  const pod = pods.find(namespace, name);
  if (pod && (uid === undefined || uid === pod.metadata.uid || isStaticPod(pod))) return pod;
  throw new Refusal(404, "pod does not exist");
}

export function runningInstance(pods: ServedPods, pod: Pod, name: string): ObservedContainer | undefined {
  return observedOf(pods, pod).containers.find((container) => container.name === name && container.state === "running");
}

/** From a pod's segments followed by a container's name. */
export function runningContainerAt(pods: ServedPods, segments: readonly string[]): ObservedContainer {
  const name = segments.at(-1) ?? "";
  const container = runningInstance(pods, podAt(pods, segments.slice(0, -1)), name);
  if (!container) throw new Refusal(500, `container not found (${goQuote(name)})`);
  return container;
}

function podListRoute(path: string, items: () => readonly object[]): Route {
  return {
    path,
    methods: ["GET"],
    subresources: ["pods", "proxy"],
    handle: () => json({ kind: "PodList", apiVersion: "v1", metadata: {}, items: items() }),
  };
}

export function podsRoute(pods: ServedPods): Route {
  return podListRoute("/pods", () =>
    pods.list().map(({ metadata, spec, status = {} }) => ({ metadata, spec, status })),
  );
}

/** What runs, as against what should. */
export function runningPodsRoute(pods: ServedPods): Route {
  return podListRoute("/runningpods", () =>
    (pods.present?.() ?? pods.list()).flatMap((pod) => {
      const { sandboxes, containers } = observedOf(pods, pod);
      const running = containers.filter(({ state }) => state === "running");
      if (running.length === 0 && !sandboxes.some(({ ready }) => ready)) return [];
      const { name, namespace, uid } = pod.metadata;
      const spec = { containers: running.map(({ name, image }) => ({ name, image, resources: {} })) };
      return { metadata: { name, namespace, uid }, spec, status: {} };
    }),
  );
}
