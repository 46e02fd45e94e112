import {
  createBackOff,
  createNotifier,
  createScope,
  createWakeup,
  createWatched,
  formatTime,
  withTimeout,
  type Clock,
  type Logger,
  type Random,
  type Service,
  type Subscribe,
  type Watched,
} from "@kubelet-ts/base";
import type { CertificateSubject } from "@kubelet-ts/host";
import { retryAfterMs } from "../api-error.ts";
import type { CertificateStore, CertificateUse } from "./store.ts";
import type { Certificate } from "./x509.ts";

export type Renewal = { readonly kind: "renewed"; readonly previous?: Certificate } | { readonly kind: "failed" };

/** A certificate that `run` gets and renews. */
export interface KeptCertificate extends Service {
  /** Undefined until there is one. One that has expired stays until it is replaced. */
  readonly current: Watched<Certificate | undefined>;
  readonly onRenewal: Subscribe<Renewal>;
}

export interface KeeperOptions {
  use: CertificateUse;
  store: CertificateStore;
  initial?: Certificate;
  /** The certificate on disk. It is the truth, so one that an operator puts there is taken up. */
  find(): Promise<Certificate | undefined>;
  /** Nothing is requested while it is undefined. */
  subject: Watched<CertificateSubject | undefined>;
  /** When to replace a certificate: `early` is late in its life, and as soon as it does not fit the subject. */
  policy(held: Certificate): "now" | "early" | "once expired";
  request(subject: CertificateSubject, valid: Certificate | undefined, signal: AbortSignal): Promise<Certificate>;
  clock: Clock;
  random: Random;
  logger: Logger;
}

const REQUEST_TIMEOUT_MS = 15 * 60_000;
/** Timers stand still while a machine is suspended, and take no notice when its clock is set. */
const RECHECK_MS = 10 * 60_000;

export function ifValid(certificate: Certificate | undefined, clock: Clock): Certificate | undefined {
  return certificate && clock.nowMs() < certificate.notAfterMs ? certificate : undefined;
}

export function createKeeper(options: KeeperOptions): KeptCertificate {
  const { use, store, subject, clock, random, logger } = options;
  const current = createWatched(options.initial, (a, b) => a?.cert === b?.cert);
  const renewals = createNotifier<Renewal>();
  const wakeup = createWakeup(clock);
  const backOff = createBackOff({ initialMs: 2000, maxMs: 32_000, random });
  /** From 70% to 90% of a certificate's life, so that nodes that joined together do not renew together. */
  const share = 0.7 + 0.2 * random.fraction();
  let lastIssue: { cert: string; subject: CertificateSubject; halfwayMs: number } | undefined;

  function dueMs(held: Certificate, wanted: CertificateSubject): number {
    const policy = options.policy(held);
    if (policy !== "early") return policy === "now" ? -Infinity : held.notAfterMs;
    const usualMs = held.notBeforeMs + share * (held.notAfterMs - held.notBeforeMs);
    // A signer that backdates a short certificate, or leaves out a name, must not be asked again without end.
    if (lastIssue?.cert === held.cert && lastIssue.subject === wanted) return Math.max(usualMs, lastIssue.halfwayMs);
    return held.isFor(wanted) ? usualMs : -Infinity;
  }

  async function renew(wanted: CertificateSubject, signal: AbortSignal): Promise<void> {
    const previous = current.get();
    const valid = ifValid(previous, clock);
    // From its expiry on, the next request has to be made with other credentials.
    const timeoutMs = Math.min(
      REQUEST_TIMEOUT_MS,
      use === "client" && valid ? valid.notAfterMs - clock.nowMs() : Infinity,
    );
    const issued = await withTimeout(clock, timeoutMs, signal, (limited) => options.request(wanted, valid, limited));
    const expires = formatTime(issued.notAfterMs);
    if (!ifValid(issued, clock)) throw new Error(`the new one ended at ${expires}, so check this machine's clock`);
    await store.save(issued);
    lastIssue = { cert: issued.cert, subject: wanted, halfwayMs: (clock.nowMs() + issued.notAfterMs) / 2 };
    current.set(issued);
    renewals.notify({ kind: "renewed", previous });
    logger.info(`Got a new ${use} certificate`, { path: store.currentPath, expires });
  }

  function failed(error: unknown): void {
    const held = current.get();
    const expires = held && formatTime(held.notAfterMs);
    renewals.notify({ kind: "failed" });
    if (!held) logger.error(`Cannot get a ${use} certificate; will keep trying`, error);
    else if (ifValid(held, clock))
      logger.error(`Cannot renew the ${use} certificate; will keep trying`, error, { expires });
    else logger.error(`The ${use} certificate has expired, and cannot be replaced yet`, error, { expired: expires });
  }

  /** Says how long to wait before the next. */
  async function step(signal: AbortSignal): Promise<number> {
    const scope = createScope(signal);
    const stopListening = subject.onChange(() => scope.cancel());
    try {
      const found = await options.find();
      // A file that is half written, or gone, takes nothing away.
      current.set(ifValid(found, clock) ?? current.get() ?? found);
      const [held, wanted] = [current.get(), subject.get()];
      if (!wanted) return RECHECK_MS;
      const leftMs = held ? dueMs(held, wanted) - clock.nowMs() : 0;
      if (leftMs <= 0) await renew(wanted, scope.signal);
      else backOff.reset();
      return Math.min(leftMs, RECHECK_MS);
    } catch (error) {
      if (scope.signal.aborted) return 0;
      failed(error);
      return Math.max(backOff.nextMs(), retryAfterMs(error));
    } finally {
      stopListening();
      scope.close();
    }
  }

  return {
    current,
    onRenewal: renewals.subscribe,
    async run(signal) {
      const stopListening = subject.onChange(wakeup.wake);
      const stopWatching = await store.watch(wakeup.wake).catch((error: unknown) => {
        logger.error("Cannot watch the folder of certificates, so it is read every ten minutes", error);
      });
      try {
        while (!signal.aborted) await wakeup.wait(signal, await step(signal));
      } catch (error) {
        if (!signal.aborted) throw error;
      } finally {
        stopListening();
        stopWatching?.();
      }
    },
  };
}
