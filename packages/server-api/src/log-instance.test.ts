import type { ContainerState } from "@kubelet-ts/kube-model";
import { makePod } from "@kubelet-ts/kube-model/testing";
import { expect, test } from "vitest";
import { pickLogInstance } from "./log-instance.ts";

const SUBJECT = 'container "main" in pod "web"';
const ended = (containerID: string) => ({ terminated: { exitCode: 1, containerID } });
const waiting = (reason: string) => ({ waiting: { reason } });

function pick(state: ContainerState, lastState: ContainerState, previous: boolean, list = "containerStatuses") {
  const status = { [list]: [{ name: "main", containerID: "now", state, lastState }] };
  const instance = pickLogInstance({ ...makePod(), status }, "main", previous);
  return instance.kind === "found" ? instance.containerUri : instance.message;
}

test.each([
  [{ running: {} }, ended("last"), false, "now"],
  [{ running: {} }, ended("last"), true, "last"],
  [{ running: {} }, {}, true, `previous terminated ${SUBJECT} not found`],
  [ended("done"), ended("last"), false, "done"],
  [ended(""), ended("last"), false, "last"],
  [ended(""), {}, false, `${SUBJECT} is terminated`],
  [waiting("CrashLoopBackOff"), ended("last"), false, "last"],
  [waiting("ContainerCreating"), {}, false, `${SUBJECT} is waiting to start: ContainerCreating`],
  [waiting("ErrImagePull"), {}, false, `${SUBJECT} is waiting to start: image can't be pulled`],
  [waiting("ImagePullBackOff"), {}, false, `${SUBJECT} is waiting to start: trying and failing to pull image`],
  [{}, {}, false, `${SUBJECT} is waiting to start - no logs yet`],
])("%j after %j, previous %s, gives %s", (state, lastState, previous, expected) => {
  expect(pick(state, lastState, previous)).toBe(expected);
});

test.each(["initContainerStatuses", "ephemeralContainerStatuses"])("%s have logs too", (list) => {
  expect(pick({ running: {} }, {}, false, list)).toBe("now");
});

test("a pod with no status yet has no logs", () => {
  expect(pickLogInstance(makePod(), "main", false)).toEqual({
    kind: "refused",
    message: `${SUBJECT} is not available`,
  });
});
