export { podIpsAmong } from "./addresses.ts";
export type * from "./api.ts";
export { cpuQuotaMicros, cpuShares } from "./cpu.ts";
export { formatCpuList, parseCpuList } from "./cpu-list.ts";
export { containerHash, CRI_ANNOTATIONS, CRI_LABELS, podLabels } from "./cri-labels.ts";
export { metadataField, resourceField } from "./downward.ts";
export { discardEvents, nodeReference, podReference, type EventRecorder } from "./events.ts";
export { createExpander } from "./expand.ts";
export { goQuote } from "./go-quote.ts";
export type { ContainerGrant } from "./grant.ts";
export { climbs, createLayout, type Layout, type LayoutOptions } from "./layout.ts";
export type { AdmissionCheck, MountSource, Progress, Verdict, Wait } from "./lifecycle.ts";
export { isDnsLabel, isDnsSubdomain, isExtendedResource, isLabelValue, isQualifiedName } from "./names.ts";
export { selectsNode } from "./node-selector.ts";
export {
  hasEnded,
  latestInstance,
  NOTHING_OBSERVED,
  type ObservedContainer,
  type ObservedPod,
  type ObservedResources,
  type ObservedSandbox,
  type ProbeVerdict,
  type ProbeVerdicts,
} from "./observed.ts";
export {
  allContainers,
  CONFIG_ANNOTATIONS,
  containerRole,
  describePod,
  findContainer,
  graceSeconds,
  isCriticalPod,
  isMirrorPod,
  isSidecar,
  isStaticPod,
  isTerminalPhase,
  namelessPod,
  podKey,
  sourceOf,
  POD_SOURCES,
  type PodSourceName,
} from "./pod.ts";
export {
  formatMilliUnits,
  formatQuantity,
  formatWholeUnits,
  milliUnits,
  parseQuantity,
  tryParseQuantity,
  wholeUnits,
  type Quantity,
} from "./quantity.ts";
export { bindingLimit, podLimits, podRequests, qosClass, type QosClass } from "./resources.ts";
export { versionOf } from "./version.ts";
