import { codeOf, formatTime, messageOf } from "@kubelet-ts/base";
import { persistentVolumeClaims } from "@kubelet-ts/kube-client";
import { podReference, wholeUnits, type PersistentVolumeClaim } from "@kubelet-ts/kube-model";
import type { PersistentSpec, Storage } from "../volume-kind.ts";
import { mayStillTakeEffect } from "./drivers.ts";
import type { NodeVolume } from "./ledger.ts";
import type { Parts } from "./parts.ts";
import { capabilityOf, secretsOf, stagedAt, type Use } from "./requests.ts";

type Claimed = Extract<Storage, { claim: PersistentVolumeClaim }>;
type Conditions = NonNullable<NonNullable<PersistentVolumeClaim["status"]>["conditions"]>;

export interface Expansion {
  readonly size: string;
  /**
   * `tracked`: the resizer follows each step in the claim's status. `untracked`: it is an older one, which only waits
   * for the new capacity. `shared`: another node has completed the claim, and this one has yet to grow its own mount.
   */
  readonly kind: "tracked" | "untracked" | "shared";
}

const RESIZE_CONDITIONS = ["Resizing", "FileSystemResizePending", "ControllerResizeError", "NodeResizeError"];
/** With these, asking again is no use, and the user may ask for a smaller size. */
const INFEASIBLE_CODES = ["InvalidArgument", "OutOfRange", "NotFound"];
const NOT_REQUIRED_ANNOTATION = "volume.kubernetes.io/node-expansion-not-required";

/** What the node has to do once the driver's controller has grown the PersistentVolume. */
export function planExpansion(
  { metadata, spec, status }: PersistentVolumeClaim,
  { capacity }: PersistentSpec,
  knownBytes: bigint,
): Expansion | undefined {
  const grownTo = capacity?.["storage"];
  if (!grownTo) return undefined;
  const phase = status?.allocatedResourceStatuses?.["storage"];
  const allocated = status?.allocatedResources?.["storage"];
  if (phase === "NodeResizePending" || phase === "NodeResizeInProgress")
    return { kind: "tracked", size: allocated ?? grownTo };
  if (phase) return undefined;
  if (wholeUnits(status?.capacity?.["storage"]) < wholeUnits(grownTo))
    return allocated ? undefined : { kind: "untracked", size: grownTo };
  const isShared = spec?.accessModes?.includes("ReadWriteMany") && !metadata?.annotations?.[NOT_REQUIRED_ANNOTATION];
  return isShared && knownBytes < wholeUnits(grownTo) ? { kind: "shared", size: grownTo } : undefined;
}

async function grow(
  parts: Parts,
  use: Use,
  initial: PersistentVolumeClaim,
  { kind, size }: Expansion,
  signal: AbortSignal,
): Promise<void> {
  const { client, clock, lifetime } = parts;
  const { volume, driver, publication } = use;
  let claim = initial;

  async function report(status: object, edit = (conditions: Conditions): Conditions => conditions): Promise<void> {
    const { namespace, name = "", resourceVersion } = claim.metadata ?? {};
    const patch = {
      metadata: { resourceVersion },
      status: { ...status, conditions: edit(claim.status?.conditions ?? []) },
    };
    claim = await client.patch(persistentVolumeClaims, { namespace, name }, patch, {
      type: "merge",
      subresource: "status",
      signal,
    });
  }
  const inPhase = (storage: string | null): object => ({ allocatedResourceStatuses: { storage } });

  const request = {
    volumeId: volume.handle,
    volumePath: publication.target,
    stagingTargetPath: stagedAt(use),
    capacityRange: { requiredBytes: wholeUnits(size) },
    volumeCapability: capabilityOf(use),
    secrets: await secretsOf(parts, volume.source.nodeExpandSecretRef, signal),
  };
  if (kind === "tracked") await report(inPhase("NodeResizeInProgress"));
  try {
    await driver.call("nodeExpandVolume", request, { signal: lifetime, migrated: volume.migrated });
  } catch (error) {
    if (kind !== "tracked" || mayStillTakeEffect(error)) throw error;
    const message = `failed to expand pvc with ${messageOf(error)}`;
    const failure = { type: "NodeResizeError", status: "True", lastTransitionTime: formatTime(clock.nowMs()), message };
    const phase = INFEASIBLE_CODES.includes(codeOf(error) ?? "") ? inPhase("NodeResizeInfeasible") : {};
    await report(phase, (conditions) => [...conditions.filter(({ type }) => type !== failure.type), failure]);
    throw error;
  }
  if (kind === "shared") return;
  const done = { capacity: { storage: size }, ...(kind === "tracked" && inPhase(null)) };
  await report(done, (conditions) => conditions.filter(({ type }) => !RESIZE_CONDITIONS.includes(type)));
}

/** Grows a mounted volume if its claim is waiting for that. */
export async function expand(
  parts: Parts,
  { claim, source }: Claimed,
  use: Use,
  held: NodeVolume,
  signal: AbortSignal,
): Promise<void> {
  const { events, nodeName } = parts;
  const { pod, volume } = use;
  const { name, namespace, uid, resourceVersion } = claim.metadata ?? {};
  const tell = (type: "Normal" | "Warning", reason: string, outcome: string, detail: string): void => {
    const message = `MountVolume.NodeExpandVolume ${outcome} for volume "${volume.name}" ${detail}`;
    const claimReference = { kind: "PersistentVolumeClaim", apiVersion: "v1", name, namespace, uid, resourceVersion };
    for (const about of [podReference(pod), claimReference]) events.record(about, type, reason, message);
  };

  held.sizeBytes ??= wholeUnits(claim.status?.capacity?.["storage"]);
  const plan = planExpansion(claim, source, held.sizeBytes);
  if (!plan || held.refusesToGrow) return;
  if (volume.readOnly) return tell("Warning", "FileSystemResizeFailed", "failed", "requested read-only file system");
  await parts.inTurn(volume, signal, async () => {
    try {
      await grow(parts, use, claim, plan, signal);
      held.sizeBytes = wholeUnits(plan.size);
      tell("Normal", "FileSystemResizeSuccessful", "succeeded", nodeName);
    } catch (error) {
      signal.throwIfAborted();
      // Another pod of this node was first, or the resizer has moved on.
      if (codeOf(error) === "Conflict") return;
      tell("Warning", "VolumeResizeFailed", "failed", `: ${messageOf(error)}`);
      // The driver expands only a volume that is not in use, which is no reason to keep it from the pod.
      if (codeOf(error) !== "FailedPrecondition") throw error;
      held.refusesToGrow = true;
    }
  });
}
