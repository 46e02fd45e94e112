import { expect } from "vitest";
import { conditionOf, container, differs, idleUntilKilled, isFinished, statusOf, test } from "../harness/index.ts";

/** The Go kubelet measures disks once a minute. */
const EVICTION_MS = 180_000;
const write = (path: string): string => `head -c 3000000 /dev/urandom >${path}; ${idleUntilKilled}`;

test("a pod over its emptyDir's sizeLimit is evicted, as no disruption", async ({ ns }) => {
  await ns.create("p", {
    containers: [container(write("/v/file"), { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", emptyDir: { sizeLimit: "1Mi" } }],
  });
  const pod = await ns.wait("p", isFinished, EVICTION_MS);
  expect(pod.status).toMatchObject({
    reason: "Evicted",
    message: 'Usage of EmptyDir volume "v" exceeds the limit "1Mi". ',
  });
  expect(conditionOf(pod, "DisruptionTarget")).toBeUndefined();
});

test("a pod whose writable layer outgrows its ephemeral-storage limit is evicted", async ({ ns }) => {
  await ns.create("p", {
    containers: [container(write("/file"), { resources: { limits: { "ephemeral-storage": "1Mi" } } })],
  });
  expect((await ns.wait("p", isFinished, EVICTION_MS)).status).toMatchObject({
    reason: "Evicted",
    message: "Pod ephemeral local storage usage exceeds the total limit of containers 1Mi. ",
  });
});

test(
  "an OOM kill is an event that names the container and its limit",
  differs("an-oom-kill-is-an-event"),
  async ({ ns }) => {
    const resources = { limits: { memory: "32Mi" } };
    await ns.create("p", {
      restartPolicy: "Never",
      containers: [container("sleep 1; exec tail /dev/zero", { resources })],
    });
    expect(statusOf(await ns.wait("p", isFinished))?.state?.terminated?.reason).toBe("OOMKilled");
    expect((await ns.event("p", "OOMKilled")).message).toBe("Container main ran out of memory (limit 32Mi)");
  },
);
