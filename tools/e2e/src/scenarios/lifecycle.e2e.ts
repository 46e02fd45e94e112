import { existsSync, readdirSync, readFileSync } from "node:fs";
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
  nodeFolder,
  readIfPresent,
  run,
  runtimeIds,
  serve,
  statusOf,
  strategicMerge,
  test,
  uidOf,
  until,
  waitsFor,
} from "../harness/index.ts";

test("a scheduled pod serves on its own address, and leaves nothing behind when it is deleted", async ({ ns }) => {
  const web = container(serve, { readinessProbe: { httpGet: { port: 80 }, periodSeconds: 1 } });
  const pod = await ns.start("web", { nodeName: undefined, containers: [web] });
  expect(await (await fetch(`http://${pod.status?.podIP}/`)).text()).toBe("ok\n");

  await ns.delete("web");
  await ns.gone("web");
  await until("the pod's folder to go", () => !existsSync(folderOf(pod)));
  await until("the sandbox and container to go", async () => (await runtimeIds(ns, "web")).length === 0, {
    intervalMs: 1000,
  });
  expect(readFileSync("/proc/self/mountinfo", "utf8")).not.toContain(uidOf(pod));
});

test("a host-network pod has the node's address and name", async ({ ns }) => {
  const pod = await ns.start("p", { hostNetwork: true });
  expect(pod.status?.podIP).toBe(facts.nodeIp);
  expect(await ns.sh("p", "hostname")).toBe(facts.nodeName);
});

test("the containers of a pod share its network", async ({ ns }) => {
  await ns.start("p", { containers: [container(), container(serve, { name: "web" })] });
  expect(await until("the page", () => ns.sh("p", "wget -qO- 127.0.0.1"))).toBe("ok");
});

test("restartPolicy Never keeps the exit code and the log", async ({ ns }) => {
  await ns.create("good", { restartPolicy: "Never", containers: [container("echo done")] });
  await ns.create("bad", { restartPolicy: "Never", containers: [container("exit 7")] });
  const [good, bad] = [await ns.wait("good", isFinished), await ns.wait("bad", isFinished)];

  expect(good.status?.phase).toBe("Succeeded");
  expect(statusOf(good)).toMatchObject({
    restartCount: 0,
    state: { terminated: { exitCode: 0, reason: "Completed" } },
  });
  expect(conditionOf(good, "Ready")).toMatchObject({ status: "False", reason: "PodCompleted" });
  expect(await ns.logs("good")).toBe("done\n");
  expect(bad.status?.phase).toBe("Failed");
  expect(statusOf(bad)).toMatchObject({ restartCount: 0, state: { terminated: { exitCode: 7, reason: "Error" } } });
  expect(conditionOf(bad, "Ready")).toMatchObject({ status: "False", reason: "PodFailed" });
});

test("restartPolicy OnFailure retries until the first success", async ({ ns }) => {
  const script = "[ -e /v/tried ] && exit 0; touch /v/tried; exit 3";
  await ns.create("p", {
    restartPolicy: "OnFailure",
    containers: [container(script, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", emptyDir: {} }],
  });
  const pod = await ns.wait("p", isFinished);
  expect(pod.status?.phase).toBe("Succeeded");
  expect(statusOf(pod)).toMatchObject({ restartCount: 1, state: { terminated: { exitCode: 0 } } });
});

test("restartPolicy Always restarts a container that succeeded, in the same sandbox", async ({ ns }) => {
  const before = await ns.start("p", { containers: [container("until [ -e /tmp/stop ]; do sleep 1; done")] });
  await ns.sh("p", "touch /tmp/stop").catch(() => "the container may end before the exec does");
  const after = await ns.wait("p", (pod) => hasRestarted()(pod) && isReady(pod));

  const { containerID } = statusOf(before) ?? {};
  expect(statusOf(after)?.lastState?.terminated).toMatchObject({ exitCode: 0, reason: "Completed", containerID });
  expect(after.status?.podIP).toBe(before.status?.podIP);
  expect(new Set(ns.history("p").map((pod) => pod.status?.phase))).toEqual(new Set(["Pending", "Running"]));
});

test("a crashing container backs off for 10 s and then for 20 s", async ({ ns }) => {
  const path = nodeFolder();
  await ns.create("p", {
    containers: [container("date +%s >>/v/starts; exit 1", { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", hostPath: { path } }],
  });
  const waiting = await ns.nudging("p", ns.wait("p", waitsFor("CrashLoopBackOff")));
  expect(waiting.status?.phase).toBe("Running");
  expect(statusOf(waiting)?.state?.waiting?.message).toMatch(/^back-off \d+s restarting failed container=main pod=p_/);
  expect(statusOf(waiting)?.lastState?.terminated?.exitCode).toBe(1);
  expect(await ns.event("p", "BackOff", /^Back-off restarting failed container main/)).toMatchObject({
    type: "Warning",
  });

  const starts = (): number[] => readIfPresent(`${path}/starts`).trim().split("\n").map(Number);
  await ns.nudging(
    "p",
    until("the fourth start", () => starts().length >= 4),
  );
  const [, second = 0, third = 0, fourth = 0] = starts();
  expect(third - second).toBeGreaterThanOrEqual(9);
  expect(fourth - third).toBeGreaterThanOrEqual(19);
});

test("a command that does not exist is a StartError", async ({ ns }) => {
  await ns.create("p", { restartPolicy: "Never", containers: [container("", { command: ["/no/such/program"] })] });
  const { terminated } = statusOf(await ns.wait("p", isFinished))?.state ?? {};
  expect(terminated).toMatchObject({ reason: "StartError", exitCode: 128 });
  expect(terminated?.message).toContain("/no/such/program");
});

test("init containers run one at a time and in order, before the pod is Initialized", async ({ ns }) => {
  const volumeMounts = [{ name: "v", mountPath: "/v" }];
  const inits = ["a", "b", "c"].map((name) =>
    container(`echo +${name} >>/v/f; sleep 1; echo -${name} >>/v/f`, { name, volumeMounts }),
  );
  const pod = await ns.start("p", {
    initContainers: inits,
    containers: [container(idle, { volumeMounts })],
    volumes: [{ name: "v", emptyDir: {} }],
  });
  expect(await ns.sh("p", "xargs </v/f")).toBe("+a -a +b -b +c -c");
  expect(statusOf(pod, "b")).toMatchObject({
    ready: true,
    restartCount: 0,
    state: { terminated: { reason: "Completed" } },
  });

  const early = ns.history("p").find((version) => conditionOf(version, "Initialized")?.status === "False");
  expect(early?.status?.phase).toBe("Pending");
  expect(conditionOf(early, "Initialized")?.reason).toBe("ContainersNotInitialized");
  expect(statusOf(early)?.state?.waiting?.reason).toBe("PodInitializing");
});

test("a failed init container fails a pod that never restarts", async ({ ns }) => {
  await ns.create("p", { restartPolicy: "Never", initContainers: [container("exit 4", { name: "init" })] });
  const pod = await ns.wait("p", isFinished);
  expect(pod.status?.phase).toBe("Failed");
  expect(statusOf(pod, "init")?.state?.terminated?.exitCode).toBe(4);
  expect(await runtimeIds(ns, "p", "main")).toEqual([]);
});

test("a failing init container is retried with back-off while the pod stays Pending", async ({ ns }) => {
  await ns.create("p", { initContainers: [container("exit 4", { name: "init" })] });
  const pod = await ns.nudging("p", ns.wait("p", waitsFor("CrashLoopBackOff", "init")));
  expect(pod.status?.phase).toBe("Pending");
  expect(statusOf(pod)?.state?.waiting?.reason).toBe("PodInitializing");
});

test("deletion sends SIGTERM, waits for the exit, and reports the final status first", async ({ ns }) => {
  const script = "trap 'sleep 2; exit 0' TERM; touch /tmp/ready; sleep 2147483647 & wait";
  const readinessProbe = { exec: { command: ["test", "-e", "/tmp/ready"] }, periodSeconds: 1, timeoutSeconds: 20 };
  await ns.start("p", { terminationGracePeriodSeconds: 600, containers: [container(script, { readinessProbe })] });
  await ns.delete("p");
  await ns.gone("p");
  const last = ns.history("p").at(-1);
  expect(last?.status?.phase).toBe("Succeeded");
  expect(statusOf(last)?.state?.terminated?.exitCode).toBe(0);
  expect(await ns.event("p", "Killing")).toMatchObject({ type: "Normal", message: "Stopping container main" });
});

test("a container that ignores SIGTERM is killed when the grace period ends", async ({ ns }) => {
  await ns.start("p", {
    terminationGracePeriodSeconds: 4,
    containers: [container("", { command: ["sleep", "9999"] })],
  });
  const startMs = Date.now();
  await ns.delete("p");
  await ns.gone("p");
  expect(Date.now() - startMs).toBeGreaterThan(3000);
  const last = ns.history("p").at(-1);
  expect([last?.status?.phase, statusOf(last)?.state?.terminated?.exitCode]).toEqual(["Failed", 137]);
});

test("a pod that is deleted by force is still stopped, and its name can be used at once", async ({ ns }) => {
  const first = await ns.start("p");
  await ns.delete("p", 0);
  const second = await ns.create("p");
  await ns.wait("p", (pod) => uidOf(pod) === uidOf(second) && isReady(pod));
  await until("the first pod's folder to go", () => !existsSync(folderOf(first)));
  const id = statusOf(first)?.containerID?.replace("containerd://", "") ?? "";
  expect(await run(["ctr", "--namespace=k8s.io", "tasks", "list", "--quiet"])).not.toContain(id);
});

test("a missing image is ErrImagePull and then ImagePullBackOff, until the pod names one that exists", async ({
  ns,
}) => {
  await ns.create("p", { containers: [container(idle, { image: "busybox:absent" })] });
  await ns.event("p", "Failed", /^Failed to pull image "busybox:absent"/);
  await ns.event("p", "Failed", /^Error: ErrImagePull/);
  expect((await ns.nudging("p", ns.wait("p", waitsFor("ImagePullBackOff")))).status?.phase).toBe("Pending");

  const body = { spec: { containers: [{ name: "main", image: "busybox:2" }] } };
  await core.patchNamespacedPod({ namespace: ns.name, name: "p", body }, strategicMerge);
  await ns.wait("p");
  expect(await ns.sh("p", "cat /etc/tag")).toBe("2");
});

test("an image from a private registry needs its pull secret", async ({ ns }) => {
  const { host, username, password, image } = facts.privateRegistry;
  const login = [`--docker-server=${host}`, `--docker-username=${username}`, `--docker-password=${password}`];
  await ns.kubectl("create", "secret", "docker-registry", "login", ...login);
  const containers = [container(idle, { image, imagePullPolicy: "Always" })];
  await ns.create("stranger", { containers });
  await ns.start("member", { containers, imagePullSecrets: [{ name: "login" }] });
  expect(await ns.sh("member", "cat /etc/tag")).toBe("private");
  await ns.event("stranger", "Failed", /^Failed to pull image/);
});

test("containers have the labels, annotations and log paths that the Go kubelet gives them", async ({ ns }) => {
  const pod = await ns.start("p", { containers: [container(idle, { name: "h" })] });
  const [id = ""] = await runtimeIds(ns, "p", "h");
  const info = JSON.parse(await run(["ctr", "--namespace=k8s.io", "containers", "info", id])) as {
    Labels: Record<string, string>;
    Extensions: Record<string, { value: string }>;
  };
  expect(info.Labels["io.kubernetes.pod.uid"]).toBe(uidOf(pod));
  const metadata = atob(info.Extensions["io.cri-containerd.container.metadata"]?.value ?? "");
  expect(metadata).toContain('"io.kubernetes.container.hash":"19295f71"');
  expect(metadata).toContain('"io.kubernetes.container.restartCount":"0"');

  expect(readdirSync(`/var/log/pods/${ns.name}_p_${uidOf(pod)}/h`)).toEqual(["0.log"]);
  await until("the log's link", () => existsSync(`/var/log/containers/p_${ns.name}_h-${id}.log`));
  expect(readdirSync(folderOf(pod))).toEqual(expect.arrayContaining(["containers", "etc-hosts", "volumes"]));
});
