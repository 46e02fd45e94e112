import type { Clock, Service } from "@kubelet-ts/base";
import { CONFIG_ANNOTATIONS, type Pod } from "@kubelet-ts/kube-model";
import { choosePods, nextEntry, type Entry, type Notice } from "./catalog.ts";
import type { Content, Feed } from "./feed.ts";
import { identify, seenAt, staticPod, type Identity, type RunningPod } from "./identity.ts";
import { parseManifest, type StaticSourceName } from "./manifest.ts";
import type { Memory } from "./memory.ts";

export interface StaticSourceOptions {
  source: StaticSourceName;
  nodeName: string;
  feed: Feed;
  memory: Memory;
  /** Waits until the runtime answers. */
  runningPods(signal: AbortSignal): Promise<readonly RunningPod[]>;
  /** Takes all of the source's pods. Until they are `complete`, there may be others that nobody knows of. */
  publish(pods: readonly Pod[], complete: boolean): void;
  /** Takes all that is wrong at present. */
  report(notices: readonly Notice[]): void;
  clock: Clock;
}

/** Turns what a feed reads into pods whose identities last through broken manifests and restarts. */
export function createStaticSource(options: StaticSourceOptions): Service {
  const { source, nodeName, feed, memory, clock } = options;
  let entries = new Map<string, Entry>();

  function absorb(contents: Iterable<readonly [string, Content]>): void {
    const parse = (text: string): ReturnType<typeof parseManifest> => parseManifest(text, nodeName, source);
    entries = new Map(
      [...contents].map(([origin, content]) => [origin, nextEntry(origin, content, entries.get(origin), parse)]),
    );
  }

  /** A URL whose only answer so far is broken says nothing, and neither does a file behind an I/O error. */
  function hidesPods([origin, content]: readonly [string, Content]): boolean {
    return !entries.get(origin)?.good && (content.kind === "unreadable" ? content.mayHidePods : source === "http");
  }

  return {
    async run(signal) {
      const { savedAtMs, texts: known, identities: remembered } = await memory.load();
      absorb([...known].map(([origin, text]) => [origin, { kind: "text", text }]));
      let identities = remembered;
      let running: readonly RunningPod[] | undefined;

      for await (const reading of feed(known, signal)) {
        if (reading.kind === "read") absorb(reading.contents);
        const complete = reading.kind === "read" && ![...reading.contents].some(hidesPods);
        const { chosen, notices } = choosePods(entries, (key) => identities.get(key)?.origin);
        if (reading.kind === "unknown") notices.push({ reason: "ManifestsUnavailable", message: reading.message });
        options.report([...[...entries.values()].flatMap(({ notice }) => notice ?? []), ...notices]);

        if (chosen.size > 0) {
          running ??= (await options.runningPods(signal)).filter(
            ({ annotations }) => annotations[CONFIG_ANNOTATIONS.source] === source,
          );
        }
        const now = seenAt(clock.nowMs());
        const next = new Map<string, Identity>();
        const pods = [...chosen].map(([key, candidate]) => {
          const identity = identify(candidate, {
            remembered: identities.get(key),
            running: running ?? [],
            savedAtMs,
            now,
          });
          next.set(key, identity);
          return staticPod(candidate.pod, identity, source);
        });
        identities = next;
        // A sandbox can be adopted once, and only until its source has had its say: after that it is being stopped.
        running = complete ? [] : running?.filter(({ namespace, name }) => !next.has(`${namespace}/${name}`));

        const texts = new Map([...entries].flatMap(([origin, { good }]) => (good ? [[origin, good.text]] : [])));
        await memory.save({ texts, identities });
        signal.throwIfAborted();
        options.publish(pods, complete);
      }
    },
  };
}
