import { codeOf, createTasks, type Logger, type Service } from "@kubelet-ts/base";
import type { CriClient } from "@kubelet-ts/cri-client";
import type { LinuxContainerResources } from "@kubelet-ts/cri-client/api";
import type { Files } from "@kubelet-ts/host";
import type { PodUid } from "@kubelet-ts/kube-model";
import { createCheckpointFile } from "./checkpoint/checkpoint-file.ts";
import type { FoundContainer, ResourceProvider } from "./provider.ts";

/** What one pod's containers hold, by name. */
export type PodShares<Share> = ReadonlyMap<string, Share>;
export type Shares<Share> = ReadonlyMap<PodUid, PodShares<Share>>;

export const othersThan = <Share>(uid: PodUid, shares: Shares<Share>): Share[] =>
  [...shares].flatMap(([holder, own]) => (holder === uid ? [] : [...own.values()]));
export const allOf = <Share>(shares: Shares<Share>): Share[] =>
  [...shares.values()].flatMap((own) => [...own.values()]);

/** The two levels of a checkpoint's `entries`. */
export type Entries<Entry> = Readonly<Record<PodUid, Readonly<Record<string, Entry>>>>;

export function toEntries<Share, Entry>(
  shares: Shares<Share>,
  encode: (share: Share) => Entry,
): Entries<Entry> | undefined {
  const ofPod = (own: PodShares<Share>): Record<string, Entry> =>
    Object.fromEntries([...own].map(([name, share]) => [name, encode(share)]));
  return shares.size > 0 ? Object.fromEntries([...shares].map(([uid, own]) => [uid, ofPod(own)])) : undefined;
}

export function fromEntries<Share, Entry>(
  entries: Entries<Entry> = {},
  decode: (entry: Entry) => Share,
): Shares<Share> {
  const ofPod = (own: Readonly<Record<string, Entry>>): PodShares<Share> =>
    new Map(Object.entries(own).map(([name, entry]) => [name, decode(entry)]));
  return new Map(Object.entries(entries).map(([uid, own]) => [uid, ofPod(own)]));
}

export interface LedgerOptions<Share> {
  path: string;
  encode(shares: Shares<Share>): object;
  decode(json: unknown): Shares<Share>;
  /** With no checkpoint to go by: what a running container with these resources must hold, given those before it. */
  infer(resources: LinuxContainerResources, others: readonly Share[]): Share | undefined;
  /** Called when the shares are first known, and when a change becomes final. */
  onChange?(): void;
  runtime: Pick<CriClient["runtime"], "containerStatus">;
  files: Files;
  logger: Logger;
}

/** Who holds what of one resource, kept in a checkpoint. */
export interface Ledger<Share> extends Service {
  readonly shares: Shares<Share>;
  of(uid: PodUid): PodShares<Share>;
  set(uid: PodUid, own: PodShares<Share>): void;
  drop(uid: PodUid, containerName: string): void;
  /** Gives part of an admitted pod's shares back. Nothing waits for the checkpoint. */
  reduce(uid: PodUid, own: PodShares<Share>): void;
  /** The part of a provider that is the same for every resource. */
  readonly provider: Required<Pick<ResourceProvider, "recover" | "holders" | "confirm" | "release">>;
}

export function createLedger<Share>(options: LedgerOptions<Share>): Ledger<Share> {
  const { path, runtime, files, logger } = options;
  const file = createCheckpointFile(path, files, logger);
  const shares = new Map<PodUid, PodShares<Share>>();
  const unsaved = new Set<PodUid>();
  const tasks = createTasks();
  const of = (uid: PodUid): PodShares<Share> => shares.get(uid) ?? new Map();

  function set(uid: PodUid, own: PodShares<Share>): void {
    if (own.size > 0) shares.set(uid, own);
    else shares.delete(uid);
    unsaved.add(uid);
  }

  function publish(): Promise<void> {
    options.onChange?.();
    return file.save(options.encode(shares));
  }

  /** For a change that the next start would work out again, were it lost. */
  function publishInBackground(): void {
    const saved = publish().catch((error: unknown) => logger.error("Could not write a checkpoint", error, { path }));
    tasks.spawn(() => saved);
  }

  async function rebuild(containers: readonly FoundContainer[], signal: AbortSignal): Promise<void> {
    for (const { id, podUid, name } of containers.filter(({ alive }) => alive)) {
      const reply = await runtime.containerStatus({ containerId: id }, { signal }).catch((error: unknown) => {
        if (codeOf(error) !== "NOT_FOUND") throw error;
      });
      const resources = reply?.status?.resources?.linux;
      const share = resources && options.infer(resources, othersThan(podUid, shares));
      if (share) shares.set(podUid, new Map(of(podUid)).set(name, share));
    }
  }

  return {
    shares,
    of,
    set,
    drop(uid, containerName) {
      const own = new Map(of(uid));
      if (own.delete(containerName)) set(uid, own);
    },
    reduce(uid, own) {
      shares.set(uid, own);
      publishInBackground();
    },
    provider: {
      async recover(containers, signal) {
        const loaded = await file.load(options.decode);
        if (loaded.kind === "loaded") for (const [uid, own] of loaded.state) shares.set(uid, own);
        else await rebuild(containers, signal);
        publishInBackground();
      },
      holders: () => shares.keys(),
      confirm: (pod) => (unsaved.delete(pod.metadata.uid) ? publish().then(() => undefined) : undefined),
      release(uid) {
        unsaved.delete(uid);
        if (shares.delete(uid)) publishInBackground();
      },
    },
    run: (signal) => tasks.run(signal),
  };
}
