import assert from "node:assert/strict";
import { isIP } from "node:net";
import { codeOf, withTimeout } from "@kubelet-ts/base";
import type { ContractCase } from "@kubelet-ts/base/testing";
import { ContainerEventType, ContainerState, NamespaceMode, PodSandboxState } from "../api.ts";
import { rule, type CriContractSubject } from "./contract-fixture.ts";

const ABSENT = "f".repeat(64);
/** The code is FAILED_PRECONDITION on containerd 2 and UNKNOWN before it. */
const RESERVED = { message: /is reserved for/ };
const DEAF = "trap '' TERM; sleep 600";
const text = (bytes: Uint8Array): string => Buffer.from(bytes).toString();
const ids = (items: readonly { id: string }[]): string[] => items.map(({ id }) => id).toSorted();

/** Runtimes differ on whether stopping what is gone is an error. */
function unlessAbsent(error: unknown): void {
  if (codeOf(error) !== "NOT_FOUND") throw error;
}

const sandboxRules = [
  rule("the runtime speaks v1 and reports itself and its network ready", async ({ runtime }) => {
    assert.equal((await runtime.version({})).runtimeApiVersion, "v1");
    const { status } = await runtime.status({});
    const holds = (type: string): unknown => status?.conditions.find((condition) => condition.type === type)?.status;
    assert.deepEqual([holds("RuntimeReady"), holds("NetworkReady")], [true, true]);
  }),
  rule("a sandbox has an address until it is stopped, and a status until it is removed", async (pod) => {
    const podSandboxId = await pod.runSandbox();
    const ready = await pod.sandboxStatus(podSandboxId);
    assert.equal(ready.state, PodSandboxState.SANDBOX_READY);
    assert.ok(isIP(ready.network?.ip ?? ""));
    assert.deepEqual([ready.labels, ready.annotations], [pod.labels, { note: "é\n" }]);
    assert.ok(Math.abs(Number(ready.createdAt / 1_000_000n) - pod.clock.nowMs()) < 60_000);
    await pod.runtime.stopPodSandbox({ podSandboxId });
    await pod.runtime.stopPodSandbox({ podSandboxId });
    const stopped = await pod.sandboxStatus(podSandboxId);
    assert.deepEqual([stopped.state, stopped.network?.ip], [PodSandboxState.SANDBOX_NOTREADY, ""]);
    await pod.runtime.removePodSandbox({ podSandboxId });
    await assert.rejects(pod.sandboxStatus(podSandboxId), { code: "NOT_FOUND" });
  }),
  rule("a sandbox on the host network has no address", async (pod) => {
    const { network, linux } = await pod.sandboxStatus(await pod.runSandbox({ hostNetwork: true }));
    assert.deepEqual([network?.ip, linux?.namespaces?.options?.network], ["", NamespaceMode.NODE]);
  }),
  rule("a sandbox's attempt is reserved until the sandbox is removed", async (pod) => {
    const podSandboxId = await pod.runSandbox();
    await pod.runtime.stopPodSandbox({ podSandboxId });
    await assert.rejects(pod.runSandbox(), RESERVED);
    await pod.runSandbox({ attempt: 1 });
    await pod.runtime.removePodSandbox({ podSandboxId });
    await pod.runSandbox();
  }),
  rule("stopping a sandbox kills its containers, and removing it removes them", async (pod) => {
    const podSandboxId = await pod.runSandbox();
    const id = await pod.start(DEAF, podSandboxId);
    await pod.runtime.stopPodSandbox({ podSandboxId });
    assert.equal((await pod.status(id)).exitCode, 137);
    await pod.runtime.removePodSandbox({ podSandboxId });
    await assert.rejects(pod.status(id), { code: "NOT_FOUND" });
  }),
  rule("removing what is absent succeeds, and using it is NOT_FOUND", async (pod) => {
    await pod.runtime.removePodSandbox({ podSandboxId: ABSENT });
    await pod.runtime.removeContainer({ containerId: ABSENT });
    await pod.runtime.stopPodSandbox({ podSandboxId: ABSENT }).catch(unlessAbsent);
    await pod.runtime.stopContainer({ containerId: ABSENT }).catch(unlessAbsent);
    await assert.rejects(pod.create(ABSENT), { code: "NOT_FOUND" });
    await assert.rejects(pod.runtime.startContainer({ containerId: ABSENT }), {
      code: "NOT_FOUND",
      message: /^rpc error: code = NotFound desc = /,
    });
  }),
  rule("lists honour their filters", async (pod) => {
    const [first, second] = [await pod.runSandbox(), await pod.runSandbox({ attempt: 1 })];
    const [running, created] = [await pod.start(DEAF, second), await pod.create(first, { name: "other" })];
    await pod.runtime.stopPodSandbox({ podSandboxId: first });
    const sandboxes = async (filter: object): Promise<string[]> =>
      ids((await pod.runtime.listPodSandbox({ filter: { labelSelector: pod.labels, ...filter } })).items);
    const containers = async (filter: object): Promise<string[]> =>
      ids((await pod.runtime.listContainers({ filter: { labelSelector: pod.labels, ...filter } })).containers);
    assert.deepEqual(await sandboxes({}), [first, second].toSorted());
    assert.deepEqual(await sandboxes({ state: { state: PodSandboxState.SANDBOX_READY } }), [second]);
    assert.deepEqual(await sandboxes({ labelSelector: { ...pod.labels, absent: "x" } }), []);
    assert.deepEqual(await containers({ podSandboxId: second }), [running]);
    assert.deepEqual(await containers({ id: created }), [created]);
    assert.deepEqual(await containers({ state: { state: ContainerState.CONTAINER_CREATED } }), [created]);
    assert.deepEqual(await containers({ labelSelector: { ...pod.labels, "contract/container": "main" } }), [running]);
  }),
];

const containerRules = [
  rule("a container is created, runs, and exits with its code", async (pod) => {
    const containerId = await pod.create(await pod.runSandbox(), { command: ["sh", "-c", "sleep 0.2; exit 3"] });
    const created = await pod.status(containerId);
    assert.deepEqual([created.state, created.startedAt], [ContainerState.CONTAINER_CREATED, 0n]);
    assert.match(created.imageRef, /@sha256:/);
    assert.ok(created.logPath.startsWith(`${pod.logDirectory}/`));
    await pod.runtime.startContainer({ containerId });
    const { exitCode, reason, createdAt, startedAt, finishedAt } = await pod.untilExited(containerId);
    assert.deepEqual([exitCode, reason], [3, "Error"]);
    assert.ok(createdAt < startedAt && createdAt < finishedAt);
    await assert.rejects(pod.runtime.startContainer({ containerId }), { code: "UNKNOWN" });
    await assert.rejects(pod.runtime.reopenContainerLog({ containerId }), { code: "UNKNOWN" });
    await pod.runtime.stopContainer({ containerId });
  }),
  rule("a clean exit is Completed", async (pod) => {
    assert.equal((await pod.untilExited(await pod.start("true"))).reason, "Completed");
  }),
  rule("a container's attempt is reserved across the sandboxes of its pod", async (pod) => {
    const [first, second] = [await pod.runSandbox(), await pod.runSandbox({ attempt: 1 })];
    const containerId = await pod.create(first);
    await assert.rejects(pod.create(second), RESERVED);
    await pod.create(second, { attempt: 1 });
    await pod.runtime.removeContainer({ containerId });
    await pod.create(second);
  }),
  rule("a start that fails leaves the container exited with StartError", async (pod) => {
    const podSandboxId = await pod.runSandbox();
    const containerId = await pod.create(podSandboxId);
    await pod.runtime.stopPodSandbox({ podSandboxId });
    await assert.rejects(pod.runtime.startContainer({ containerId }), { code: "UNKNOWN" });
    const { state, exitCode, reason, startedAt } = await pod.status(containerId);
    assert.deepEqual([state, exitCode, reason, startedAt], [ContainerState.CONTAINER_EXITED, 128, "StartError", 0n]);
  }),
  rule("a container that ignores the stop signal is killed after its grace", async (pod) => {
    const containerId = await pod.start(DEAF);
    const beforeMs = pod.clock.monotonicMs();
    await pod.runtime.stopContainer({ containerId, timeout: 1n });
    assert.ok(pod.clock.monotonicMs() - beforeMs >= 990);
    assert.equal((await pod.status(containerId)).exitCode, 137);
  }),
  rule("a stop that is cancelled or past its deadline kills nothing", async (pod) => {
    const request = { containerId: await pod.start(DEAF), timeout: 1n };
    await assert.rejects(pod.runtime.stopContainer(request, { timeoutMs: 100 }), { code: "DEADLINE_EXCEEDED" });
    const stop = (signal: AbortSignal): Promise<unknown> => pod.runtime.stopContainer(request, { signal });
    await assert.rejects(withTimeout(pod.clock, 100, new AbortController().signal, stop), { code: "TIMEOUT" });
    await pod.pause(1200);
    assert.equal((await pod.status(request.containerId)).state, ContainerState.CONTAINER_RUNNING);
  }),
  rule("a second stop shortens the first", async (pod) => {
    const containerId = await pod.start(DEAF);
    const patient = pod.runtime.stopContainer({ containerId, timeout: 600n }, { timeoutMs: 20_000 });
    await pod.pause(100);
    await Promise.all([patient, pod.runtime.stopContainer({ containerId })]);
    assert.equal((await pod.status(containerId)).exitCode, 137);
  }),
  rule("exec gives output and an exit code, or times out", async (pod) => {
    const containerId = await pod.start(DEAF);
    const reply = await pod.runtime.execSync({ containerId, cmd: ["sh", "-c", "echo hello; exit 2"] });
    assert.deepEqual([text(reply.stdout), reply.exitCode], ["hello\n", 2]);
    const slow = pod.runtime.execSync({ containerId, cmd: ["sleep", "30"], timeout: 1n });
    await assert.rejects(slow, { code: "DEADLINE_EXCEEDED" });
    assert.match((await pod.runtime.exec({ containerId, cmd: ["true"], stdout: true })).url, /^http:.*\/exec\//);
  }),
  rule("an update changes the resources that it names and keeps the others", async (pod) => {
    const containerId = await pod.start(DEAF);
    await pod.runtime.updateContainerResources({ containerId, linux: { cpuPeriod: 100_000n, cpuQuota: 50_000n } });
    const { linux } = (await pod.status(containerId)).resources ?? {};
    assert.deepEqual([linux?.cpuQuota, linux?.cpuShares], [50_000n, 102n]);
  }),
  rule("the event stream, where there is one, tells of an exit and names the pod", async (pod) => {
    const sandboxId = await pod.runSandbox();
    const id = await pod.start("sleep 0.5; exit 1", sandboxId);
    try {
      for await (const event of pod.runtime.getContainerEvents({}, { timeoutMs: 20_000 })) {
        if (event.containerId !== id || event.containerEventType !== ContainerEventType.CONTAINER_STOPPED_EVENT)
          continue;
        assert.deepEqual([event.podSandboxStatus?.id, event.podSandboxStatus?.labels], [sandboxId, pod.labels]);
        assert.equal((await pod.status(id)).state, ContainerState.CONTAINER_EXITED);
        return;
      }
      assert.fail("the stream ended");
    } catch (error) {
      if (codeOf(error) !== "UNIMPLEMENTED") throw error;
    }
  }),
];

const imageRules = [
  rule("an image is found by name and by id until it is removed", async ({ images, image }) => {
    const { imageRef } = await images.pullImage({ image: { image } });
    const found = (await images.imageStatus({ image: { image } })).image;
    assert.ok(found && found.id === imageRef && found.size > 0n);
    assert.equal((await images.imageStatus({ image: { image: imageRef } })).image?.id, imageRef);
    assert.ok(ids((await images.listImages({})).images).includes(imageRef));
    assert.ok((await images.imageFsInfo({})).imageFilesystems[0]?.fsId?.mountpoint);
    await images.removeImage({ image: { image: imageRef } });
    await images.removeImage({ image: { image: imageRef } });
    assert.equal((await images.imageStatus({ image: { image } })).image, undefined);
  }),
  rule("an unknown tag can be neither pulled nor run", async (pod) => {
    const image = pod.image.replace(/:[^:/]*$/, ":absent");
    await assert.rejects(pod.images.pullImage({ image: { image } }), { code: "NOT_FOUND" });
    await assert.rejects(pod.create(await pod.runSandbox(), { image }), { code: "NOT_FOUND" });
  }),
];

export const criContract: readonly ContractCase<CriContractSubject>[] = [
  ...sandboxRules,
  ...containerRules,
  ...imageRules,
];
