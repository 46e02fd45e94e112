import { existsSync } from "node:fs";
import { expect } from "vitest";
import {
  container,
  differs,
  facts,
  folderOf,
  hasRestarted,
  isFinished,
  isReady,
  nodeFolder,
  readIfPresent,
  run,
  runtimeIds,
  serve,
  slowToStop,
  statusOf,
  test,
  uidOf,
  until,
} from "../harness/index.ts";

const mirror = `app-${facts.nodeName}`;

test("after kill -9 the agent adopts its pods, and runs nothing twice", async ({ ns, node }) => {
  ns.writeManifest("app.json", ns.manifest("app"));
  await ns.create("api", { initContainers: [container("true", { name: "init" })] });
  await ns.create("job", { restartPolicy: "Never", containers: [container("true")] });
  const before = [await ns.wait("api"), await ns.wait(mirror)];
  await ns.wait("job", isFinished);

  await node.restartKubelet();
  await ns.start("later");
  for (const was of before) {
    const name = was.metadata?.name ?? "";
    const now = await ns.wait(name);
    expect(uidOf(now)).toBe(uidOf(was));
    expect(statusOf(now)).toMatchObject({ containerID: statusOf(was)?.containerID, restartCount: 0 });
    expect(await runtimeIds(ns, name, "main")).toHaveLength(1);
  }
  expect(statusOf(ns.get("api"), "init")?.restartCount).toBe(0);
  expect(ns.get("job")?.status?.phase).toBe("Succeeded");
  expect(await ns.sh("api", "cat /var/run/secrets/kubernetes.io/serviceaccount/namespace")).toBe(ns.name);
});

test("stopping the agent stops no pod, and it catches up with what happened meanwhile", async ({ ns, node }) => {
  for (const name of ["dies", "deleted", "forced"]) await ns.create(name);
  const [dies, forced] = [await ns.wait("dies"), await ns.wait("forced"), await ns.wait("deleted")];
  await node.kubelet.stop("SIGTERM");

  const id = statusOf(dies)?.containerID?.replace("containerd://", "") ?? "";
  await run(["ctr", "--namespace=k8s.io", "tasks", "kill", "--signal=SIGKILL", id]);
  await Promise.all([ns.delete("deleted"), ns.delete("forced", 0), ns.create("created")]);
  await node.restartKubelet();

  await Promise.all([ns.wait("created"), ns.gone("deleted")]);
  expect(statusOf(await ns.wait("dies", hasRestarted()))?.lastState?.terminated?.exitCode).toBe(137);
  await until("the forced pod's folder to go", () => !existsSync(folderOf(forced)));
});

test(
  "a changed static pod waits for its predecessor across a restart of the agent",
  differs("a-changed-static-pod-waits-across-a-restart"),
  async ({ ns, node }) => {
    const folder = nodeFolder();
    const journal = (): string => readIfPresent(`${folder}/journal`);
    ns.writeManifest("app.json", ns.manifest("app", slowToStop("old", folder, 10)));
    await until("the first start", () => journal() === "start old\n");
    ns.writeManifest("app.json", ns.manifest("app", slowToStop("new", folder, 0)));
    await until("the stop to begin", () => journal().includes("stopping old"));

    await node.restartKubelet();
    await until("the second start", () => journal().includes("start new"));
    expect(journal()).toBe("start old\nstopping old\nstopped old\nstart new\n");
  },
);

test(
  "a Ready pod stays Ready across a restart of the agent",
  differs("a-restart-keeps-pods-ready"),
  async ({ ns, node }) => {
    const readinessProbe = { httpGet: { port: 80 }, periodSeconds: 2, timeoutSeconds: 30, successThreshold: 2 };
    await ns.start("p", { containers: [container(serve, { readinessProbe })] });
    const seen = ns.history("p").length;
    await node.restartKubelet();
    await ns.start("later");
    expect(ns.history("p").slice(seen).map(isReady)).not.toContain(false);

    await ns.sh("p", "killall httpd");
    await ns.wait("p", (pod) => !isReady(pod));
  },
);

test(
  "a pod outlives its broken manifest, across a restart too",
  differs("a-broken-manifest-is-reported"),
  async ({ ns, node }) => {
    ns.writeManifest("app.yaml", ns.manifest("app"));
    const before = await ns.wait(mirror);
    const logged = node.kubelet.log().length;
    const path = ns.writeManifest("app.yaml", "apiVersion: v1\nkind: Pod\n\tmetadata: {}\n");
    const isReport = (line: string): boolean => line.includes(path) && /line\W+3\b/.test(line);
    await until("the file and line in the log", () => node.kubelet.log().slice(logged).split("\n").some(isReport));

    await node.restartKubelet();
    await ns.start("later");
    expect(await ns.sh(mirror, "echo alive")).toBe("alive");
    expect(uidOf(await ns.wait(mirror))).toBe(uidOf(before));
    expect(statusOf(ns.get(mirror))?.containerID).toBe(statusOf(before)?.containerID);
  },
);
