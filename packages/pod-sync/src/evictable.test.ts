import { NOTHING_OBSERVED, type Pod } from "@kubelet-ts/kube-model";
import { makePod } from "@kubelet-ts/kube-model/testing";
import type { PodState } from "@kubelet-ts/pod-workers";
import { expect, test } from "vitest";
import { evictablePods } from "./evictable.ts";

const state = (pod: Pod, stage: PodState["stage"], more: Partial<PodState> = {}): PodState => ({
  ...{ pod, stage, wanted: true, rejected: false, stopByMs: Infinity, waits: [] },
  ...more,
});
const deleted = (pod: Pod): Pod => ({
  ...pod,
  metadata: { ...pod.metadata, deletionTimestamp: "2025-01-01T00:00:00Z" },
});
const names = (pods: Pod[]) => pods.map(({ metadata }) => metadata.name);

test("a pod in its deletion's grace period can be evicted, and one that has completed or been evicted cannot", () => {
  const states = [
    state(makePod("running"), "running"),
    state(deleted(makePod("deleted")), "stopping"),
    state(makePod("completed"), "stopping"),
    state(deleted(makePod("evicted")), "stopping", { verdict: { reason: "Evicted", message: "" } }),
    state(deleted(makePod("stopped")), "releasing"),
  ];
  expect(names(evictablePods(states, () => NOTHING_OBSERVED))).toEqual(["running", "deleted"]);
});

test("after a restart, no pod can be evicted until every running one has been looked at", () => {
  const states = [
    state(makePod("first"), "running"),
    state({ ...makePod("second"), status: { phase: "Running" } }, "admitting"),
  ];
  expect(evictablePods(states, () => NOTHING_OBSERVED)).toEqual([]);
  expect(names(evictablePods(states, () => ({ sandboxes: [], containers: [] })))).toEqual(["first", "second"]);
});
