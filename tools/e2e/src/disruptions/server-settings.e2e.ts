import { once } from "node:events";
import { connect, type ConnectionOptions } from "node:tls";
import { expect } from "vitest";
import { callKubelet, currentCluster, differs, facts, statusAt, test, until, WEBSOCKET } from "../harness/index.ts";
import type { NodeControl } from "../harness/node.ts";

/** The version and cipher suite that port 10250 agrees to. */
async function negotiate(offer: ConnectionOptions = {}): Promise<string> {
  const socket = connect({ host: facts.nodeIp, port: 10_250, rejectUnauthorized: false, ...offer });
  try {
    await once(socket, "secureConnect");
    return `${socket.getProtocol()} ${socket.getCipher().standardName}`;
  } finally {
    socket.destroy();
  }
}

async function restartWith(node: NodeControl, config: Record<string, unknown>): Promise<void> {
  await node.restartKubelet({ config });
  await until("port 10250", negotiate);
}

test("the read-only port lets anyone read, and has no route that runs or changes anything", async ({ node }) => {
  await restartWith(node, { readOnlyPort: 10_255, address: facts.nodeIp });
  for (const path of ["/healthz", "/pods", "/metrics", "/metrics/resource", "/stats/summary"]) {
    await until(`${path} on the read-only port`, async () => (await statusAt(path, {}, { port: 10_255 })) === 200);
  }
  const at = "absent/p/main";
  const routes = {
    GET: ["/configz", "/runningpods/", "/logs/", "/debug/pprof/", `/containerLogs/${at}`],
    POST: [`/run/${at}`, `/exec/${at}`, `/attach/${at}`, "/portForward/absent/p"],
    PUT: ["/debug/flags/v"],
  };
  for (const [method, paths] of Object.entries(routes)) {
    for (const path of paths) {
      const { body } = await callKubelet(path, {}, { port: 10_255, method });
      expect(`${path}: ${body}`).toMatch(/: (404 page not found|Debug endpoints are disabled\.)\n$/);
    }
  }

  for (const port of [10_250, 10_255]) {
    await expect(statusAt("/healthz", {}, { host: "127.0.0.1", port })).rejects.toThrow("ECONNREFUSED");
  }
});

test("the TLS settings, the handler switches and enableServer each close what they name", async ({ node }) => {
  const answer = async (path: string, method = "GET"): Promise<unknown[]> =>
    Object.values(await callKubelet(path, undefined, { method }));
  await restartWith(node, {
    tlsMinVersion: "VersionTLS13",
    enableSystemLogHandler: false,
    enableProfilingHandler: false,
    enableDebugFlagsHandler: false,
  });
  await expect(negotiate({ maxVersion: "TLSv1.2" })).rejects.toThrow("protocol version");
  expect(await answer("/logs/")).toEqual([405, "logs endpoint is disabled.\n"]);
  expect(await answer("/debug/pprof/heap")).toEqual([405, "profiling endpoint is disabled.\n"]);
  expect(await answer("/debug/flags/v", "PUT")).toEqual([405, "flags endpoint is disabled.\n"]);
  expect(await statusAt("/configz")).toBe(200);

  const tlsCipherSuites = ["TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"];
  await restartWith(node, { tlsCipherSuites, enableDebuggingHandlers: false });
  expect(await negotiate({ maxVersion: "TLSv1.2" })).toBe(`TLSv1.2 ${tlsCipherSuites[0]}`);
  await expect(negotiate({ maxVersion: "TLSv1.2", ciphers: "AES256:CHACHA20" })).rejects.toThrow("handshake failure");
  for (const path of ["/runningpods/", "/logs/", "/containerLogs/a/p/main", "/exec/a/p/main"]) {
    expect([path, await answer(path)]).toEqual([path, [405, "Debug endpoints are disabled.\n"]]);
  }
  expect(await statusAt("/pods")).toBe(200);

  await node.restartKubelet({ config: { enableServer: false } });
  await expect(negotiate()).rejects.toThrow("ECONNREFUSED");
});

test("an anonymous caller, once allowed, is still authorized, and /debug/flags/v sets the log level", async ({
  node,
}) => {
  const x509 = { clientCAFile: `${facts.pki}/ca.crt` };
  await restartWith(node, { authentication: { x509, anonymous: { enabled: true } } });
  expect(await callKubelet("/pods", {})).toEqual({ status: 403, body: expect.stringContaining("system:anonymous") });
  expect(await statusAt("/pods", { token: "not-a-token" })).toBe(401);
  expect(await statusAt("/pods")).toBe(200);

  const put = (body: string): Promise<{ status: number }> =>
    callKubelet("/debug/flags/v", undefined, { method: "PUT", body });
  expect((await put("loud")).status).toBe(400);
  const before = node.kubelet.log().length;
  expect(await put("3")).toEqual({ status: 200, body: "successfully set klog.logging.verbosity to 3\n" });
  await statusAt("/configz");
  await until("the request in the log", () => /"HTTP".*\/configz/.test(node.kubelet.log().slice(before)));
});

test("without --config nobody gets in unasked", differs("safe-defaults-without-a-config-file"), async ({ node }) => {
  const flags = [`--kubeconfig=${facts.kubeletKubeconfig}`, `--node-ip=${facts.nodeIp}`];
  await node.kubelet.stop();
  await node.kubelet.start([currentCluster().kubelet.program, ...flags, "--fail-swap-on=false", "--oom-score-adj=0"]);
  await node.kubelet.waitFor("port 10250", negotiate);
  expect(await statusAt("/pods", {})).toBe(401);
  await expect(statusAt("/pods", {}, { port: 10_255 })).rejects.toThrow("ECONNREFUSED");
});

test(
  "a silent stream is closed after streamingConnectionIdleTimeout",
  differs("requests-have-limits"),
  async ({ ns, node }) => {
    await restartWith(node, { streamingConnectionIdleTimeout: "5s" });
    await ns.start("p");
    const script = encodeURIComponent("for i in 1 2 3 4 5 6 7 8; do sleep 1; echo tick$i; done; sleep 3600");
    const path = `/exec/${ns.name}/p/main?output=1&command=sh&command=-c&command=${script}`;
    expect((await callKubelet(path, undefined, { headers: WEBSOCKET })).body).toContain("tick8");
  },
);
