import { formatMicroTime, parseTime } from "@kubelet-ts/base";
import { CONFIG_ANNOTATIONS, CRI_ANNOTATIONS, type Pod, type PodUid } from "@kubelet-ts/kube-model";
import { isSafeUid } from "./common-shapes.ts";
import type { DescribedPod, StaticSourceName } from "./manifest.ts";

/** A ready sandbox in the runtime. Those that are not of static pods may be among them. */
export interface RunningPod {
  readonly uid: PodUid;
  readonly name: string;
  readonly namespace: string;
  readonly annotations: Readonly<Record<string, string | undefined>>;
}

/** Who a static pod is, for as long as its manifest has this digest. */
export interface Identity {
  /** The path or URL of its manifest. */
  readonly origin: string;
  readonly digest: string;
  readonly uid: PodUid;
  /** Its `config.hash` and `config.seen`. */
  readonly hash: string;
  readonly seen: string;
}

export interface Candidate {
  readonly pod: DescribedPod;
  readonly origin: string;
  readonly modifiedAtMs: number | undefined;
}

export interface IdentityContext {
  /** What this pod's name last stood for. */
  readonly remembered: Identity | undefined;
  /** The source's sandboxes as the agent found them. */
  readonly running: readonly RunningPod[];
  /** When an earlier run of this agent last recorded its pods. It knew of every sandbox from before. */
  readonly savedAtMs: number;
  readonly now: string;
}

/** File times and a process's clock differ by a few ticks. */
const CLOCK_SLACK_MS = 100;

/**
 * The Go kubelet's UID is a hash of its own structs, which cannot be worked out here. So a sandbox that it started is
 * taken to match the manifest if the file has not been written since.
 */
function adopt(
  { pod, modifiedAtMs = -Infinity }: Candidate,
  sandbox: RunningPod,
  savedAtMs: number,
): Omit<Identity, "origin" | "digest"> | undefined {
  const { uid, annotations } = sandbox;
  // One of ours matches by its hash or not at all, whatever has become of the clock and of our record.
  if (annotations[CRI_ANNOTATIONS.ownStaticPod]) return undefined;
  const seen = annotations[CONFIG_ANNOTATIONS.seen] ?? "";
  const seenAtMs = parseTime(seen) ?? Number.NaN;
  const isCurrent = seenAtMs > savedAtMs && seenAtMs + CLOCK_SLACK_MS >= modifiedAtMs;
  if (!isCurrent || !isSafeUid(uid) || (pod.metadata.uid ?? uid) !== uid) return undefined;
  return { uid, hash: annotations[CONFIG_ANNOTATIONS.hash] ?? uid, seen };
}

export function identify(candidate: Candidate, { remembered, running, savedAtMs, now }: IdentityContext): Identity {
  const { origin, pod } = candidate;
  const { digest, metadata } = pod;
  const sandboxes = running.filter(({ name, namespace }) => name === metadata.name && namespace === metadata.namespace);
  const kept = remembered?.digest === digest ? remembered : undefined;
  const fresh = { uid: metadata.uid ?? digest, hash: digest, seen: now };
  const own = kept ?? fresh;
  const isRunning = sandboxes.some(
    ({ uid, annotations }) => uid === own.uid && annotations[CONFIG_ANNOTATIONS.hash] === own.hash,
  );
  const adopted = isRunning
    ? undefined
    : sandboxes.map((sandbox) => adopt(candidate, sandbox, savedAtMs)).find(Boolean);
  const { uid, hash, seen } = adopted ?? own;
  return { origin, digest, uid, hash, seen };
}

/** A pod from a file must outlast trouble on the node: it may be the control plane. */
function toleratingNoExecute(tolerations: NonNullable<Pod["spec"]["tolerations"]> = []): typeof tolerations {
  const others = tolerations.filter(
    ({ key, operator, effect }) => key || operator !== "Exists" || effect !== "NoExecute",
  );
  return [...others, { operator: "Exists", effect: "NoExecute" }];
}

export function staticPod(
  { metadata, spec }: DescribedPod,
  { uid, hash, seen }: Identity,
  source: StaticSourceName,
): Pod {
  const { [CONFIG_ANNOTATIONS.mirror]: _, ...given } = metadata.annotations ?? {};
  const annotations = {
    ...given,
    [CONFIG_ANNOTATIONS.hash]: hash,
    [CONFIG_ANNOTATIONS.seen]: seen,
    [CONFIG_ANNOTATIONS.source]: source,
  };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { ...metadata, uid, annotations },
    spec: source === "file" ? { ...spec, tolerations: toleratingNoExecute(spec.tolerations) } : spec,
  };
}

/** A time as `config.seen` holds it, with nine decimals. */
export function seenAt(nowMs: number): string {
  return formatMicroTime(nowMs).replace("Z", "000Z");
}
