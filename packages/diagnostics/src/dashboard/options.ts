import type { Clock } from "@kubelet-ts/base";
import type { Headroom } from "@kubelet-ts/eviction";
import type { KubeNode } from "@kubelet-ts/kube-model";
import type { ActivitySample } from "@kubelet-ts/stats";
import type { Explanation } from "../explain/report.ts";

export interface DashboardOptions {
  explain: (name?: string) => Explanation;
  node: () => KubeNode;
  sampleActivity: (signal: AbortSignal) => Promise<ActivitySample>;
  headroom: (signal: AbortSignal) => Promise<readonly Headroom[]>;
  clock?: Clock;
}
