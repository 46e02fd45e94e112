import type { V1PodList } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  callKubelet,
  capture,
  certificateCaller,
  container,
  eventually,
  hasRestarted,
  idle,
  isHealthy,
  isReady,
  kubectl,
  test,
  tryKubectl,
  uidOf,
  until,
} from "../harness/index.ts";

test("/healthz answers ok on port 10248", async () => {
  expect(await isHealthy()).toBe(true);
});

test("/pods lists the node's pods with their status", async ({ ns }) => {
  const uid = uidOf(await ns.start("p"));
  const list = JSON.parse((await callKubelet("/pods")).body) as V1PodList;
  expect(list.kind).toBe("PodList");
  expect(list.items.find((pod) => uidOf(pod) === uid)?.status?.phase).toBe("Running");
});

test("port 10250 refuses a caller with no credentials or a false token", async () => {
  expect((await callKubelet("/pods", {})).status).toBe(401);
  expect((await callKubelet("/pods", { token: "not-a-token" })).status).toBe(401);
});

test("port 10250 refuses a client certificate from another authority", async () => {
  expect((await callKubelet("/pods", certificateCaller("front-proxy-client"))).status).toBe(401);
});

test("a token on port 10250 gets what RBAC allows and no more", async ({ ns }) => {
  await ns.kubectl("create", "serviceaccount", "reader");
  await kubectl("create", "clusterrole", ns.name, "--verb=get", "--resource=nodes/pods");
  await kubectl(
    "create",
    "clusterrolebinding",
    ns.name,
    `--clusterrole=${ns.name}`,
    `--serviceaccount=${ns.name}:reader`,
  );
  const tokenOf = async (account: string): Promise<{ token: string }> => ({
    token: (await ns.kubectl("create", "token", account)).trim(),
  });
  const [reader, stranger] = [await tokenOf("reader"), await tokenOf("default")];

  expect((await callKubelet("/pods", stranger)).status).toBe(403);
  expect((await callKubelet("/pods", reader)).status).toBe(200);
  expect((await callKubelet(`/containerLogs/${ns.name}/p/main`, reader)).status).toBe(403);
});

test("logs can be cut by lines and bytes, and stamped with the time", async ({ ns }) => {
  await ns.start("p", { containers: [container(`seq 1 5; ${idle}`)] });
  await until("the whole log", async () => (await ns.logs("p")) === "1\n2\n3\n4\n5\n");
  expect(await ns.kubectl("logs", "p", "--tail=2")).toBe("4\n5\n");
  expect(await ns.kubectl("logs", "p", "--limit-bytes=3")).toBe("1\n2");
  expect(await ns.kubectl("logs", "p", "--tail=1", "--timestamps")).toMatch(/^\d{4}-\d\d-\d\dT[\d:]{8}\.\d{9}\S+ 5\n$/);
});

test("a line longer than the runtime's buffer comes back whole", async ({ ns }) => {
  await ns.start("p", { containers: [container(`printf '%050000d\\n' 7 >&2; ${idle}`)] });
  await eventually(async () => expect(await ns.logs("p")).toBe(`${"7".padStart(50_000, "0")}\n`));
});

test("following a log ends when the container does", async ({ ns }) => {
  const script = "echo first; until [ -e /tmp/go ]; do sleep 1; done; sleep 2; echo last";
  await ns.start("p", { restartPolicy: "Never", containers: [container(script)] });
  const [followed] = await Promise.all([ns.kubectl("logs", "p", "--follow"), ns.sh("p", "touch /tmp/go")]);
  expect(followed).toBe("first\nlast\n");
});

test("the previous container's log stays readable after a restart", async ({ ns }) => {
  const script = `if [ ! -e /v/ran ]; then touch /v/ran; echo one; exit 1; fi; echo two; ${idle}`;
  await ns.create("p", {
    containers: [container(script, { volumeMounts: [{ name: "v", mountPath: "/v" }] })],
    volumes: [{ name: "v", emptyDir: {} }],
  });
  await ns.wait("p", (pod) => hasRestarted()(pod) && isReady(pod));
  await until("the new log", async () => (await ns.logs("p")) === "two\n");
  expect(await ns.logs("p", { previous: true })).toBe("one\n");
});

test("asking for the log of a container that has not started says why", async ({ ns }) => {
  await ns.create("p", { initContainers: [container(idle, { name: "init" })] });
  await ns.event("p", "Started");
  const { stderr } = await tryKubectl(`--namespace=${ns.name}`, "logs", "p", "--container=main");
  expect(stderr).toContain('container "main" in pod "p" is waiting to start: PodInitializing');
});

for (const protocol of ["WebSocket", "SPDY"]) {
  test(`exec over ${protocol} carries input, both outputs and the exit code`, async ({ ns }) => {
    await ns.start("p");
    const env = { KUBECTL_REMOTE_COMMAND_WEBSOCKETS: String(protocol === "WebSocket") };
    const pipeline = `echo in | kubectl --namespace=${ns.name} exec --stdin p -- sh -c 'cat; echo err >&2; exit 5'`;
    expect(await capture(["sh", "-c", pipeline], { env })).toEqual({
      exitCode: 5,
      stdout: "in\n",
      stderr: expect.stringMatching(/^err\n/),
    });
  });
}
