import { isDeepStrictEqual } from "node:util";
import { messageOf, type Clock } from "@kubelet-ts/base";
import type { Pod, Volume } from "@kubelet-ts/kube-model";
import { allEnded } from "./all-ended.ts";
import type { AtomicWriter } from "./atomic-writer.ts";
import { createCollector, toPayload, type Payload, type PayloadFile } from "./payload.ts";
import { project, type Projection, type ProjectionContext } from "./projections.ts";
import type { MakeScratch, ScratchRequest } from "./scratch.ts";
import {
  PLUGINS,
  setUpFailed,
  type Attempt,
  type PodVolume,
  type ReadyVolume,
  type VolumeKind,
} from "./volume-kind.ts";

interface Context extends ProjectionContext {
  readonly makeScratch: MakeScratch;
  readonly writer: AtomicWriter;
  readonly clock: Clock;
}

interface Recipe extends ScratchRequest {
  readonly projections: readonly Projection[];
  readonly defaultMode?: number;
}

const DEFAULT_MODE = 0o644;

function recipeOf({ name, configMap, secret, downwardAPI, projected }: Volume): Recipe | undefined {
  const defaultMode = (configMap ?? secret ?? downwardAPI ?? projected)?.defaultMode;
  const inMemory = { name, defaultMode, medium: { kind: "memory" } } as const;
  if (configMap)
    return { name, defaultMode, medium: { kind: "disk" }, plugin: PLUGINS.configMap, projections: [{ configMap }] };
  if (secret)
    return { ...inMemory, plugin: PLUGINS.secret, projections: [{ secret: { ...secret, name: secret.secretName } }] };
  if (downwardAPI) return { ...inMemory, plugin: PLUGINS.downwardApi, projections: [{ downwardAPI }] };
  return projected && { ...inMemory, plugin: PLUGINS.projected, projections: projected.sources ?? [] };
}

interface Fetched {
  readonly files: PayloadFile[];
  /** When a token is to be renewed, on each clock: the machine may sleep, or have its time set back. */
  readonly due?: { readonly atMs: number; readonly monotonicMs: number };
}

function createProjectedVolume(context: Context, recipe: Recipe): PodVolume {
  const { makeScratch, writer, clock } = context;
  const { name, projections, defaultMode = DEFAULT_MODE } = recipe;
  /** A source that fails keeps its last files, so that a deleted ConfigMap cannot let the token beside it expire. */
  const lastGood: (Fetched | undefined)[] = projections.map(() => undefined);
  let folder: string | undefined;
  let inherited: PayloadFile[] | undefined;
  let written: Payload | undefined;

  const leftMsOf = ({ due }: Partial<Fetched> = {}): number | undefined =>
    due && Math.min(due.atMs - clock.nowMs(), due.monotonicMs - clock.monotonicMs());

  /** Gives what went wrong. */
  async function fetchAll(pod: Pod, signal: AbortSignal): Promise<string[]> {
    const collect = createCollector();
    const outcomes = await Promise.allSettled(
      projections.map(async (projection, index) => {
        if ((leftMsOf(lastGood[index]) ?? 0) > 0) return;
        const { files, refreshAtMs: atMs } = await project(context, pod, projection, defaultMode, signal);
        const due = atMs === undefined ? undefined : { atMs, monotonicMs: clock.monotonicMs() + atMs - clock.nowMs() };
        lastGood[index] = { files: collect(files), due };
      }),
    );
    return [
      ...new Set(outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [messageOf(outcome.reason)] : []))),
    ];
  }

  /**
   * What an earlier agent wrote for the sources that this one has never been able to read. The disk does not say which
   * source a file came from, so that is every file which the other sources did not account for at the first look.
   */
  async function inheritedFiles(hostPath: string, fresh: Payload): Promise<PayloadFile[] | undefined> {
    if (lastGood.every((each) => each !== undefined)) return (inherited = []);
    inherited ??= await writer.read(hostPath);
    return (inherited = inherited?.filter(({ path }) => !fresh.has(path)));
  }

  async function setUp(pod: Pod, { signal }: Attempt): Promise<ReadyVolume> {
    const fetching = fetchAll(pod, signal);
    const making = Promise.resolve(folder ?? makeScratch(pod, recipe, signal));
    await allEnded([making, fetching]);
    signal.throwIfAborted();
    const [hostPath, faults] = [await making, await fetching];
    folder = hostPath;

    const problem =
      faults.length > 0 ? setUpFailed(name, faults.length > 1 ? `[${faults.join(", ")}]` : faults.join()) : undefined;
    const fresh = toPayload(lastGood.flatMap((each) => each?.files ?? []));
    const kept = await inheritedFiles(hostPath, fresh);
    if (!kept) throw problem;
    const payload = toPayload([...kept, ...fresh.values()]);
    if (!isDeepStrictEqual(payload, written)) {
      written = undefined;
      await writer.write(hostPath, payload, pod.spec.securityContext?.fsGroup, signal);
    }
    written = payload;
    const refreshAtMs = clock.nowMs() + Math.min(...lastGood.map((each) => leftMsOf(each) ?? Infinity));
    return { name, source: { hostPath, readOnly: true, selinuxRelabel: true }, problem, refreshAtMs };
  }

  return { followsChanges: true, setUp };
}

/** The volumes that the agent fills itself: ConfigMap, Secret, downward API and projected. */
export function projectedKind(context: Context): VolumeKind {
  return (volume) => {
    const recipe = recipeOf(volume);
    return recipe && createProjectedVolume(context, recipe);
  };
}
