import { allContainers, isCriticalPod, podLimits, wholeUnits, type Pod } from "@kubelet-ts/kube-model";
import type { PodUsage } from "./usage.ts";
import { EVICTED, IMMEDIATE_GRACE_SECONDS, type Victim } from "./victim.ts";

const STORAGE = "ephemeral-storage";

function exceeds(usedBytes: number | undefined, limit: string | undefined): boolean {
  const limitBytes = Number(wholeUnits(limit));
  return limitBytes > 0 && (usedBytes ?? 0) > limitBytes;
}

export function hasStorageLimit(pod: Pod): boolean {
  return podLimits(pod)[STORAGE] !== undefined || (pod.spec.volumes ?? []).some(({ emptyDir }) => emptyDir?.sizeLimit);
}

function breachOf({ pod, storage }: PodUsage): { cause: string; message: string } | undefined {
  for (const { name, emptyDir } of pod.spec.volumes ?? []) {
    const used = storage?.volumes.find((volume) => volume.name === name)?.usedBytes;
    if (exceeds(used, emptyDir?.sizeLimit)) {
      const message = `Usage of EmptyDir volume "${name}" exceeds the limit "${emptyDir?.sizeLimit}". `;
      return { cause: "emptydirfs.limit", message };
    }
  }
  const total = podLimits(pod)[STORAGE];
  if (exceeds(storage?.ephemeral?.usedBytes, total)) {
    const message = `Pod ephemeral local storage usage exceeds the total limit of containers ${total}. `;
    return { cause: "ephemeralpodfs.limit", message };
  }
  for (const { name, resources } of allContainers(pod)) {
    const { rootfs, logs } = storage?.containers.get(name) ?? {};
    const limit = resources?.limits?.[STORAGE];
    if (exceeds((rootfs?.usedBytes ?? 0) + (logs?.usedBytes ?? 0), limit)) {
      const message = `Container ${name} exceeded its local ephemeral storage limit "${limit}". `;
      return { cause: "ephemeralcontainerfs.limit", message };
    }
  }
  return undefined;
}

/** A pod over a limit of its own is at fault itself, so it gets no `DisruptionTarget`. Pure. */
export function checkStorageLimits(usage: PodUsage): Victim | undefined {
  const breach = isCriticalPod(usage.pod) ? undefined : breachOf(usage);
  if (!breach) return undefined;
  const verdict = { reason: EVICTED, message: breach.message, graceSeconds: IMMEDIATE_GRACE_SECONDS };
  return { pod: usage.pod, verdict, cause: breach.cause };
}
