import type { V1Pod } from "@kubernetes/client-node";
import { expect } from "vitest";
import { container, core, idle, isReady, serve, statusOf, test, until, type TestNamespace } from "../harness/index.ts";
import { createJournal } from "../harness/inspect.ts";
import { createWorkload, rolledOut } from "../harness/workloads.ts";

const podsOf = async (ns: TestNamespace): Promise<V1Pod[]> =>
  (await core.listNamespacedPod({ namespace: ns.name })).items;

test("a Deployment rolls out a new image, and its old pods go", async ({ ns }) => {
  const readinessProbe = { httpGet: { port: 80 }, periodSeconds: 1, timeoutSeconds: 30 };
  await createWorkload(ns, "Deployment", { replicas: 2 }, { containers: [container(serve, { readinessProbe })] });
  await rolledOut(ns, "Deployment");
  await ns.kubectl("set", "image", "deployment/app", "main=busybox:2");
  await rolledOut(ns, "Deployment");
  await until("the old pods to go", async () => (await podsOf(ns)).length === 2, { intervalMs: 500 });
  const expected = [true, "docker.io/library/busybox:2"];
  expect((await podsOf(ns)).map((pod) => [isReady(pod), statusOf(pod)?.image])).toEqual([expected, expected]);
});

test("a StatefulSet's pods keep their names, start in order and are replaced in reverse", async ({ ns }) => {
  const journal = createJournal();
  const readinessProbe = { exec: { command: ["test", "-e", "/tmp/up"] }, periodSeconds: 1, timeoutSeconds: 30 };
  const main = journal.container("main", `echo $(hostname) $(cat /etc/tag) >>/v/journal; touch /tmp/up; ${idle}`, {
    readinessProbe,
  });
  await createWorkload(
    ns,
    "StatefulSet",
    { replicas: 2, serviceName: "app" },
    { volumes: journal.volumes, containers: [main] },
  );
  await rolledOut(ns, "StatefulSet");
  await ns.kubectl("set", "image", "statefulset/app", "main=busybox:2");
  await rolledOut(ns, "StatefulSet");
  expect(journal.lines()).toEqual(["app-0 1", "app-1 1", "app-1 2", "app-0 2"]);
});

test("a DaemonSet's pod with a host port is replaced with no rejection", async ({ ns }) => {
  await createWorkload(
    ns,
    "DaemonSet",
    {},
    { hostNetwork: true, containers: [container(idle, { ports: [{ containerPort: 18_432 }] })] },
  );
  await rolledOut(ns, "DaemonSet");
  await ns.kubectl("set", "image", "daemonset/app", "main=busybox:2");
  await rolledOut(ns, "DaemonSet");
  expect((await podsOf(ns)).map((pod) => statusOf(pod)?.image)).toEqual(["docker.io/library/busybox:2"]);
  expect(await ns.kubectl("get", "events", "--field-selector=reason=NodePorts", "--output=name")).toBe("");
});

test("a Job with a sidecar completes", async ({ ns }) => {
  await createWorkload(
    ns,
    "Job",
    { backoffLimit: 0 },
    {
      restartPolicy: "Never",
      initContainers: [
        container(serve, {
          name: "side",
          restartPolicy: "Always",
          startupProbe: { tcpSocket: { port: 80 }, periodSeconds: 1, failureThreshold: 600 },
        }),
      ],
      containers: [container("wget -q -O /dev/null http://127.0.0.1/")],
    },
  );
  await ns.kubectl("wait", "job/app", "--for=condition=Complete", "--timeout=200s");
  const pods = await podsOf(ns);
  expect(pods.map((pod) => [pod.status?.phase, statusOf(pod, "side")?.state?.terminated?.reason])).toEqual([
    ["Succeeded", "Completed"],
  ]);
});
