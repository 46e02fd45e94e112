import { createVirtualClock } from "@kubelet-ts/base/testing";
import { describe, expect, test } from "vitest";
import { ContainerEventType, ContainerState } from "../api.ts";
import { CriError, type CriCall } from "../index.ts";
import { createFakeRuntime, criContract } from "./index.ts";

describe("the contract", () => {
  test.each(criContract)("$name", (rule) => {
    const clock = createVirtualClock();
    const client = createFakeRuntime({ clock }).client();
    return clock.drive(rule.run({ client, clock, image: "busybox:1", logDirectory: "/logs" }));
  });
});

const config = { metadata: { name: "pod", uid: "uid" } };

async function withContainer() {
  const clock = createVirtualClock();
  const fake = createFakeRuntime({ clock });
  const { runtime, images } = fake.client();
  fake.loadImage("busybox:1");
  const { podSandboxId } = await runtime.runPodSandbox({ config });
  const { containerId } = await runtime.createContainer({
    podSandboxId,
    config: { metadata: { name: "main" }, image: { image: "busybox:1" } },
  });
  return { clock, fake, runtime, images, containerId };
}

test("a frozen runtime holds calls until it thaws or their deadline passes", async () => {
  const { clock, fake, runtime } = await withContainer();
  fake.set({ availability: "frozen" });
  const patient = runtime.version({});
  await expect(clock.drive(runtime.version({}, { timeoutMs: 500 }))).rejects.toMatchObject({
    code: "DEADLINE_EXCEEDED",
  });
  fake.set({ availability: "up" });
  expect((await patient).runtimeName).toBe("fake");
});

test("going down fails the calls in flight and stops no container", async () => {
  const { clock, fake, runtime, containerId } = await withContainer();
  fake.set({ behaviour: () => ({ stopAfterMs: Infinity }) });
  await runtime.startContainer({ containerId });
  const stopping = runtime.stopContainer({ containerId, timeout: 5n });
  await clock.advance(1000);
  fake.set({ availability: "down" });
  await expect(stopping).rejects.toMatchObject({ code: "UNAVAILABLE" });
  await clock.advance(10_000);
  expect(fake.containers()[0]?.status.state).toBe(ContainerState.CONTAINER_RUNNING);
});

test("a stop's deadline leaves room for its grace", async () => {
  const { clock, fake, runtime, containerId } = await withContainer();
  fake.set({ behaviour: () => ({ stopAfterMs: 500_000 }) });
  await runtime.startContainer({ containerId });
  await clock.drive(runtime.stopContainer({ containerId, timeout: 600n }), 600_000);
  expect(fake.containers()[0]?.status.reason).toBe("Completed");
});

test("a call whose reply is lost has still acted, and the observer sees each outcome", async () => {
  const fake = createFakeRuntime({ clock: createVirtualClock() });
  const seen: CriCall[] = [];
  const { runtime } = fake.client({ onCall: (call) => seen.push(call) });
  fake.failNext("runPodSandbox", new CriError("DEADLINE_EXCEEDED", "late"), { afterActing: true });
  await expect(runtime.runPodSandbox({ config })).rejects.toThrow("rpc error: code = DeadlineExceeded desc = late");
  expect((await runtime.listPodSandbox({})).items).toHaveLength(1);
  expect(seen.map(({ method, outcome }) => `${method} ${outcome}`)).toEqual([
    "RunPodSandbox DEADLINE_EXCEEDED",
    "ListPodSandbox OK",
  ]);
});

test("events that nobody received go to the next subscriber", async () => {
  const { runtime, containerId } = await withContainer();
  const types = [];
  for await (const event of runtime.getContainerEvents({})) {
    types.push(event.containerEventType);
    if (event.containerId === containerId) break;
  }
  const { CONTAINER_CREATED_EVENT: created, CONTAINER_STARTED_EVENT: started } = ContainerEventType;
  expect(types).toEqual([created, started, created]);
});

test("a private image needs its login, and a tag follows its content", async () => {
  const { fake, images } = await withContainer();
  const [image, auth] = [{ image: "example.test/app" }, { username: "u", password: "p" }];
  fake.publishImage("example.test/app", { login: auth });
  await expect(images.pullImage({ image })).rejects.toThrow("401");
  const first = await images.pullImage({ image, auth });
  fake.publishImage("example.test/app", { content: "new" });
  const second = await images.pullImage({ image });
  expect(second.imageRef).not.toBe(first.imageRef);
  expect((await images.imageStatus({ image })).image?.id).toBe(second.imageRef);
});
