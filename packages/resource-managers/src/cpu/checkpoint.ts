import { parseCpuList } from "@kubelet-ts/kube-model";
import { verify } from "../checkpoint/verify.ts";
import { checksum, map, struct, typed } from "../checkpoint/go-dump.ts";
import { fromEntries, othersThan, toEntries, type Entries } from "../ledger.ts";
import type { Cpu } from "../topology/machine.ts";
import { without } from "./pack.ts";
import { listOf, sharedPool, type CpuPolicy, type CpuShares } from "./policy.ts";

interface Content {
  readonly policyName: string;
  readonly defaultCpuSet: string;
  readonly entries?: Entries<string>;
}

export function cpuChecksum({ policyName, defaultCpuSet, entries = {} }: Content): number {
  const pods = Object.entries(entries).map(([uid, own]) => [uid, map(Object.entries(own))] as const);
  const fields = struct({
    PolicyName: typed("string", policyName),
    DefaultCPUSet: typed("string", defaultCpuSet),
    Entries: typed("map[string]map[string]string", map(pods)),
    Checksum: typed("checksum.Checksum", 0),
  });
  return checksum(typed("*state.CPUManagerCheckpoint", fields));
}

export function encodeCpus(policy: CpuPolicy, shares: CpuShares): object {
  const content = {
    policyName: "static",
    defaultCpuSet: listOf(sharedPool(policy, shares)),
    entries: toEntries(shares, listOf),
  };
  return { ...content, checksum: cpuChecksum(content) };
}

/** The CPUs of a list, unless one of them is offline, reserved or among the `taken`. */
export function assignable(policy: CpuPolicy, list: string, taken: readonly Cpu[]): Cpu[] | undefined {
  const ids = parseCpuList(list) ?? [];
  const cpus = without(policy.machine, [...policy.reserved, ...taken]).filter(({ id }) => ids.includes(id));
  return cpus.length > 0 && cpus.length === ids.length ? cpus : undefined;
}

export function decodeCpus(policy: CpuPolicy, json: unknown): CpuShares {
  const { defaultCpuSet, entries } = verify(json, "static", cpuChecksum);
  const shares = fromEntries(entries, (list) => {
    const cpus = assignable(policy, list, []);
    if (!cpus) throw new Error(`it gives out the CPUs ${list}, of which some are reserved or offline`);
    return cpus;
  });
  for (const [uid, own] of shares) {
    const held = [...own.values()].flat();
    if (without(held, othersThan(uid, shares).flat()).length < held.length)
      throw new Error("it gives a CPU to two pods");
  }
  const pool = listOf(sharedPool(policy, shares));
  if (pool !== defaultCpuSet) throw new Error(`its shared pool is ${defaultCpuSet}, and should now be ${pool}`);
  return shares;
}
