import { chooseOriginal, isNamedAsCopyOf } from "./backups.ts";
import type { Content } from "./feed.ts";
import type { Candidate } from "./identity.ts";
import type { DescribedPod, Manifest } from "./manifest.ts";

/** Something that the operator should hear of, once. */
export interface Notice {
  readonly reason: "InvalidManifest" | "ManifestFieldIgnored" | "DuplicateManifest" | "ManifestsUnavailable";
  readonly message: string;
}

/** What is known of one manifest. */
export interface Entry {
  /** Its last valid state, which outlives a broken one. */
  readonly good?: { readonly text: string; readonly pods: readonly DescribedPod[]; readonly modifiedAtMs?: number };
  /** The text that was last parsed, so that a rescan parses only what changed. */
  readonly text?: string;
  readonly notice?: Notice;
}

const MAX_FINDINGS_SHOWN = 5;

function summary(origin: string, findings: readonly string[]): string {
  const more = findings.length - MAX_FINDINGS_SHOWN;
  return `${origin}, ${findings.slice(0, MAX_FINDINGS_SHOWN).join("; ")}${more > 0 ? `; and ${more} more` : ""}`;
}

export function nextEntry(
  origin: string,
  content: Content,
  before: Entry | undefined,
  parse: (text: string) => Manifest,
): Entry {
  const broken = (what: string): Entry => {
    const outcome = before?.good ? "Its last valid version stays in force" : "It is skipped";
    return { good: before?.good, notice: { reason: "InvalidManifest", message: `${what}. ${outcome}.` } };
  };
  if (content.kind === "unreadable") return broken(`Cannot read the manifest ${origin}: ${content.message}`);
  const { text, modifiedAtMs } = content;
  if (before?.text === text)
    return before.good?.text === text ? { ...before, good: { ...before.good, modifiedAtMs } } : before;
  const manifest = parse(text);
  if (manifest.kind === "broken") return { ...broken(`Invalid manifest ${summary(origin, manifest.problems)}`), text };
  const entry = { text, good: { text, pods: manifest.pods, modifiedAtMs } };
  if (manifest.notes.length === 0) return entry;
  return {
    ...entry,
    notice: { reason: "ManifestFieldIgnored", message: `Manifest ${summary(origin, manifest.notes)}` },
  };
}

/** Picks one description for each pod, by `namespace/name`. `incumbentOf` gives the file that a pod came from so far. */
export function choosePods(
  entries: ReadonlyMap<string, Entry>,
  incumbentOf: (key: string) => string | undefined,
): { chosen: Map<string, Candidate>; notices: Notice[] } {
  const notices: Notice[] = [];
  const skip = (message: string): void => void notices.push({ reason: "DuplicateManifest", message });
  const neverValid = [...entries].flatMap(([origin, { good }]) => (good ? [] : [origin]));
  const rivals = new Map<string, Candidate[]>();

  for (const [origin, { good }] of entries) {
    // Nobody knows which pod a file that was never valid describes, so here the names must tell.
    const original = good && neverValid.find((other) => isNamedAsCopyOf(origin, other));
    for (const pod of good?.pods ?? []) {
      const key = `${pod.metadata.namespace}/${pod.metadata.name}`;
      if (original && incumbentOf(key) !== origin)
        skip(`Manifest ${origin} is skipped: it looks like a copy of ${original}.`);
      else rivals.set(key, [...(rivals.get(key) ?? []), { pod, origin, modifiedAtMs: good?.modifiedAtMs }]);
    }
  }

  const chosen = new Map<string, Candidate>();
  for (const [key, candidates] of rivals) {
    const original = chooseOriginal(
      candidates.map(({ origin }) => origin),
      incumbentOf(key),
    );
    const winner = candidates.find(({ origin }) => origin === original);
    if (winner) chosen.set(key, winner);
    for (const { origin, pod } of candidates) {
      if (pod.digest !== winner?.pod.digest)
        skip(`Manifest ${origin} is skipped for pod ${key}, which ${original} describes.`);
    }
  }
  return { chosen, notices };
}
