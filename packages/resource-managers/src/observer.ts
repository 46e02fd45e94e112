/** A unit of hardware that an allocation can be aligned with. */
export type Boundary = "physical_cpu" | "numa_node" | "uncore_cache";

export interface Decision {
  readonly manager: "cpu" | "memory" | "topology";
  readonly scope: "container" | "pod";
  readonly refused: boolean;
  /** Those that it respects or, if it is refused, that it could not. */
  readonly boundaries: readonly Boundary[];
}

export interface CpuPools {
  /** Leaves out the reserved CPUs, as the Go kubelet counts it. */
  readonly shared: number;
  readonly exclusiveByNode: ReadonlyMap<number, number>;
}

/** How the CPU, memory and topology managers report their work. */
export interface PlacementObserver {
  onDecision?: (decision: Decision) => void;
  /** The topology manager has been through one pod. */
  onAlignment?: (alignment: { durationMs: number; refused: boolean }) => void;
  onCpuPools?: (pools: CpuPools) => void;
}

export interface PodResourcesRequest {
  readonly version: "v1" | "v1alpha1";
  readonly method: "list" | "get" | "get_allocatable";
  readonly failed: boolean;
}
