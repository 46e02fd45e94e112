import { once } from "node:events";
import { statSync } from "node:fs";
import { connect } from "node:tls";
import type { V1PodList } from "@kubernetes/client-node";
import { expect } from "vitest";
import {
  callKubelet,
  container,
  differs,
  facts,
  isFinished,
  statusAt,
  test,
  uidOf,
  until,
  WEBSOCKET,
} from "../harness/index.ts";

test("/healthz names its checks", async () => {
  const { body } = await callKubelet("/healthz?verbose&exclude=log");
  expect(body).toMatch(/^\[\+]ping ok\n\[\+]log excluded: ok\n\[\+]syncloop ok\n[^]*healthz check passed\n$/);
  expect(await callKubelet("/healthz/syncloop")).toEqual({ status: 200, body: "ok" });
  expect(await statusAt("/healthz/absent")).toBe(404);
  const local = await callKubelet("/healthz?verbose", {}, { host: "127.0.0.1", port: 10_248 });
  expect(local.body).toBe("[+]ping ok\nhealthz check passed\n");
});

test("by default the health port is only on loopback, and the read-only port is closed", async () => {
  for (const port of [10_248, 10_255]) await expect(statusAt("/healthz", {}, { port })).rejects.toThrow("ECONNREFUSED");
  expect(await statusAt("/pods", {}, { host: "127.0.0.1", port: 10_248 })).toBe(404);
});

test("/configz shows what the file set and the defaults of the rest", async () => {
  expect(JSON.parse((await callKubelet("/configz")).body)).toMatchObject({
    kubeletconfig: {
      staticPodPath: facts.manifests,
      clusterDNS: ["10.96.0.10"],
      port: 10_250,
      containerLogMaxSize: "10Mi",
      streamingConnectionIdleTimeout: "4h0m0s",
      authentication: { anonymous: { enabled: false }, webhook: { enabled: true, cacheTTL: "2m0s" } },
    },
  });
});

test("/runningpods/ has a pod's running containers, and not a pod that has finished", async ({ ns }) => {
  await ns.create("done", { restartPolicy: "Never", containers: [container("true")] });
  const uid = uidOf(await ns.start("p"));
  await ns.wait("done", isFinished);
  const running = async (): Promise<object[]> =>
    (JSON.parse((await callKubelet("/runningpods/")).body) as V1PodList).items.filter(
      ({ metadata }) => metadata?.namespace === ns.name,
    );
  await until("one running pod", async () => (await running()).length === 1);
  expect(await running()).toMatchObject([{ metadata: { name: "p", uid }, spec: { containers: [{ name: "main" }] } }]);
});

test("/checkpoint gives the runtime's archive, or the runtime's reason for making none", async ({ ns }) => {
  await ns.start("p");
  const checkpoint = (path: string): ReturnType<typeof callKubelet> =>
    callKubelet(`/checkpoint/${ns.name}/${path}`, undefined, { method: "POST" });
  expect(await checkpoint("absent/main")).toEqual({ status: 404, body: "pod does not exist" });
  expect(await checkpoint("p/absent")).toEqual({ status: 404, body: "container absent does not exist" });
  const { status, body } = await checkpoint("p/main?timeout=100");
  const hasArchive = status === 200 && statSync((JSON.parse(body) as { items: [string] }).items[0]).size > 0;
  // It takes CRIU on the node, and containerd 2.
  expect(hasArchive ? "an archive" : `${status} ${body}`).toMatch(
    new RegExp(
      `^an archive|^500 checkpointing of ${ns.name}/p/main failed \\(.*(criu|unimplemented|not implemented|unknown method)`,
      "i",
    ),
  );
});

test("a bad query gets a 400 that names the parameter", differs("a-bad-request-says-what-is-wrong"), async ({ ns }) => {
  await ns.start("p");
  const at = `${ns.name}/p/main`;
  const mistakes = [
    ...["tailLines=-1", "tailLines=x", "limitBytes=0", "sinceSeconds=1.5", "sinceTime=noon", "stream=Both"].map(
      (query) => ["GET", `/containerLogs/${at}?${query}`, query.split("=")[0]],
    ),
    ["GET", `/exec/${at}?output=1`, "command"],
    ["GET", `/portForward/${ns.name}/p?port=65536`, "port"],
    ["POST", `/run/${at}`, "cmd"],
    ["POST", `/checkpoint/${at}?timeout=soon`, "timeout"],
  ];
  for (const [method, path = "", name] of mistakes) {
    const answer = await callKubelet(path, undefined, { method, headers: WEBSOCKET });
    expect(answer).toEqual({ status: 400, body: expect.stringContaining(`"${name}"`) });
  }
});

test("a request's head may be nearly 1 MiB long, and no more", async () => {
  const padded = (bytes: number): Promise<number> =>
    statusAt("/healthz", undefined, { headers: { padding: "x".repeat(bytes) } });
  expect(await padded(1_000_000)).toBe(200);
  // The refusal may come while the client is still sending.
  expect(String(await padded(1_060_000).catch(String))).toMatch(/^431$|ECONNRESET|EPIPE/);
});

test(
  "a long body is refused unread, and a stalled or idle client is cut off",
  differs("requests-have-limits"),
  async () => {
    const promised = { method: "POST", headers: { "content-length": String(2 ** 30) } };
    expect(await statusAt("/run/absent/p/main?cmd=true", undefined, promised)).toBe(413);

    async function answerUntilClosed(sent: string): Promise<string> {
      const socket = connect({ host: facts.nodeIp, port: 10_250, rejectUnauthorized: false });
      let answer = "";
      socket.setEncoding("utf8").on("data", (text: string) => (answer += text));
      socket.write(sent);
      await once(socket, "close");
      return answer.split("\r\n", 1).join();
    }
    const head = "GET /healthz HTTP/1.1\r\nhost: node\r\n";
    expect(await Promise.all([head, `${head}\r\n`].map(answerUntilClosed))).toEqual([
      "HTTP/1.1 408 Request Timeout",
      "HTTP/1.1 401 Unauthorized",
    ]);
  },
);
