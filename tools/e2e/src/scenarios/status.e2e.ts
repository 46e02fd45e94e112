import { expect } from "vitest";
import {
  conditionOf,
  container,
  core,
  facts,
  idle,
  isReady,
  pushImage,
  statusOf,
  strategicMerge,
  test,
  uidOf,
} from "../harness/index.ts";

test("a running pod's status has its addresses, conditions and container details", async ({ ns }) => {
  const pod = await ns.start("p");
  expect(pod.status).toMatchObject({
    phase: "Running",
    qosClass: "BestEffort",
    hostIP: facts.nodeIp,
    hostIPs: [{ ip: facts.nodeIp }],
    podIP: expect.stringMatching(/^10\.201\./),
    podIPs: [{ ip: pod.status?.podIP }],
    observedGeneration: 1,
  });
  expect(pod.status?.startTime).toBeDefined();
  expect(pod.status?.conditions?.map(({ type, status }) => `${type}=${status}`)).toEqual([
    "PodReadyToStartContainers=True",
    "Initialized=True",
    "Ready=True",
    "ContainersReady=True",
    "PodScheduled=True",
  ]);
  expect(statusOf(pod)).toMatchObject({
    containerID: expect.stringMatching(/^containerd:\/\/[0-9a-f]{64}$/),
    image: "docker.io/library/busybox:1",
    imageID: expect.stringMatching(/^docker\.io\/library\/busybox@sha256:/),
    ready: true,
    started: true,
    restartCount: 0,
  });
});

test("a pod that cannot start yet is Pending, with ContainerCreating and ContainersNotReady", async ({ ns }) => {
  await ns.create("p", {
    containers: [container(idle, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", configMap: { name: "absent" } }],
  });
  const pod = await ns.wait("p", (version) => statusOf(version));
  expect(pod.status?.phase).toBe("Pending");
  expect(statusOf(pod)?.state?.waiting?.reason).toBe("ContainerCreating");
  expect(conditionOf(pod, "PodReadyToStartContainers")?.status).toBe("False");
  expect(conditionOf(pod, "Ready")).toMatchObject({
    status: "False",
    reason: "ContainersNotReady",
    message: "containers with unready status: [main]",
  });
});

test("a start is told by the events Pulling, Pulled, Created and Started", async ({ ns }) => {
  const image = `${ns.name}:1`;
  await pushImage(image, { files: { "/etc/tag": ns.name } });
  const pod = await ns.start("p", { containers: [container(idle, { image })] });
  await ns.event("p", "Pulling", new RegExp(`^Pulling image "${image}"$`));
  await ns.event("p", "Pulled", /^Successfully pulled image/);
  await ns.event("p", "Created", /^Created container: main$/);
  expect(await ns.event("p", "Started", /^Started container main$/)).toMatchObject({
    type: "Normal",
    source: { component: "kubelet", host: facts.nodeName },
    involvedObject: { kind: "Pod", uid: uidOf(pod), fieldPath: "spec.containers{main}" },
  });
});

test("a condition that another controller wrote is kept, and can gate readiness", async ({ ns }) => {
  const type = "example.com/gate";
  await ns.create("p", { readinessGates: [{ conditionType: type }] });
  const gated = await ns.wait("p", (pod) => conditionOf(pod, "ContainersReady")?.status === "True");
  expect(conditionOf(gated, "Ready")).toMatchObject({ status: "False", reason: "ReadinessGatesNotReady" });

  const body = { status: { conditions: [{ type, status: "True", reason: "Opened" }] } };
  await core.patchNamespacedPodStatus({ namespace: ns.name, name: "p", body }, strategicMerge);
  expect(conditionOf(await ns.wait("p"), type)).toMatchObject({ status: "True", reason: "Opened" });
});

test("a pod's Ready condition is written again after someone overwrites it", async ({ ns }) => {
  const before = await ns.start("p");
  const body = { status: { conditions: [{ type: "Ready", status: "False" }] } };
  const overwritten = await core.patchNamespacedPodStatus({ namespace: ns.name, name: "p", body }, strategicMerge);
  expect(isReady(overwritten)).toBe(false);

  const version = Number(overwritten.metadata?.resourceVersion);
  const after = await ns.wait("p", (pod) => Number(pod.metadata?.resourceVersion) > version && isReady(pod));
  expect(statusOf(after)?.containerID).toBe(statusOf(before)?.containerID);
});
