import { nodeReference, type EventRecorder, type KubeNode } from "@kubelet-ts/kube-model";
import { isOwnCondition } from "./conditions.ts";

/** The Node's events, with the Go kubelet's reasons and messages. */
export interface NodeEvents {
  starting(): void;
  /** After a write. `before` is undefined for a Node that the write created. */
  written(before: KubeNode | undefined, after: KubeNode): void;
  seen(node: KubeNode): void;
}

export function createNodeEvents(nodeName: string, events: EventRecorder): NodeEvents {
  const about = nodeReference(nodeName);
  const isNow = (state: string): void =>
    events.record(about, "Normal", state, `Node ${nodeName} status is now: ${state}`);
  let unschedulable = false;

  return {
    starting: () => events.record(about, "Normal", "Starting", "Starting kubelet."),
    written(before, after) {
      const [oldBoot, boot] = [before, after].map((node) => node?.status?.nodeInfo?.bootID);
      if (oldBoot && oldBoot !== boot) {
        events.record(about, "Warning", "Rebooted", `Node ${nodeName} has been rebooted, boot id: ${boot}`);
      }
      for (const { type, status, reason = "" } of after.status?.conditions?.filter(isOwnCondition) ?? []) {
        const was = before?.status?.conditions?.find((condition) => condition.type === type)?.status;
        // A new Node that is not ready yet has not stopped being ready.
        const isNews = status !== (was ?? (type === "Ready" ? "False" : undefined));
        if (isNews) isNow(reason.replace(/^Kubelet/, "Node"));
      }
    },
    seen({ spec }) {
      if (unschedulable === (spec?.unschedulable ?? false)) return;
      unschedulable = !unschedulable;
      isNow(unschedulable ? "NodeNotSchedulable" : "NodeSchedulable");
    },
  };
}
