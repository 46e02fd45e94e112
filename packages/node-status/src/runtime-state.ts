import type { Watched } from "@kubelet-ts/base";
import type { Image, RuntimeCondition, StatusResponse } from "@kubelet-ts/cri-client/api";
import type { NodeStatus } from "@kubelet-ts/kube-model";

export interface RuntimeState {
  /** False until the first check has ended, one way or the other. */
  readonly checked: boolean;
  /** A runtime that stops answering stays ready for 30 s, so that a restart of it goes unremarked. */
  readonly ready: boolean;
  /** Why it is not ready, in the Go kubelet's words. Empty if it is. */
  readonly message: string;
  readonly networkReady: boolean;
  readonly networkMessage: string;
  /** Such as `containerd`. It and the rest are empty until the runtime has answered. */
  readonly runtimeName: string;
  readonly runtimeVersion: string;
  /** The default handler's name is empty. Older runtimes list no handlers and no features. */
  readonly handlers: NonNullable<NodeStatus["runtimeHandlers"]>;
  readonly features?: NodeStatus["features"];
}

export type NodeImage = NonNullable<NodeStatus["images"]>[number];

/** What a Node needs of its container runtime. */
export interface NodeRuntime {
  readonly state: Watched<RuntimeState>;
  /** The largest first, or undefined before the first listing. */
  readonly images: Watched<readonly NodeImage[] | undefined>;
  /** One range, or one of each family with a comma between. */
  setPodCidr(podCidr: string): void;
}

export const RUNTIME_DOWN = "container runtime is down";

export const UNCHECKED: RuntimeState = {
  checked: false,
  ready: false,
  message: "container runtime status check may not have completed yet",
  networkReady: false,
  networkMessage: "network state unknown",
  runtimeName: "",
  runtimeVersion: "",
  handlers: [],
};

const MAX_NAMES_PER_IMAGE = 5;

const inOrder = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

function problemOf(subject: string, condition: RuntimeCondition | undefined): string {
  if (condition?.status) return "";
  const detail = condition && `${condition.type}=false reason:${condition.reason} message:${condition.message}`;
  return `${subject} not ready: ${detail ?? "<nil>"}`;
}

export function stateOfStatus(reply: StatusResponse): Omit<RuntimeState, "runtimeName" | "runtimeVersion"> {
  const condition = (name: string): RuntimeCondition | undefined =>
    reply.status?.conditions.find(({ type }) => type === name);
  const message = problemOf("container runtime", condition("RuntimeReady"));
  const networkMessage = problemOf("container runtime network", condition("NetworkReady"));
  return {
    checked: true,
    ready: message === "",
    message,
    networkReady: networkMessage === "",
    networkMessage,
    // containerd lists them in another order each time.
    handlers: reply.runtimeHandlers
      .toSorted((a, b) => inOrder(a.name, b.name))
      .map(({ name, features }) => ({
        name,
        features: {
          recursiveReadOnlyMounts: features?.recursiveReadOnlyMounts ?? false,
          userNamespaces: features?.userNamespaces ?? false,
        },
      })),
    features: reply.features && { supplementalGroupsPolicy: reply.features.supplementalGroupsPolicy },
  };
}

export function nodeImages(images: readonly Image[]): NodeImage[] {
  return images
    .toSorted((a, b) => Number(b.size - a.size) || inOrder(a.id, b.id))
    .map(({ repoDigests, repoTags, size }) => ({
      names: [...repoDigests.toSorted(), ...repoTags.toSorted()].slice(0, MAX_NAMES_PER_IMAGE),
      sizeBytes: Number(size) || undefined,
    }));
}
