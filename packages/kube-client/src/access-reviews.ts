import { createHash } from "node:crypto";
import { abortable, createTokenBucket, systemClock, withTimeout, type Clock } from "@kubelet-ts/base";
import type { KubeClient } from "./client.ts";
import type { CallOptions } from "./exchange.ts";
import { createRecent } from "./recent.ts";
import { subjectAccessReviews, tokenReviews, type SubjectAccessReview } from "./resources.ts";

export interface AccessReviewsOptions {
  client: KubeClient;
  /** How long each kind of answer is remembered: by default 2 minutes, 5 minutes and 30 seconds. Zero means not at all. */
  authenticationTtlMs?: number;
  allowedTtlMs?: number;
  deniedTtlMs?: number;
  /**
   * Anyone who reaches the node can cause a review. So each of the two kinds has this limit instead of the client's,
   * and delays neither the client's other calls nor the other kind. Zero means none.
   */
  qps?: number;
  burst?: number;
  clock?: Clock;
}

export interface UserInfo {
  readonly username: string;
  readonly groups: readonly string[];
  readonly uid?: string;
  readonly extra?: Readonly<Record<string, readonly string[]>>;
}

export type AccessAttributes = NonNullable<SubjectAccessReview["spec"]["resourceAttributes"]> & { user: UserInfo };

/** Asks the API server who a caller is and what they may do. Both throw if it does not say, which is never remembered. */
export interface AccessReviews {
  /** Undefined if the token is nobody's. */
  authenticate(token: string, signal: AbortSignal): Promise<UserInfo | undefined>;
  authorize(attributes: AccessAttributes, signal: AbortSignal): Promise<boolean>;
}

type Remembered<Answer> = (question: unknown, signal: AbortSignal, ask: () => Promise<Answer>) => Promise<Answer>;

const REMEMBERED = 1024;
const TIMEOUT_MS = 10_000;

/** Equal questions share one review while it runs. Only a digest of each is kept, since it may be a token. */
function remember<Answer>(clock: Clock, ttlMsOf: (answer: Answer) => number): Remembered<Answer> {
  const answers = createRecent<{ answer: Answer; untilMs: number }>(REMEMBERED);
  const running = new Map<string, Promise<unknown>>();

  return async (question, signal, ask) => {
    const key = createHash("sha256").update(JSON.stringify(question)).digest("base64");
    const other = running.get(key);
    if (other) await abortable(other, signal);
    const known = answers.get(key);
    if (known && clock.monotonicMs() < known.untilMs) return known.answer;
    const asking = ask()
      .then((answer) => answers.set(key, { answer, untilMs: clock.monotonicMs() + ttlMsOf(answer) }).answer)
      .finally(() => running.delete(key));
    running.set(key, Promise.allSettled([asking]));
    return asking;
  };
}

/** The result waits for a review's turn, and gives the options of its call. */
function paced(clock: Clock, perSecond: number, burst: number): (signal: AbortSignal) => Promise<CallOptions> {
  const bucket = createTokenBucket({ perSecond, burst, clock });
  return async (signal) => {
    await withTimeout(clock, TIMEOUT_MS, signal, (timed) => bucket.take(timed));
    return { signal, timeoutMs: TIMEOUT_MS, unmetered: true };
  };
}

export function createAccessReviews({
  client,
  authenticationTtlMs = 120_000,
  allowedTtlMs = 300_000,
  deniedTtlMs = 30_000,
  qps = 50,
  burst = 100,
  clock = systemClock,
}: AccessReviewsOptions): AccessReviews {
  const identities = remember<UserInfo | undefined>(clock, () => authenticationTtlMs);
  const decisions = remember<boolean>(clock, (allowed) => (allowed ? allowedTtlMs : deniedTtlMs));
  const tokenTurn = paced(clock, qps, burst);
  const accessTurn = paced(clock, qps, burst);

  async function reviewToken(token: string, signal: AbortSignal): Promise<UserInfo | undefined> {
    const { status } = await client.create(tokenReviews, { spec: { token } }, await tokenTurn(signal));
    const { username, groups = [], uid, extra } = status?.user ?? {};
    return status?.authenticated === true && username ? { username, groups, uid, extra } : undefined;
  }

  async function reviewAccess(
    { user, ...resourceAttributes }: AccessAttributes,
    signal: AbortSignal,
  ): Promise<boolean> {
    const extra =
      user.extra && Object.fromEntries(Object.entries(user.extra).map(([key, values]) => [key, [...values]]));
    const spec = { user: user.username, uid: user.uid, groups: [...user.groups], extra, resourceAttributes };
    const { status } = await client.create(subjectAccessReviews, { spec }, await accessTurn(signal));
    return status?.allowed === true && !status.denied;
  }

  return {
    authenticate: (token, signal) => identities(token, signal, () => reviewToken(token, signal)),
    authorize: (attributes, signal) => decisions(attributes, signal, () => reviewAccess(attributes, signal)),
  };
}
