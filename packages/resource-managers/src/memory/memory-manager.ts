import type { Service } from "@kubelet-ts/base";
import type { LinuxContainerResources } from "@kubelet-ts/cri-client/api";
import { formatCpuList, parseCpuList, type Container, type Pod } from "@kubelet-ts/kube-model";
import { isPlainInit, objectToResize } from "../guaranteed.ts";
import { createLedger } from "../ledger.ts";
import type { ManagerContext } from "../manager-context.ts";
import type { ResourceProvider } from "../provider.ts";
import { hugePagesResource } from "../topology/machine.ts";
import type { Banks } from "./banks.ts";
import { decodeMemory, encodeMemory } from "./checkpoint.ts";
import { afterInits, chooseMemory, demandOf, memoryHints, type Blocks } from "./policy.ts";

/** From the kernel's spelling, such as `2MB`. */
function pageBytes(pageSize: string): number {
  const [, count, prefix = ""] = /^(\d+)([KMGT]?)B$/.exec(pageSize) ?? [];
  return Number(count ?? 0) * 1024 ** ["", "K", "M", "G", "T"].indexOf(prefix);
}

/** Only a Guaranteed container is tied to nodes, and its limits are its requests. */
function inferBlocks(
  banks: Banks,
  { cpusetMems, memoryLimitInBytes, hugepageLimits }: LinuxContainerResources,
): Blocks | undefined {
  const nodes = parseCpuList(cpusetMems) ?? [];
  if (nodes.length === 0 || !nodes.every((id) => banks.has(id))) return undefined;
  const pages = hugepageLimits
    .filter(({ limit }) => limit > 0n)
    .map(({ pageSize, limit }) => ({ resource: hugePagesResource(pageBytes(pageSize)), bytes: Number(limit), nodes }));
  return [{ resource: "memory", bytes: Number(memoryLimitInBytes), nodes }, ...pages];
}

export function createMemoryManager(banks: Banks, context: ManagerContext): ResourceProvider & Service {
  const ledger = createLedger<Blocks>({
    ...context,
    path: context.paths.memory,
    encode: (shares) => encodeMemory(banks, shares),
    decode: (json) => decodeMemory(banks, json),
    infer: (resources) => inferBlocks(banks, resources),
  });
  const blocksOf = (pod: Pod, { name }: Container): Blocks => ledger.of(pod.metadata.uid).get(name) ?? [];

  return {
    ...ledger.provider,
    run: ledger.run,
    hints: (_, pod, container) => memoryHints(banks, ledger.shares, pod, container),
    reserve(request) {
      const { pod, container } = request;
      const [demand, held] = [demandOf(pod, container), blocksOf(pod, container)];
      // A resize that was refused while the pod ran takes effect when it is admitted again after a reboot.
      const mayDiffer = request.adopted || isPlainInit(pod, container);
      const suits = mayDiffer || held.every(({ resource, bytes }) => demand.get(resource) === bytes);
      if (demand.size === 0 || (held.length > 0 && suits)) return undefined;
      ledger.drop(pod.metadata.uid, container.name);
      const choice = chooseMemory(banks, ledger.shares, request);
      const refused = choice.kind === "refused";
      context.onDecision?.({ manager: "memory", scope: "container", refused, boundaries: [] });
      if (refused) return choice.verdict;
      ledger.set(pod.metadata.uid, choice.own);
      return undefined;
    },
    async grant(pod, container) {
      const reduced = afterInits(pod, ledger.of(pod.metadata.uid), container);
      if (reduced) ledger.reduce(pod.metadata.uid, reduced);
      return { memoryNodes: formatCpuList(blocksOf(pod, container).flatMap(({ nodes }) => nodes)) };
    },
    objectToResize: (granted, wanted) => objectToResize(granted, wanted, "memory"),
    holdings: (pod, container) => ({ memory: blocksOf(pod, container) }),
    allocatable: () => ({
      memory: [...banks].flatMap(([id, ofNode]) =>
        [...ofNode].flatMap(([resource, { allocatable }]) =>
          allocatable > 0 ? [{ resource, bytes: allocatable, nodes: [id] }] : [],
        ),
      ),
    }),
  };
}
