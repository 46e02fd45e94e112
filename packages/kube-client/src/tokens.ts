import { abortable, createBackOff, jittered, messageOf, sleep } from "@kubelet-ts/base";
import type { Pod, PodUid } from "@kubelet-ts/kube-model";
import { ApiError } from "./api-error.ts";
import type { FollowerOptions } from "./reflector.ts";
import { serviceAccounts, type TokenRequest } from "./resources.ts";

export interface TokenQuery {
  readonly namespace: string;
  readonly serviceAccount: string;
  /** The token stops working when this pod is deleted. */
  readonly pod: Pod;
  /** By default, the API server's own. */
  readonly audiences?: readonly string[];
  /** An hour by default. */
  readonly expirationSeconds?: number;
}

export interface IssuedToken {
  readonly token: string;
  /** When to ask again, on the wall clock. */
  readonly refreshAtMs: number;
  readonly expiresAtMs: number;
}

export interface Tokens {
  get(query: TokenQuery, signal: AbortSignal): Promise<IssuedToken>;
  forget(uid: PodUid): void;
}

interface Slot {
  held?: IssuedToken;
  /** The wall clock less the monotonic one, when the slot was last looked at. */
  clockOffsetMs?: number;
  renewal?: Promise<unknown>;
}

const DEFAULT_EXPIRATION_SECONDS = 3600;
const REFRESH_AT_FRACTION = 0.8;
const MAX_AGE_MS = 24 * 3_600_000;
const MAX_JITTER_MS = 10_000;
/** The two clocks are not read at the same instant. */
const CLOCK_SLACK_MS = 1000;
const RETRY_MS = 10_000;
/** About two seconds in all, for the API server's authorizer and admission to learn of a new pod. */
const DENIED_ATTEMPTS = 8;

export function createTokens({ client, clock, random, logger }: Required<FollowerOptions>): Tokens {
  const slotsByPod = new Map<PodUid, Map<string, Slot>>();

  async function request(query: TokenQuery, spec: TokenRequest["spec"], signal: AbortSignal): Promise<TokenRequest> {
    const target = { namespace: query.namespace, name: query.serviceAccount, subresource: "token" };
    const body = { apiVersion: "authentication.k8s.io/v1", kind: "TokenRequest", spec };
    const backOff = createBackOff({ initialMs: 10, maxMs: 1000, random });
    for (let attempt = 1; ; attempt++) {
      try {
        return await client.post<TokenRequest>(serviceAccounts, target, body, { signal });
      } catch (error) {
        const mayBeEarly = error instanceof ApiError && (error.status === 403 || error.status === 404);
        if (!mayBeEarly || attempt === DENIED_ATTEMPTS) throw error;
      }
      await sleep(clock, backOff.nextMs(), signal);
    }
  }

  async function renew(
    slot: Slot,
    query: TokenQuery,
    spec: TokenRequest["spec"],
    signal: AbortSignal,
  ): Promise<IssuedToken> {
    try {
      const askedAtMs = clock.nowMs();
      const reply = await request(query, spec, signal);
      if (!reply.status?.token) throw new ApiError("BadReply", "the API server's reply holds no token");
      // The lifetime that was granted, counted on our clock, which need not agree with the server's.
      const lifeMs = (reply.spec.expirationSeconds ?? DEFAULT_EXPIRATION_SECONDS) * 1000;
      const ageMs = Math.min(lifeMs * REFRESH_AT_FRACTION, MAX_AGE_MS) - Math.floor(random.fraction() * MAX_JITTER_MS);
      slot.held = { token: reply.status.token, refreshAtMs: askedAtMs + ageMs, expiresAtMs: askedAtMs + lifeMs };
    } catch (error) {
      if (signal.aborted || !slot.held || clock.nowMs() >= slot.held.expiresAtMs) throw error;
      logger.debug(2, "Cannot renew a token yet; the old one is still good", {
        podUID: query.pod.metadata.uid,
        err: messageOf(error),
      });
      const retryAtMs = clock.nowMs() + jittered(random, RETRY_MS, 1);
      slot.held = { ...slot.held, refreshAtMs: Math.min(retryAtMs, slot.held.expiresAtMs) };
    } finally {
      slot.renewal = undefined;
    }
    return slot.held;
  }

  /** Setting our clock back makes no token last longer. */
  function followClock(slot: Slot): void {
    const offsetMs = clock.nowMs() - clock.monotonicMs();
    const setBackMs = Math.round((slot.clockOffsetMs ?? offsetMs) - offsetMs);
    slot.clockOffsetMs = offsetMs;
    if (!slot.held || setBackMs < CLOCK_SLACK_MS) return;
    const { token, refreshAtMs, expiresAtMs } = slot.held;
    slot.held = { token, refreshAtMs: refreshAtMs - setBackMs, expiresAtMs: expiresAtMs - setBackMs };
  }

  function slotOf(uid: PodUid, key: string): Slot {
    const slots = slotsByPod.get(uid) ?? new Map<string, Slot>();
    const slot = slots.get(key) ?? {};
    slotsByPod.set(uid, slots.set(key, slot));
    return slot;
  }

  return {
    async get(query, signal) {
      signal.throwIfAborted();
      const { audiences = [], expirationSeconds = DEFAULT_EXPIRATION_SECONDS } = query;
      const { name, uid } = query.pod.metadata;
      const slot = slotOf(uid, JSON.stringify([query.serviceAccount, audiences, expirationSeconds]));
      // Another caller's request may be cancelled, so only its success is shared.
      while (slot.renewal) await abortable(slot.renewal, signal);
      followClock(slot);
      if (slot.held && clock.nowMs() < slot.held.refreshAtMs) return slot.held;
      const boundObjectRef = { apiVersion: "v1", kind: "Pod", name, uid };
      const renewal = renew(slot, query, { audiences: [...audiences], expirationSeconds, boundObjectRef }, signal);
      slot.renewal = Promise.allSettled([renewal]);
      return renewal;
    },
    forget: (uid) => void slotsByPod.delete(uid),
  };
}
