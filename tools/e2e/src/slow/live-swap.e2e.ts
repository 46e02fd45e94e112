import { existsSync, readFileSync, rmSync } from "node:fs";
import type { V1Pod, V1PodSpec, V1ResourceRequirements } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  conditionOf,
  container,
  core,
  facts,
  folderOf,
  hasRestarted,
  idle,
  isFinished,
  isReady,
  needsBothKubelets,
  nodeFolder,
  run,
  runtimeIds,
  serve,
  statusOf,
  test,
  uidOf,
  until,
  type TestNamespace,
} from "../harness/index.ts";
import { limitsOf, MIB, resize, shell } from "../harness/inspect.ts";

const sized = (cpu: number, memory: number): V1ResourceRequirements => ({
  requests: { cpu: "10m", memory: "16Mi" },
  limits: { cpu: `${cpu}m`, memory: `${memory}Mi` },
});

const volumes = [
  { name: "disk", emptyDir: {} },
  { name: "memory", emptyDir: { medium: "Memory" } },
  { name: "config", configMap: { name: "c" } },
  { name: "secret", secret: { secretName: "s" } },
  { name: "facts", downwardAPI: { items: [{ path: "turn", fieldRef: { fieldPath: "metadata.labels['turn']" } }] } },
];
const volumeMounts = [
  ...volumes.map(({ name }) => ({ name, mountPath: `/${name}` })),
  { name: "disk", mountPath: "/part", subPath: "part" },
];

/** A pod of each kind whose state outlives the kubelet that made it. */
function kinds(hostPort: number): Record<string, Partial<V1PodSpec>> {
  const probe = { httpGet: { port: 80 }, periodSeconds: 2, timeoutSeconds: 5 };
  const probes = { startupProbe: { ...probe, failureThreshold: 30 }, livenessProbe: probe, readinessProbe: probe };
  const resizePolicy = [{ resourceName: "memory", restartPolicy: "RestartContainer" }];
  const fill = "echo 1 >>/disk/f; echo 2 >>/memory/f; echo 3 >>/part/f";
  const crashOnce = "[ -e /disk/ran ] || { touch /disk/ran; exit 1; }";
  return {
    served: { containers: [container(serve, { ...probes, ports: [{ containerPort: 80, hostPort }] })] },
    volumes: {
      volumes,
      securityContext: { fsGroup: 2000 },
      containers: [container(`${fill}; ${idle}`, { volumeMounts })],
    },
    staged: {
      initContainers: [container("true", { name: "init" }), container(idle, { name: "side", restartPolicy: "Always" })],
      containers: [container(idle, { lifecycle: { postStart: shell("true") } })],
    },
    host: { hostNetwork: true, hostPID: true },
    users: { hostUsers: false },
    crashed: { volumes, containers: [container(`${crashOnce}; ${idle}`, { volumeMounts })] },
    finished: { restartPolicy: "Never", containers: [container("true")] },
    resized: { containers: [container(idle, { resources: sized(400, 64), resizePolicy })] },
    refused: { containers: [container(idle, { resources: { requests: { cpu: "10m" } } })] },
  };
}

async function resizeTo(ns: TestNamespace, name: string, cpu: number, memory: number): Promise<void> {
  await resize(ns, name, { main: sized(cpu, memory) });
  const isDone = (pod: V1Pod): boolean => {
    const { limits } = statusOf(pod)?.resources ?? {};
    const isSettled = isReady(pod) && !conditionOf(pod, "PodResizeInProgress");
    return isSettled && limits?.["cpu"] === `${cpu}m` && limits["memory"] === `${memory}Mi`;
  };
  await ns.nudging(name, ns.wait(name, isDone));
}

async function startEveryKind(ns: TestNamespace, by: string, hostPort: number): Promise<string[]> {
  const started = Object.entries(kinds(hostPort)).map(async ([kind, spec]) => {
    const name = `${by}-${kind}`;
    await ns.create(name, spec, { labels: { turn: "0" } });
    const isUp = (pod: V1Pod): boolean => isReady(pod) && (kind !== "crashed" || hasRestarted()(pod));
    await ns.wait(name, kind === "finished" ? isFinished : isUp);
    return name;
  });
  const names = await Promise.all(started);
  await ns.kubectl("debug", `${by}-staged`, `--image=${facts.image}`, "--container=debug", "--", "sh", "-c", idle);
  await ns.wait(`${by}-staged`, (pod) => statusOf(pod, "debug")?.state?.running);
  await resizeTo(ns, `${by}-resized`, 500, 64);
  await resize(ns, `${by}-refused`, { main: { requests: { cpu: "9000" } } });
  await ns.wait(`${by}-refused`, (pod) => conditionOf(pod, "PodResizePending"));
  return names;
}

/** Changes each running pod and waits for the answer, so the kubelet has had its chance to restart something. */
async function letKubeletAct(ns: TestNamespace, names: readonly string[], turn: number): Promise<void> {
  const patch = { metadata: { labels: { turn: `${turn}` } }, spec: { activeDeadlineSeconds: 100_000 - turn } };
  for (const name of names.filter((each) => !each.endsWith("-finished"))) {
    await ns.kubectl("patch", "pod", name, `--patch=${JSON.stringify(patch)}`);
    const isSeen = ({ metadata, status }: V1Pod): boolean =>
      metadata?.labels?.["turn"] === `${turn}` && status?.observedGeneration === metadata.generation;
    await ns.wait(name, (pod) => isSeen(pod) && isReady(pod));
    if (!name.endsWith("-volumes")) continue;
    const files = "cat /disk/f /memory/f /part/f /config/k /secret/k /facts/turn";
    await until(`the volumes of ${name}`, async () => (await ns.sh(name, files)) === `1\n2\n3\n45${turn}`);
  }
}

async function runningIds(ns: TestNamespace, name: string): Promise<string[]> {
  const tasks = await run(["ctr", "--namespace=k8s.io", "tasks", "list", "--quiet"]);
  return (await runtimeIds(ns, name)).filter((id) => tasks.includes(id));
}

/** All that a swap must leave as it is. */
async function stateOf(ns: TestNamespace, names: readonly string[]): Promise<Record<string, unknown>> {
  const states = names.map(async (name) => {
    const pod = ns.get(name) ?? {};
    const { phase, podIP, startTime, initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
    const containers = [...initContainerStatuses, ...containerStatuses].map((each) => [
      each.containerID,
      each.restartCount,
      each.allocatedResources,
    ]);
    const limits = /-re(sized|fused)$/.test(name) && [limitsOf(pod), limitsOf(pod, "main")];
    const idMap = name.endsWith("-users") && (await ns.sh(name, "cat /proc/self/uid_map"));
    const pending = conditionOf(pod, "PodResizePending")?.reason;
    const running = await runningIds(ns, name);
    const address = phase === "Running" && podIP;
    // The Go kubelet gives a static pod a new start time whenever it starts itself.
    const since = !name.includes("-static-") && startTime;
    return [name, { uid: uidOf(pod), phase, address, since, containers, limits, idMap, pending, running }] as const;
  });
  return Object.fromEntries(await Promise.all(states));
}

async function expectCleanDeletion(ns: TestNamespace, names: readonly string[]): Promise<void> {
  const pods = names.flatMap((name) => ns.get(name) ?? []);
  expect(pods).toHaveLength(names.length);
  await Promise.all(names.map((name) => ns.delete(name).then(() => ns.gone(name))));
  for (const pod of pods) {
    await until(`the folder of ${pod.metadata?.name} to go`, () => !existsSync(folderOf(pod)));
    expect(readFileSync("/proc/self/mountinfo", "utf8")).not.toContain(uidOf(pod));
    expect(await runningIds(ns, pod.metadata?.name ?? "")).toEqual([]);
  }
}

test(
  "from the Go kubelet to ours and back, nothing restarts, and each deletes the other's pods",
  { ...needsBothKubelets(), timeout: 900_000 },
  async ({ ns, node }) => {
    const namespace = ns.name;
    await core.createNamespacedConfigMap({ namespace, body: { metadata: { name: "c" }, data: { k: "4" } } });
    await core.createNamespacedSecret({ namespace, body: { metadata: { name: "s" }, stringData: { k: "5" } } });
    async function startStatic(name: string): Promise<{ pod: string; manifest: string }> {
      const spec = {
        volumes: [{ name: "v", hostPath: { path: nodeFolder() } }],
        containers: [container(idle, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
      };
      const manifest = ns.writeManifest(`${name}.json`, ns.manifest(name, spec));
      await ns.wait(`${name}-${facts.nodeName}`);
      return { pod: `${name}-${facts.nodeName}`, manifest };
    }

    await node.swapKubelet("go");
    const [fromGo, doomed] = await Promise.all([startEveryKind(ns, "go", 18_090), startEveryKind(ns, "old", 18_091)]);
    const goStatic = await startStatic("go-static");
    const underGo = await stateOf(ns, [...fromGo, ...doomed, goStatic.pod]);

    await node.swapKubelet("ours");
    await letKubeletAct(ns, [...fromGo, ...doomed], 1);
    expect(await stateOf(ns, [...fromGo, ...doomed, goStatic.pod])).toEqual(underGo);
    await expectCleanDeletion(ns, doomed);
    const fromOurs = await startEveryKind(ns, "ours", 18_091);
    const ourStatic = await startStatic("our-static");
    // The Go kubelet has recorded the old size, and this policy restarts a container whose memory differs from that.
    await resizeTo(ns, "go-resized", 600, 96);
    const kept = [...fromGo, ...fromOurs, goStatic.pod];
    const underOurs = await stateOf(ns, kept);

    await node.kubelet.stop("SIGTERM");
    await node.swapKubelet("go");
    await letKubeletAct(ns, [...fromGo, ...fromOurs], 2);
    const users = await ns.start("new-users", { hostUsers: false }).then(() => ["go", "ours", "new"]);
    const idMaps = await Promise.all(users.map((by) => ns.sh(`${by}-users`, "cat /proc/self/uid_map")));
    expect(new Set(idMaps).size).toBe(3);
    expect(await stateOf(ns, kept)).toEqual(underOurs);
    expect(limitsOf(await ns.wait("go-resized"), "main").memoryBytes).toBe(96 * MIB);
    for (const port of [18_090, 18_091]) {
      expect(await (await fetch(`http://${facts.nodeIp}:${port}/`)).text()).toBe("ok\n");
    }

    // Only a static pod that ours started is new to the Go kubelet, which replaces it.
    await until("one copy of our static pod", async () => (await runningIds(ns, ourStatic.pod)).length === 2);
    await expectCleanDeletion(ns, fromOurs);
    for (const { pod, manifest } of [goStatic, ourStatic]) {
      rmSync(manifest);
      await until(`${pod} to stop`, async () => (await runningIds(ns, pod)).length === 0);
    }
  },
);
