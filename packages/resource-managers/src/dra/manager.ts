import { messageOf, runTogether, type Service } from "@kubelet-ts/base";
import { podReference, type Container, type ContainerGrant, type Pod, type PodUid } from "@kubelet-ts/kube-model";
import type { PluginHandler } from "@kubelet-ts/plugins";
import type { FoundContainer, ResourceProvider } from "../provider.ts";
import { createAttempts, FAILED } from "./attempts.ts";
import { encodeClaims } from "./checkpoint.ts";
import { openClaimBook } from "./claim-book.ts";
import { claimError, claimsOfContainer, fetchClaims, type Claim } from "./claim.ts";
import { createDrivers } from "./drivers.ts";
import { CLAIMS_ANNOTATION, type ClaimContext } from "./options.ts";

export interface ClaimManager
  extends Required<Pick<ResourceProvider, "holders" | "prepare" | "unprepare" | "holdings">>, Service {
  readonly register: PluginHandler;
  /** The pod has a sandbox, so whatever claims it is known to have were prepared. */
  adopt(uid: PodUid): void;
  grant(pod: Pod, container: Container): ContainerGrant | undefined;
  inUse(): string[][];
}

/** Each driver is called once, with all of its claims. One that fails or hangs does not keep another from its work. */
async function withEachDriver(
  claims: readonly Claim[],
  work: (driver: string, own: Claim[]) => Promise<void>,
): Promise<void> {
  const names = new Set(claims.flatMap(({ drivers }) => [...drivers.keys()]));
  const calls = [...names].map((driver) =>
    work(
      driver,
      claims.filter(({ drivers }) => drivers.has(driver)),
    ),
  );
  for (const outcome of await Promise.allSettled(calls)) if (outcome.status === "rejected") throw outcome.reason;
}

export async function openClaimManager(
  context: ClaimContext,
  containers: readonly FoundContainer[],
): Promise<ClaimManager> {
  const { client, events, logger } = context;
  const book = await openClaimBook(context, containers);
  const attempts = createAttempts(context);
  const drivers = createDrivers(context, attempts.hurry);
  const ready = new Set<PodUid>();
  /** A checkpoint that lists too much only costs a repeated call, so a full disk need not hold a pod. */
  const trySave = (): Promise<void> =>
    book.save().catch((error: unknown) => logger.error("Cannot write the checkpoint of claims", error));
  await trySave();

  async function prepare(pod: Pod, signal: AbortSignal): Promise<void> {
    const { uid } = pod.metadata;
    if (!client) throw claimError("this node has no API server");
    const wanted = await fetchClaims(client, pod, signal);
    await book.exclusively(wanted, signal, async () => {
      // A pod whose driver was never here is kept out of the book, so that it can be deleted without that driver.
      for (const claim of wanted) for (const driver of claim.drivers.keys()) drivers.require(driver);
      const pending = book.join(uid, wanted).filter(({ isPrepared }) => !isPrepared);
      // A call that fails may have prepared something, so the claims are on disk before it is made.
      await book.save();
      await withEachDriver(pending, async (driver, own) => {
        for (const [claim, devices] of await drivers.prepare(driver, own, signal)) claim.drivers.set(driver, devices);
      });
      await book.save();
      for (const claim of pending) claim.isPrepared = true;
    });
    ready.add(uid);
  }

  function unprepare(uid: PodUid, signal: AbortSignal): Promise<void> {
    const claims = book.of(uid);
    return book.exclusively(claims, signal, async () => {
      const last = claims.filter(({ pods }) => pods.size === 1);
      for (const claim of last) claim.isPrepared = false;
      await withEachDriver(last, (driver, own) => drivers.unprepare(driver, own, signal));
      book.leave(uid, claims);
      await trySave();
    });
  }

  const claimsOf = (pod: Pod, container: Container): Claim[] =>
    claimsOfContainer(pod, container, book.of(pod.metadata.uid));

  return {
    ...runTogether(attempts, drivers),
    register: drivers.register,
    holders: () => new Set(book.all().flatMap(({ pods }) => [...pods])),
    inUse: () => book.all().flatMap((claim) => (claim.isPrepared ? [[...claim.drivers.keys()]] : [])),
    adopt(uid) {
      for (const claim of book.of(uid)) {
        claim.isPrepared = true;
        ready.add(uid);
      }
    },
    prepare(pod) {
      const { uid } = pod.metadata;
      const announce = (error: unknown, signal: AbortSignal): never => {
        const message = `Failed to prepare dynamic resources: ${messageOf(error)}`;
        if (!signal.aborted) events.record(podReference(pod), "Warning", FAILED.prepare, message);
        throw error;
      };
      if (ready.has(uid)) return [];
      return [
        attempts.start(uid, "prepare", (signal) =>
          prepare(pod, signal).catch((error: unknown) => announce(error, signal)),
        ),
      ];
    },
    grant(pod, container) {
      const { uid } = pod.metadata;
      const held = book.of(uid).map((claim) => ({ ...claim, pods: new Set([uid]) }));
      if (held.length === 0) return undefined;
      const devices = claimsOf(pod, container).flatMap((claim) => [...claim.drivers.values()].flat());
      return {
        cdiDevices: [...new Set(devices.flatMap(({ cdiDevices }) => cdiDevices))],
        annotations: { [CLAIMS_ANNOTATION]: JSON.stringify(encodeClaims(held)) },
      };
    },
    unprepare(uid) {
      const underWay = attempts.underWay(uid);
      if (underWay) return [underWay];
      ready.delete(uid);
      if (book.of(uid).length > 0) return [attempts.start(uid, "unprepare", (signal) => unprepare(uid, signal))];
      attempts.forget(uid);
      return [];
    },
    holdings: (pod, container) => ({
      claims: claimsOf(pod, container).map((claim) => ({
        name: claim.name,
        namespace: claim.namespace,
        devices: [...claim.drivers].flatMap(([driver, devices]) =>
          devices.map(({ pool, name, cdiDevices }) => ({ driver, pool, name, cdiDevices })),
        ),
      })),
    }),
  };
}
