import type { Subscribe } from "@kubelet-ts/base";
import type { Container, ContainerGrant, Pod, PodUid, Verdict, Wait } from "@kubelet-ts/kube-model";
import type { NumaNodes, ResourceHints, TopologyHint } from "./topology/hints.ts";

/** A container that the runtime had when the agent started, whichever kubelet made it. */
export interface FoundContainer {
  readonly id: string;
  readonly podUid: PodUid;
  readonly name: string;
  /** It runs, or is created and may yet run. */
  readonly alive: boolean;
  readonly annotations: Readonly<Record<string, string>>;
}

export interface ReserveRequest {
  readonly pod: Pod;
  readonly container: Container;
  /** Where the topology manager wants it. Absent if there is none, or if it has no preference. */
  readonly affinity?: TopologyHint;
  /** The pod was running before this agent started. A refusal only warns, and undoes nothing. */
  readonly adopted: boolean;
}

export interface DeviceHolding {
  readonly resource: string;
  readonly ids: readonly string[];
  readonly nodes: NumaNodes;
}

export interface MemoryHolding {
  /** `memory`, or a size of huge pages such as `hugepages-2Mi`. */
  readonly resource: string;
  readonly bytes: number;
  readonly nodes: NumaNodes;
}

export interface ClaimHolding {
  readonly name: string;
  readonly namespace: string;
  readonly devices: readonly {
    readonly driver: string;
    readonly pool: string;
    readonly name: string;
    readonly cdiDevices: readonly string[];
  }[];
}

/** What the pod resources API tells of a container, or of the node. */
export interface Holdings {
  readonly cpus?: readonly number[];
  readonly memory?: readonly MemoryHolding[];
  readonly devices?: readonly DeviceHolding[];
  readonly claims?: readonly ClaimHolding[];
}

/**
 * One kind of hardware. The methods are listed in the order of a pod's life, and are called for every pod, so each
 * returns at once for a pod that wants none of it. All may be called again. Slow work is started and not awaited: the
 * method says what the pod waits for, and `onChange` says when to ask again.
 */
export interface ResourceProvider {
  /** Rebuilds what is given out, before any other call. If it throws, it is called again. */
  recover?(containers: readonly FoundContainer[], signal: AbortSignal): Promise<void>;
  /** The pods that hold anything. One that no source wants is taken through `unprepare` and `release`. */
  holders(): Iterable<PodUid>;

  /** Why a pod that is not running cannot be judged yet, such as a plugin that has not come back. */
  obstacle?(pod: Pod): Wait | undefined;
  /** For one container, or without one for the whole pod. Only a topology policy other than `none` asks. */
  hints?(machine: NumaNodes, pod: Pod, container?: Container): ResourceHints;
  /**
   * Takes a container's share, or leaves it what it holds. It is called for each init and main container in order, and
   * no other pod comes in between. After a refusal, which is the return value, the whole pod is released.
   */
  reserve?(request: ReserveRequest): Verdict | undefined;
  /**
   * Makes the reservations good, by calling plugins and writing the checkpoint. It returns nothing if it has nothing to
   * do. The pod is admitted when this resolves without a verdict. The signal aborts if the pod is stopped meanwhile, and
   * `release` waits for the end.
   */
  confirm?(pod: Pod, signal: AbortSignal): Promise<Verdict | undefined> | undefined;

  /** Called on each pass over an admitted pod. While it gives waits, no sandbox or container is made. */
  prepare?(pod: Pod): readonly Wait[];
  /** Called before each instance of a container is created. An error keeps it from being created, for now. */
  grant?(pod: Pod, container: Container, signal: AbortSignal): Promise<ContainerGrant | undefined>;
  /** Why a running pod cannot have these new resources. */
  objectToResize?(granted: Pod, wanted: Pod): string | undefined;

  /** Called once nothing of the pod runs, until it gives no waits. */
  unprepare?(uid: PodUid): readonly Wait[];
  /** Takes back what `reserve` gave. It is also called for a pod that was refused, or given nothing. */
  release?(uid: PodUid): void;

  holdings(pod: Pod, container: Container): Holdings;
  /** All that could be given out on an empty node. Only a provider that has this makes pods queue for its hardware. */
  allocatable?(): Holdings;
  readonly onChange?: Subscribe<PodUid>;
}

/** The Go kubelet's verdict on a pod whose hardware could not be allocated. */
export function allocationFailure(cause: string): Verdict {
  return { reason: "UnexpectedAdmissionError", message: `Allocate failed due to ${cause}, which is unexpected` };
}
