import { createWatched, untilWatched } from "@kubelet-ts/base";
import { objectKey } from "@kubelet-ts/kube-client";
import type { PodUid } from "@kubelet-ts/kube-model";
import { readAnnotations } from "../checkpoint/annotations.ts";
import { createCheckpointFile } from "../checkpoint/checkpoint-file.ts";
import type { FoundContainer } from "../provider.ts";
import { decodeCheckpoint, decodeClaims, encodeCheckpoint } from "./checkpoint.ts";
import { claimError, type Claim } from "./claim.ts";
import { CLAIMS_ANNOTATION, type ClaimContext } from "./options.ts";

/** The claims that pods on this node have, by name, as in the checkpoint. */
export interface ClaimBook {
  all(): Claim[];
  of(uid: PodUid): Claim[];
  /** Gives the book's own copies. It throws, and changes nothing, if an older claim still has one of the names. */
  join(uid: PodUid, claims: readonly Claim[]): Claim[];
  leave(uid: PodUid, claims: readonly Claim[]): void;
  /** Waits until no other work has any of the claims. */
  exclusively(claims: readonly Claim[], signal: AbortSignal, work: () => Promise<void>): Promise<void>;
  save(): Promise<void>;
}

export async function openClaimBook(context: ClaimContext, containers: readonly FoundContainer[]): Promise<ClaimBook> {
  const { checkpointPath, host, logger } = context;
  const file = createCheckpointFile(checkpointPath, host.files, logger);
  const loaded = await file.load(decodeCheckpoint);
  const hasCheckpoint = loaded.kind === "loaded";
  const byName = new Map((hasCheckpoint ? loaded.state : []).map((claim) => [objectKey(claim), claim]));
  const busy = createWatched<readonly string[]>([]);
  const all = (): Claim[] => [...byName.values()];

  const reading = { annotation: CLAIMS_ANNOTATION, decode: decodeClaims, hasCheckpoint, logger };
  for (const [uid, claims] of readAnnotations(containers, reading)) {
    for (const claim of claims) {
      const known = byName.get(objectKey(claim));
      if (known?.uid === claim.uid) known.pods.add(uid);
      else byName.set(objectKey(claim), { ...claim, pods: new Set([uid]) });
    }
  }

  return {
    all,
    of: (uid) => all().filter(({ pods }) => pods.has(uid)),
    join(uid, claims) {
      const own = claims.map((claim) => {
        const known = byName.get(objectKey(claim)) ?? claim;
        if (known.uid === claim.uid) return known;
        throw claimError(`an older ResourceClaim named ${claim.name} (${known.uid}) is not unprepared yet`);
      });
      for (const claim of own) {
        claim.pods.add(uid);
        byName.set(objectKey(claim), claim);
      }
      return own;
    },
    leave(uid, claims) {
      for (const claim of claims) {
        claim.pods.delete(uid);
        if (claim.pods.size === 0) byName.delete(objectKey(claim));
      }
    },
    async exclusively(claims, signal, work) {
      const keys = claims.map(objectKey);
      const areFree = (taken: readonly string[]): boolean => !keys.some((key) => taken.includes(key));
      while (!areFree(busy.get())) await untilWatched(busy, areFree, signal);
      busy.set([...busy.get(), ...keys]);
      await work().finally(() => busy.set(busy.get().filter((key) => !keys.includes(key))));
    },
    save: () => file.save(encodeCheckpoint(all())),
  };
}
