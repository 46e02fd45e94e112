import { createScope, createTasks, runTogether, untilAborted, type Service } from "@kubelet-ts/base";
import type { Pod, PodUid } from "@kubelet-ts/kube-model";
import type { PluginHandler } from "@kubelet-ts/plugins";
import { createTurns } from "../turns.ts";
import type { Attempt, ReadyVolume, Storage } from "../volume-kind.ts";
import type { Context } from "./context.ts";
import { createDrivers } from "./drivers.ts";
import { createLedger } from "./ledger.ts";
import type { Parts } from "./parts.ts";
import { createPolicies } from "./policies.ts";
import { createRecords } from "./records.ts";
import { createReleases } from "./release.ts";
import { setUp } from "./set-up.ts";
import { uniqueNameOf } from "./volume.ts";

export interface Csi extends Service {
  readonly register: PluginHandler;
  setUp(storage: Storage, pod: Pod, attempt: Attempt): Promise<ReadyVolume>;
  unpublish(uid: PodUid, signal: AbortSignal): Promise<void>;
  /** Nothing of the pod is mounted any more. */
  forget(uid: PodUid): void;
}

/** For the volume manager to call. It resolves once the records on disk have been read. */
export async function createCsi(context: Context): Promise<Csi> {
  const tasks = createTasks();
  const lifetime = createScope(new AbortController().signal);
  const turns = createTurns();
  const parts: Parts = {
    ...context,
    tasks,
    lifetime: lifetime.signal,
    drivers: createDrivers(context, tasks),
    policies: createPolicies(context),
    records: createRecords(context),
    ledger: createLedger(context.inUse),
    inTurn: (volume, signal, work) => turns(uniqueNameOf(volume), signal, work),
  };
  const { ledger, records } = parts;
  const releases = createReleases(parts);

  const { stages, publications, unreadable } = await records.readAll();
  for (const record of stages) ledger.open(record).stages.set(record.path, { record, isConfirmed: false });
  for (const record of publications)
    ledger.open(record).publications.set(record.target, { record, isConfirmed: false });
  // A stage that no pod has is what a crash left, unless its pod's record is the damaged one.
  function settleLeftovers(): void {
    if (unreadable.size === 0) ledger.list().forEach(releases.settle);
  }
  settleLeftovers();

  const untilStop = { run: (signal: AbortSignal) => untilAborted(signal).then(() => lifetime.cancel(signal.reason)) };
  return {
    register: parts.drivers.register,
    setUp: (storage, pod, attempt) => setUp(parts, storage, pod, attempt),
    unpublish: releases.unpublish,
    forget(uid) {
      if (unreadable.delete(uid)) settleLeftovers();
    },
    run: runTogether(tasks, parts.policies, untilStop).run,
  };
}
