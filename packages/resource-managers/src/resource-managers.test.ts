import { abortable } from "@kubelet-ts/base";
import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { createFakeRuntime } from "@kubelet-ts/cri-client/testing";
import { createRecordedEvents, makeContainer, makePod } from "@kubelet-ts/kube-model/testing";
import { expect, onTestFinished, test } from "vitest";
import type { ResourceProvider } from "./provider.ts";
import { createResourceManagers } from "./resource-managers.ts";

const FULL = { reason: "Full", message: "no slot is left" };
const DONE = { kind: "done", value: undefined };
const waitingFor = (reason: string) => ({ kind: "waiting", waits: [expect.objectContaining({ reason })] });

/** Each container takes one of some slots. */
function setUp(slots: number, extra: Partial<ResourceProvider> = {}) {
  const clock = createVirtualClock();
  const events = createRecordedEvents();
  const held: string[] = [];
  const provider: ResourceProvider = {
    holders: () => held,
    reserve: ({ pod }) => (held.length < slots ? void held.push(pod.metadata.uid) : FULL),
    release: (uid) => void held.splice(0, Infinity, ...held.filter((holder) => holder !== uid)),
    holdings: () => ({}),
    allocatable: () => ({}),
    ...extra,
  };
  const managers = createResourceManagers({
    providers: [provider],
    runtime: createFakeRuntime({ clock }).client().runtime,
    events,
  });
  const woken: string[] = [];
  managers.onChange((uid) => woken.push(uid));
  onTestFinished(start(managers).stop);
  const reserve = (name: string, adopted = false) => managers.reserve(makePod(name), { adopted });
  return { clock, events, held, managers, woken, reserve };
}

test("a pod gets all of its hardware or none, and only once", () => {
  const { managers, held, events, reserve } = setUp(2);
  expect([reserve("a"), reserve("a")]).toEqual([DONE, DONE]);
  const pair = makePod("b", { containers: [makeContainer("x"), makeContainer("y")] });
  expect(managers.reserve(pair, { adopted: false })).toEqual({ kind: "done", value: FULL });
  expect([held, events.reasons()]).toEqual([["uid-a"], ["Full"]]);
});

test("a pod waits for hardware that a leaving pod holds", () => {
  const { managers, woken, reserve } = setUp(1);
  reserve("old");
  managers.leaving("uid-old");
  expect(reserve("new")).toEqual(waitingFor("WaitingForResources"));
  managers.release("uid-old");
  expect([woken, reserve("new")]).toEqual([["uid-new"], DONE]);
});

test("a pod waits on a holder from before the start only until that one is known to stay", () => {
  const { held, woken, reserve } = setUp(1);
  held.push("uid-old");
  expect(reserve("new")).toEqual(waitingFor("WaitingForResources"));
  expect(reserve("old", true)).toEqual(DONE);
  expect([woken, reserve("new")]).toEqual([["uid-new"], { kind: "done", value: FULL }]);
});

test("an obstacle holds a new pod, and is announced once, but not a running one", () => {
  const { reserve, events, held } = setUp(2, { obstacle: () => ({ reason: "NoPlugin", message: "" }) });
  expect([reserve("new"), reserve("new"), reserve("old", true)]).toEqual([
    waitingFor("NoPlugin"),
    waitingFor("NoPlugin"),
    DONE,
  ]);
  expect([events.reasons(), held]).toEqual([["NoPlugin"], ["uid-old"]]);
});

test("a hung confirmation holds up only its own pod, and ends when that pod is stopped", async () => {
  const { managers, reserve, clock, events } = setUp(2, {
    confirm: (pod, signal) =>
      pod.metadata.name === "hung" ? abortable(new Promise(() => {}), signal) : Promise.resolve(undefined),
  });
  const confirmBoth = () => ["hung", "fine"].map((name) => managers.confirm(makePod(name)));
  for (const name of ["hung", "fine"]) reserve(name);
  confirmBoth();
  await clock.advance(0);
  expect(confirmBoth()).toEqual([waitingFor("AllocatingResources"), DONE]);
  managers.leaving("uid-hung");
  expect(managers.unprepare("uid-hung").kind).toBe("waiting");
  await clock.advance(0);
  expect([managers.unprepare("uid-hung"), events.all]).toEqual([DONE, []]);
});

test("a confirmation that throws rejects a new pod, and only warns of a running one", async () => {
  const { managers, reserve, clock, events } = setUp(2, { confirm: () => Promise.reject(new Error("disk full")) });
  const confirmBoth = () => ["new", "old"].map((name) => managers.confirm(makePod(name)));
  for (const name of ["new", "old"]) reserve(name, name === "old");
  confirmBoth();
  await clock.advance(0);
  const value = {
    reason: "UnexpectedAdmissionError",
    message: "Allocate failed due to disk full, which is unexpected",
  };
  expect([confirmBoth(), events.all.length]).toEqual([[{ kind: "done", value }, DONE], 2]);
});

test("a recovery that failed is tried again, and one that succeeded is not", async () => {
  let tries = 0;
  const { managers, clock, held } = setUp(1, {
    async recover() {
      if (++tries === 1) throw new Error("not now");
      held.push("uid-old");
    },
  });
  const discover = () => clock.drive(managers.discover(new AbortController().signal));
  await expect(discover()).rejects.toThrow("not now");
  expect([await discover(), await discover(), tries]).toEqual([["uid-old"], ["uid-old"], 2]);
});
