import { posix } from "node:path";
import { codeOf, messageOf, type Clock, type Logger } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import { isRecord } from "@kubelet-ts/kube-model/documents";
import { isSafeUid } from "./common-shapes.ts";
import type { Identity } from "./identity.ts";

/** What the runtime cannot tell about a source's pods after a restart. */
export interface Remembered {
  /** The last good text of each manifest, by path or URL. */
  readonly texts: ReadonlyMap<string, string>;
  /** By `namespace/name`. */
  readonly identities: ReadonlyMap<string, Identity>;
}

export interface Memory {
  /** Empty, and saved at the start of time, if there is no usable file. */
  load(): Promise<Remembered & { readonly savedAtMs: number }>;
  /** Writes only what differs from the file. A failure is logged and tried again at the next call: pods still run. */
  save(remembered: Remembered): Promise<void>;
}

export interface MemoryOptions {
  path: string;
  /** The path or URL of the source. What was remembered of another one does not count. */
  location: string;
  files: Files;
  clock: Clock;
  logger: Logger;
}

const VERSION = 1;

function isIdentity(value: unknown): value is Identity {
  if (!isRecord(value)) return false;
  const { origin, digest, uid, hash, seen } = value;
  return (
    [origin, digest, hash, seen].every((field) => typeof field === "string") &&
    typeof uid === "string" &&
    isSafeUid(uid)
  );
}

function entriesOf<T>(value: unknown, isValid: (each: unknown) => each is T): Map<string, T> {
  if (!isRecord(value) || !Object.values(value).every(isValid)) throw new Error("it is damaged");
  return new Map(Object.entries(value as Record<string, T>));
}

export function createMemory({ path, location, files, clock, logger }: MemoryOptions): Memory {
  const plain = ({ texts, identities }: Remembered): object => ({
    texts: Object.fromEntries(texts),
    identities: Object.fromEntries(identities),
  });
  const nothing = { texts: new Map(), identities: new Map(), savedAtMs: -Infinity };
  let stored = JSON.stringify(plain(nothing));
  let isFailing = false;
  let savedAtMs = -Infinity;

  return {
    async load() {
      try {
        const state: unknown = JSON.parse(await files.readText(path));
        if (!isRecord(state) || state.version !== VERSION) throw new Error(`it is not of version ${VERSION}`);
        const texts = entriesOf(state.texts, (text) => typeof text === "string");
        const identities = entriesOf(state.identities, isIdentity);
        stored = JSON.stringify(plain({ texts, identities }));
        savedAtMs = Number(state.savedAtMs);
        return { texts: state.location === location ? texts : new Map(), identities, savedAtMs };
      } catch (error) {
        // The parser's own message quotes the file, and a manifest may hold secrets.
        const err = error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
        if (codeOf(error) !== "ENOENT")
          logger.warn("Cannot use the record of static pods; making a new one", { path, err });
        return nothing;
      }
    },
    async save(remembered) {
      const content = plain(remembered);
      if (JSON.stringify(content) === stored) return;
      // It never goes back with the clock, or sandboxes that we have known would look newer than the record.
      savedAtMs = Math.max(savedAtMs || 0, clock.nowMs());
      try {
        await files.makeDir(posix.dirname(path));
        await files.writeAtomic(path, JSON.stringify({ version: VERSION, location, savedAtMs, ...content }));
        stored = JSON.stringify(content);
        isFailing = false;
      } catch (error) {
        if (!isFailing) logger.error("Cannot record the static pods", error, { path });
        isFailing = true;
      }
    },
  };
}
