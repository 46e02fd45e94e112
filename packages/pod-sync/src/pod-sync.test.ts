import { createNotifier, createWatched } from "@kubelet-ts/base";
import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { NOTHING_OBSERVED, POD_SOURCES, type Pod, type PodSourceName } from "@kubelet-ts/kube-model";
import { makePod } from "@kubelet-ts/kube-model/testing";
import type { FoundPod } from "@kubelet-ts/pod-runtime";
import type { PodReport } from "@kubelet-ts/pod-status";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createPodSync, type PodSyncOptions } from "./index.ts";

const DONE = { kind: "done", value: undefined };
const pod = makePod();
const { uid } = pod.metadata;
const verdict = { reason: "Evicted", message: "low on memory" };
const VERDICT_FILE = `/var/lib/kubelet/kubelet-ts/verdicts/${uid}.json`;

/** A node with one verdict on it. Its parts have only what stopping and removing a pod needs. */
function setUp(found: FoundPod[] = []) {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  host.put(VERDICT_FILE, JSON.stringify({ version: 1, uid, verdict }));
  const synced = createWatched<ReadonlySet<PodSourceName>>(new Set());
  const changes = createNotifier<{ kind: "set" | "removed"; pod: Pod }>();
  const reports: PodReport[] = [];
  const stages = new Set<string>();
  const quiet = createNotifier().subscribe;
  const ignore = () => {};
  const adopt = vi.fn();
  const parts = {
    sources: { synced, onChange: changes.subscribe, onMirrorChange: quiet, list: () => [], mirrorOf: ignore },
    admission: { onRelease: quiet, adopt, leaving: ignore, release: ignore },
    resources: { onChange: quiet, discover: async () => [], leaving: ignore, unprepare: () => DONE, release: ignore },
    cgroups: { list: async () => [], remove: ignore },
    volumes: { onChange: quiet, tearDown: () => DONE },
    images: { forget: ignore },
    podRuntime: {
      ...{ onChange: quiet, discover: async () => found, observe: async () => NOTHING_OBSERVED, retry: ignore },
      ...{ stop: () => DONE, discardContainers: ignore, remove: ignore },
    },
    pleg: { onEvent: quiet },
    prober: { onResult: quiet, stopKillingProbes: ignore, track: () => new Map(), forget: ignore },
    status: { seen: ignore, report: (report: PodReport) => reports.push(report), forget: ignore },
    logs: { track: ignore, forget: ignore },
    runtimeState: createWatched({ ready: true, networkReady: true, networkMessage: "" }),
  } as unknown as PodSyncOptions;
  const pods = createPodSync({ ...parts, host, clock, onStep: ({ stage }) => (stages.add(stage), ignore) });
  onTestFinished(start(pods).stop);
  return {
    clock,
    pods,
    synced,
    changes,
    reports,
    stages,
    adopt,
    isStored: () => host.now.stat(VERDICT_FILE) !== undefined,
  };
}

describe("a pod of which only a verdict is left", () => {
  test("is kept until every source has synced, and then removed with its verdict", async () => {
    const { clock, pods, synced, reports, isStored } = setUp();
    synced.set(new Set(POD_SOURCES.filter((source) => source !== "api")));
    await clock.advance(5000);
    expect([pods.stateOf(uid)?.stage, isStored()]).toEqual(["unclaimed", true]);
    synced.set(new Set(POD_SOURCES));
    await clock.advance(100);
    expect([pods.states(), isStored(), reports]).toEqual([[], false, []]);
  });

  test("fails with that verdict and never runs if a source wants it, and keeps it until it is deleted", async () => {
    const { clock, pods, synced, changes, reports, stages, isStored } = setUp();
    await clock.advance(100);
    changes.notify({ kind: "set", pod });
    synced.set(new Set(POD_SOURCES));
    await clock.advance(5000);
    expect([...stages]).toEqual(["unclaimed", "stopping", "releasing", "finished"]);
    expect(reports.at(-1)).toMatchObject({ pod, stage: "released", verdict });
    expect(isStored()).toBe(true);
    changes.notify({ kind: "removed", pod });
    await clock.advance(100);
    expect([pods.states(), isStored()]).toEqual([[], false]);
  });
});

describe("a pod that was found running", () => {
  const found = [{ pod, running: true, heldPorts: [] }];

  test("gets its reservation back once, with no check", async () => {
    const { clock, changes, adopt } = setUp(found);
    await clock.advance(100);
    changes.notify({ kind: "set", pod });
    changes.notify({ kind: "set", pod });
    expect(adopt.mock.calls).toEqual([[pod]]);
  });

  test("is a new pod if it returns after its removal, with neither a reservation nor its old verdict", async () => {
    const { clock, pods, synced, changes, adopt } = setUp(found);
    synced.set(new Set(POD_SOURCES));
    await clock.advance(100);
    expect(pods.states()).toEqual([]);
    changes.notify({ kind: "set", pod });
    expect(adopt).not.toHaveBeenCalled();
    expect(pods.states().map(({ stage, verdict }) => [stage, verdict])).toEqual([["admitting", undefined]]);
  });
});
