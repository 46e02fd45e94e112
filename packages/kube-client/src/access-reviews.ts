import { createHash } from "node:crypto";
import { abortable, systemClock, type Clock } from "@kubelet-ts/base";
import type { KubeClient } from "./client.ts";
import { createRecent } from "./recent.ts";
import { subjectAccessReviews, tokenReviews, type SubjectAccessReview } from "./resources.ts";

export interface AccessReviewsOptions {
  client: KubeClient;
  /** How long each kind of answer is remembered: by default 2 minutes, 5 minutes and 30 seconds. Zero means not at all. */
  authenticationTtlMs?: number;
  allowedTtlMs?: number;
  deniedTtlMs?: number;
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

export function createAccessReviews({
  client,
  authenticationTtlMs = 120_000,
  allowedTtlMs = 300_000,
  deniedTtlMs = 30_000,
  clock = systemClock,
}: AccessReviewsOptions): AccessReviews {
  const identities = remember<UserInfo | undefined>(clock, () => authenticationTtlMs);
  const decisions = remember<boolean>(clock, (allowed) => (allowed ? allowedTtlMs : deniedTtlMs));

  async function reviewToken(token: string, signal: AbortSignal): Promise<UserInfo | undefined> {
    const { status } = await client.create(tokenReviews, { spec: { token } }, { signal, timeoutMs: TIMEOUT_MS });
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
    const { status } = await client.create(subjectAccessReviews, { spec }, { signal, timeoutMs: TIMEOUT_MS });
    return status?.allowed === true && !status.denied;
  }

  return {
    authenticate: (token, signal) => identities(token, signal, () => reviewToken(token, signal)),
    authorize: (attributes, signal) => decisions(attributes, signal, () => reviewAccess(attributes, signal)),
  };
}
