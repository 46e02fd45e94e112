import { runTogether, type Service } from "@kubelet-ts/base";
import { cpuShares, type ObservedPod, type Pod, type PodUid, type Verdict } from "@kubelet-ts/kube-model";
import { objectToResize } from "../guaranteed.ts";
import { allOf, createLedger } from "../ledger.ts";
import type { ManagerContext } from "../manager-context.ts";
import type { Boundary } from "../observer.ts";
import type { ReserveRequest, ResourceProvider } from "../provider.ts";
import type { Cpu } from "../topology/machine.ts";
import { assignable, decodeCpus, encodeCpus } from "./checkpoint.ts";
import { groupsOf, without } from "./pack.ts";
import { createPinner } from "./pinner.ts";
import {
  chooseCpus,
  cpuHints,
  exclusiveCount,
  freeCpus,
  listOf,
  sharedPool,
  type CpuChoice,
  type CpuPolicy,
} from "./policy.ts";

export interface CpuManager extends ResourceProvider, Service {
  hasExclusiveCpus(pod: Pod, containerName?: string): boolean;
  notice(observed: ObservedPod): void;
}

const idsOf = (cpus: readonly Cpu[] = []): number[] => cpus.map(({ id }) => id).toSorted((a, b) => a - b);

function boundariesOf({ fullCoresOnly }: CpuPolicy, choice: CpuChoice): Boundary[] {
  const inOneCache = choice.kind === "chosen" && groupsOf(choice.cpus, "cache").size === 1;
  return [...(fullCoresOnly ? ["physical_cpu" as const] : []), ...(inOneCache ? ["uncore_cache" as const] : [])];
}

export function createCpuManager(policy: CpuPolicy, retryMs: number, context: ManagerContext): CpuManager {
  const pinner = createPinner({ ...context, cpusOf, retryMs });
  const ledger = createLedger<readonly Cpu[]>({
    ...context,
    path: context.paths.cpu,
    encode: (shares) => encodeCpus(policy, shares),
    decode: (json) => decodeCpus(policy, json),
    infer(resources, others) {
      const cpus = assignable(policy, resources.cpusetCpus, others.flat());
      return cpus && resources.cpuShares === cpuShares(BigInt(cpus.length) * 1000n) ? cpus : undefined;
    },
    onChange() {
      pinner.wake();
      const exclusive = groupsOf([...new Set(allOf(ledger.shares).flat())], "node");
      const exclusiveByNode = new Map(policy.machine.map(({ node }) => [node, exclusive.get(node)?.length ?? 0]));
      context.onCpuPools?.({ shared: freeCpus(policy, ledger.shares).length, exclusiveByNode });
    },
  });

  function cpusOf(uid: PodUid, name: string): string {
    const cpus = ledger.of(uid).get(name) ?? sharedPool(policy, ledger.shares);
    // A strict reservation can leave the pool empty, and to a runtime an empty list means every CPU.
    return listOf(cpus.length > 0 ? cpus : policy.reserved);
  }

  function reserve(request: ReserveRequest): Verdict | undefined {
    const { pod, container } = request;
    const { uid } = pod.metadata;
    const count = exclusiveCount(pod, container);
    if ((ledger.of(uid).get(container.name)?.length ?? 0) === count) return undefined;
    // What the runtime showed may only have looked exclusive.
    ledger.drop(uid, container.name);
    if (count === 0) return undefined;
    const choice = chooseCpus(policy, ledger.shares, request);
    const refused = choice.kind === "refused";
    context.onDecision?.({ manager: "cpu", scope: "container", refused, boundaries: boundariesOf(policy, choice) });
    if (refused) return choice.verdict;
    ledger.set(uid, new Map(ledger.of(uid)).set(container.name, choice.cpus));
    return undefined;
  }

  return {
    ...ledger.provider,
    ...runTogether(ledger, pinner),
    hints(_, pod, container) {
      const hints = cpuHints(policy, ledger.shares, pod, container);
      return new Map(hints ? [["cpu", hints]] : []);
    },
    reserve,
    grant: async (pod, { name }) => ({ cpus: cpusOf(pod.metadata.uid, name) }),
    objectToResize: (granted, wanted) => objectToResize(granted, wanted, "cpu"),
    holdings: (pod, { name }) => ({ cpus: idsOf(ledger.of(pod.metadata.uid).get(name)) }),
    allocatable: () => ({ cpus: idsOf(without(policy.machine, policy.reserved)) }),
    hasExclusiveCpus: ({ metadata: { uid } }, name) => (name ? ledger.of(uid).has(name) : ledger.shares.has(uid)),
    notice: pinner.notice,
  };
}
