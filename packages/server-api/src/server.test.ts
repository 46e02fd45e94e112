import { createWatched, untilAborted } from "@kubelet-ts/base";
import { createRecordingLogger, createVirtualClock, start } from "@kubelet-ts/base/testing";
import { decodeText, readAll, type Connection } from "@kubelet-ts/host";
import { createFakeHost, createFakeNetwork } from "@kubelet-ts/host/testing";
import { makeContainer, makeObservedContainer, makeObservedSandbox, makePod } from "@kubelet-ts/kube-model/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createServer, type AccessAttributes, type ServerOptions } from "./index.ts";

const NEVER = new AbortController().signal;
const STREAM_SERVER = { host: "127.0.0.1", port: 9000 };
const ACCEPTED = "HTTP/1.1 101 Switching Protocols\r\n\r\n";
const WEBSOCKET = { connection: "Upgrade", upgrade: "websocket" };
const RUNNING = { name: "main", image: "", imageID: "", ready: true, restartCount: 0, containerID: "fake://main-0" };
const POD = {
  ...makePod("web", { containers: [makeContainer("main", { tty: true }), makeContainer("idle")] }),
  status: {
    containerStatuses: [
      { ...RUNNING, state: { running: {} }, lastState: { terminated: { exitCode: 1, containerID: "fake://gone" } } },
    ],
  },
};

interface Extras {
  token?: string;
  headers?: Record<string, string>;
  body?: string;
  tls?: object;
}

/** A token is its user's name, and lists what that user may do: `get:pods+create:proxy`, or `all`. */
async function setUp(options: Partial<ServerOptions> = {}) {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  const network = createFakeNetwork({ clock });
  const logger = createRecordingLogger();
  const streamUrl = async () => ({ url: "http://127.0.0.1:9000/stream/abc" });
  const runtime = {
    exec: vi.fn(streamUrl),
    attach: vi.fn(streamUrl),
    portForward: vi.fn(streamUrl),
    execSync: vi.fn(async () => ({ stdout: Buffer.from("out"), stderr: Buffer.from("err"), exitCode: 0 })),
    checkpointContainer: vi.fn(async () => ({})),
  };
  const reviews = {
    authenticate: vi.fn(async (token: string) => (token === "bad" ? undefined : { username: token, groups: [] })),
    authorize: vi.fn(async ({ user, verb, subresource }: AccessAttributes) =>
      user.username.split("+").some((right) => right === "all" || right === `${verb}:${subresource}`),
    ),
  };
  const setVerbosity = vi.fn();
  const admin = await network.selfSignedCertificate({
    commonName: "all",
    organizations: ["ops"],
    dnsNames: [],
    ips: [],
  });
  host.put("/etc/ca.crt", admin.cert);
  host.put("/var/log/syslog", "0123456789");
  const handle = () => ({ status: 200, body: "extra" });
  const settings: ServerOptions = {
    ...{ nodeName: "node", clientCaFile: "/etc/ca.crt", host, network, clock, logger, runtime, reviews, setVerbosity },
    pods: {
      list: () => [POD, makePod("pending")],
      find: (namespace, name) => (namespace === "default" && name === "web" ? POD : undefined),
      observed: (uid) =>
        uid === "uid-web" ? { sandboxes: [makeObservedSandbox()], containers: [makeObservedContainer()] } : undefined,
    },
    async *readLogs({ id }, { follow, tailLines }, signal) {
      yield Buffer.from(`${id} ${tailLines}`);
      if (follow) await untilAborted(signal);
    },
    configuration: () => ({ port: 10_250 }),
    extraRoutes: [
      { path: "/metrics", subresource: "metrics", handle },
      { path: "/stats/summary", subresource: "stats", handle },
      { path: "/debug/pprof/", subresource: "proxy", handle },
    ],
    ...options,
  };
  const service = start(createServer(settings));
  onTestFinished(() => service.stop());
  await clock.advance(0);

  const send = (line: string, { token = "all", ...rest }: Extras = {}, signal = NEVER) => {
    const [method, target = ""] = line.split(" ");
    const headers = { ...rest.headers, authorization: token ? `Bearer ${token}` : undefined };
    const url = target.startsWith("/") ? `https://127.0.0.1:10250${target}` : `http://127.0.0.1${target}`;
    return network.request({ ...rest, url, method, headers, tls: { insecure: true, ...rest.tls } }, signal);
  };
  /** The status and the body, with a space between. */
  async function ask(...args: Parameters<typeof send>) {
    const { status, body } = await send(...args);
    return `${status} ${decodeText(await readAll(body, Infinity))}`;
  }
  return { clock, host, network, logger, runtime, reviews, setVerbosity, admin, settings, service, send, ask };
}

const READING = [
  ["GET /healthz", "get:healthz"],
  ["GET /pods", "get:pods"],
  ["GET /metrics", "get:metrics"],
  ["GET /stats/summary", "get:stats"],
];
const DEBUGGING = [
  ["GET /runningpods/", "get:pods"],
  ["GET /configz", "get:configz"],
  ["GET /containerLogs/default/web/main", "get:proxy"],
  ["GET /logs/syslog", "get:log"],
  ["GET /debug/pprof/heap", "get:proxy"],
  ["PUT /debug/flags/v", "update:proxy"],
  ["POST /run/default/web/main?cmd=id", "create:proxy"],
  ...["GET", "POST"].flatMap((method) => [
    [`${method} /exec/default/web/main?command=id&output=1`, "create:proxy"],
    [`${method} /attach/default/web/main?output=1`, "create:proxy"],
    [`${method} /portForward/default/web?port=80`, "create:proxy"],
  ]),
];
const CHECKPOINT = ["POST /checkpoint/default/web/main", "create:checkpoint"];
const ROUTES = [...READING, ...DEBUGGING, CHECKPOINT] as [string, string][];

test("with no runtime it serves logs, and has no routes that need one", async () => {
  const { ask } = await setUp({ runtime: undefined });
  expect(await ask("GET /containerLogs/default/web/main")).toMatch(/^200 main-0/);
  for (const route of ["run", "exec", "attach", "portForward", "checkpoint"]) {
    expect(await ask(`POST /${route}/default/web/main`)).toMatch(/^404 /);
  }
});

describe("access", () => {
  test.each(ROUTES)("%s takes %s, and does nothing for anyone else", async (line, right) => {
    const { ask, runtime, setVerbosity } = await setUp();
    const others = ROUTES.map(([, other]) => other).filter(
      (other) => other !== right && !(other === "get:proxy" && /pods|healthz|configz/.test(right)),
    );
    const request = { headers: WEBSOCKET };
    expect(await ask(line, { ...request, token: "" })).toBe("401 Unauthorized");
    expect(await ask(line, { ...request, token: "bad" })).toBe("401 Unauthorized");
    expect(await ask(line, { ...request, token: others.join("+") })).toMatch(/^403 Forbidden/);
    for (const call of [...Object.values(runtime), setVerbosity]) expect(call).not.toHaveBeenCalled();
    expect(await ask(line, { token: right, body: "2" })).toMatch(/^200 |^400 Upgrade request required/);
  });

  test("nodes/proxy stands in for a fine-grained subresource, and is the only one when those are off", async () => {
    const { ask } = await setUp();
    expect(await ask("GET /pods", { token: "get:proxy" })).toMatch(/^200/);
    expect(await ask("GET /pods", { token: "eve" })).toBe(
      "403 Forbidden (user=eve, verb=get, resource=nodes, subresource(s)=[pods proxy])\n",
    );
    const coarse = await setUp({ fineGrainedAuthorization: false });
    expect(await coarse.ask("GET /pods", { token: "get:pods" })).toMatch(/^403 .*\[proxy\]/);
  });

  test("a certificate names its user and groups only if the client authority signed it", async () => {
    const { admin, ask, network, reviews } = await setUp();
    expect(await ask("GET /metrics", { token: "", tls: admin })).toBe("200 extra");
    expect(reviews.authorize.mock.calls[0]?.[0]).toEqual({
      user: { username: "all", groups: ["ops", "system:authenticated"] },
      ...{ verb: "get", version: "v1", resource: "nodes", subresource: "metrics", name: "node" },
    });
    const forged = await network.selfSignedCertificate({ commonName: "all", dnsNames: [], ips: [] });
    expect(await ask("GET /metrics", { token: "", tls: forged })).toMatch(/^401/);
  });

  test("anonymous access is still authorized, and is no fallback for a bad token", async () => {
    const { ask } = await setUp({ anonymous: true });
    expect(await ask("GET /pods", { token: "" })).toMatch(/^403 .*user=system:anonymous/);
    expect(await ask("GET /pods", { token: "bad" })).toMatch(/^401/);
  });

  test("AlwaysAllow still needs authentication, and tokens can be turned off", async () => {
    const { admin, ask, reviews } = await setUp({ authorizationMode: "AlwaysAllow", tokens: false });
    expect(await ask("GET /metrics")).toMatch(/^401/);
    expect(await ask("GET /metrics", { tls: admin })).toBe("200 extra");
    expect(reviews.authorize).not.toHaveBeenCalled();
  });

  test("what cannot be reviewed is denied, and no token is logged", async () => {
    const { admin, ask, logger, reviews } = await setUp();
    reviews.authenticate.mockRejectedValue(new Error("API server is down"));
    reviews.authorize.mockRejectedValue(new Error("API server is down"));
    expect(await ask("GET /pods", { token: "s3cret" })).toMatch(/^401/);
    expect(await ask("GET /pods", { tls: admin })).toMatch(/^500 Authorization error/);
    expect(await ask("GET :10248/healthz")).toBe("200 ok");
    expect(logger.lines.join()).not.toContain("s3cret");
    const standalone = await setUp({ reviews: undefined });
    expect(await standalone.ask("GET /pods")).toMatch(/^401/);
    expect(await standalone.ask("GET /pods", { tls: admin })).toMatch(/^403/);
  });
});

describe("ports", () => {
  test("the read-only port is off unless set, and then has only routes that read", async () => {
    await expect((await setUp()).ask("GET :10255/pods")).rejects.toMatchObject({ code: "ECONNREFUSED" });
    const { ask } = await setUp({ readOnlyPort: 10_255 });
    const statusOf = async ([line = ""]: string[]) =>
      (await ask(line.replace(" ", " :10255"), { token: "" })).slice(0, 3);
    for (const route of READING) expect(await statusOf(route)).toBe("200");
    for (const route of [...DEBUGGING, CHECKPOINT]) expect(await statusOf(route)).toBe("404");
  });

  test("without the server, health is still served and no key is made", async () => {
    const { ask, host } = await setUp({ enableServer: false });
    expect([await ask("GET :10248/healthz"), await ask("GET :10248/pods")]).toEqual([
      "200 ok",
      "404 404 page not found\n",
    ]);
    await expect(ask("GET /pods")).rejects.toMatchObject({ code: "ECONNREFUSED" });
    expect(host.now.stat("/var/lib/kubelet/pki")).toBeUndefined();
  });

  test("each switch turns off its own routes", async () => {
    const { ask } = await setUp({ enableDebuggingHandlers: false });
    for (const [line = ""] of DEBUGGING) expect(await ask(line)).toBe("405 Debug endpoints are disabled.\n");
    for (const [line = ""] of READING) expect(await ask(line)).toMatch(/^200/);
    const some = await setUp({
      ...{ enableSystemLogHandler: false, enableProfilingHandler: false },
      ...{ enableDebugFlagsHandler: false, enableCheckpoints: false },
    });
    expect(await some.ask("GET /logs/syslog")).toBe("405 logs endpoint is disabled.\n");
    expect(await some.ask("GET /debug/pprof/heap")).toBe("405 profiling endpoint is disabled.\n");
    expect(await some.ask("PUT /debug/flags/v")).toBe("405 flags endpoint is disabled.\n");
    expect(await some.ask(CHECKPOINT[0]!)).toMatch(/^404/);
  });

  test("a port in use, or a missing file, is a fault that names the setting", async () => {
    const { settings } = await setUp();
    const run = (options: Partial<ServerOptions>) => createServer({ ...settings, ...options }).run(NEVER);
    await expect(run({})).rejects.toThrow(/port 10248 of 127.0.0.1 \(set by healthzPort.*in use/);
    await expect(run({ healthzPort: 0 })).rejects.toThrow(/port 10250 of 0.0.0.0 \(set by port/);
    await expect(run({ healthzPort: 0, tlsCertFile: "/a" })).rejects.toThrow("must be set together");
    await expect(run({ healthzPort: 0, clientCaFile: "/a" })).rejects.toThrow("clientCAFile /a");
  });

  test("the self-signed pair is private, and outlives a restart", async () => {
    const { ask, clock, host, service, settings } = await setUp();
    const ca = host.now.readText("/var/lib/kubelet/pki/kubelet.crt");
    expect(host.now.stat("/var/lib/kubelet/pki/kubelet.key")?.mode).toBe(0o600);
    await service.stop();
    expect(clock.pendingTimers()).toBe(0);
    await clock.advance(5000);
    onTestFinished(start(createServer(settings)).stop);
    await clock.advance(0);
    expect(await ask("GET /healthz", { tls: { insecure: false, ca } })).toBe("200 ok");
  });

  test("a certificate from elsewhere is awaited, and each new one is served", async () => {
    const certificate = createWatched(undefined);
    const { ask, clock, host, network } = await setUp({ certificate });
    await expect(ask("GET /healthz")).rejects.toMatchObject({ code: "ECONNREFUSED" });
    for (const commonName of ["first", "second"]) {
      const pair = await network.selfSignedCertificate({ commonName, dnsNames: ["node"], ips: [] });
      certificate.set(pair);
      await clock.advance(1000);
      expect(await ask("GET /healthz", { tls: { insecure: false, ca: pair.cert } })).toBe("200 ok");
    }
    expect(host.now.stat("/var/lib/kubelet/pki")).toBeUndefined();
  });

  test("a replaced authority takes effect, and a missing one changes nothing", async () => {
    const { admin, ask, clock, host } = await setUp();
    host.now.remove("/etc/ca.crt");
    await clock.advance(1000);
    expect(await ask("GET /healthz", { token: "", tls: admin })).toBe("200 ok");
    host.put("/etc/ca.crt", "another authority");
    await clock.advance(1000);
    expect(await ask("GET /healthz", { token: "", tls: admin })).toMatch(/^401/);
  });
});

describe("routes", () => {
  test("health lists its checks, and a failing one can be excluded or asked for its reason", async () => {
    const { ask } = await setUp({ healthChecks: { syncloop: () => "stuck" } });
    const passing = "[+]ping ok\n[+]log ok\n";
    expect(await ask("GET /healthz")).toBe(`500 ${passing}[-]syncloop failed: reason withheld\nhealthz check failed\n`);
    expect(await ask("GET /healthz?verbose&exclude=syncloop")).toBe(
      `200 ${passing}[+]syncloop excluded: ok\nhealthz check passed\n`,
    );
    expect(await ask("GET /healthz/syncloop")).toBe("500 internal server error: stuck\n");
    expect(await ask("GET /healthz/constructor")).toMatch(/^404/);
  });

  test("/pods has every pod with its status, and /runningpods/ only what runs", async () => {
    const { ask } = await setUp();
    const items = async (path: string) => JSON.parse((await ask(`GET ${path}`)).slice(4)).items;
    expect(await items("/pods")).toMatchObject([{ status: POD.status }, { metadata: { name: "pending" } }]);
    expect(await items("/runningpods/")).toMatchObject([{ spec: { containers: [{ name: "main" }] } }]);
  });

  test.each([
    ["GET /configz", '200 {"kubeletconfig":{"port":10250}}\n'],
    ["GET /metrics/cadvisor", "404 404 page not found\n"],
    ["GET /containerLogs/default/web/main?tailLines=3", "200 main-0 3"],
    ["GET /containerLogs/default/web/main?previous=true", "200 unable to retrieve container logs for fake://gone"],
    ["GET /containerLogs/default/web/idle", '400 container "idle" in pod "web" is not available'],
    ["GET /containerLogs/default/web/x", '404 container "x" not found in pod "web"'],
    ["GET /containerLogs/other/web/main", '404 pod "web" does not exist'],
    ["POST /run/default/web/uid-web/main?cmd=id", "200 outerr"],
    ["POST /run/default/web/older-uid/main?cmd=id", "404 pod does not exist"],
    ["POST /run/default/web/main", '400 query parameter "cmd" is required'],
    ["POST /exec/default/web/idle?command=id&output=1", '500 container not found ("idle")'],
    ["POST /exec/default/web/main?output=1", '400 query parameter "command" is required'],
    ["POST /attach/default/web/idle?output=1", "500 container idle not found in pod web_default"],
    ["POST /checkpoint/default/web/x", "404 container x does not exist"],
    ["POST /checkpoint/default/web/idle", "500 checkpointing of default/web/idle failed (container idle not found)"],
  ])("%s answers %j", async (line, expected) => {
    expect(await (await setUp()).ask(line)).toBe(expected);
  });

  test("/runningpods/ has a pod that still runs after it was deleted", async () => {
    const observed = () => ({ sandboxes: [], containers: [makeObservedContainer()] });
    const { ask } = await setUp({ pods: { list: () => [], present: () => [POD], find: () => undefined, observed } });
    expect(await ask("GET /runningpods/")).toContain('"uid":"uid-web"');
  });

  test("a command that fails says how, and its arguments are not logged", async () => {
    const { ask, logger, runtime } = await setUp();
    runtime.execSync.mockResolvedValue({ stdout: Buffer.alloc(0), stderr: Buffer.from("no"), exitCode: 3 });
    expect(await ask("POST /run/default/web/main?cmd=login+s3cret")).toBe(
      "500 command 'login s3cret' exited with 3: no",
    );
    expect(runtime.execSync).toHaveBeenCalledWith(
      { containerId: "main-0", cmd: ["login", "s3cret"] },
      expect.anything(),
    );
    expect(logger.lines.join()).not.toContain("s3cret");
  });

  test("a checkpoint goes to a private folder", async () => {
    const { ask, host, runtime } = await setUp();
    const location = "/var/lib/kubelet/checkpoints/checkpoint-web_default-main-2025-01-01T00:00:00Z.tar";
    expect(await ask("POST /checkpoint/default/web/main?timeout=9")).toBe(`200 {"items":["${location}"]}\n`);
    expect(runtime.checkpointContainer).toHaveBeenCalledWith(
      { containerId: "main-0", location, timeout: 9n },
      expect.anything(),
    );
    expect(host.now.stat("/var/lib/kubelet/checkpoints")?.mode).toBe(0o700);
  });

  test("only a valid level sets the verbosity", async () => {
    const { ask, setVerbosity } = await setUp();
    expect(await ask("PUT /debug/flags/v", { body: "loud" })).toMatch(/^400 .*"v"/);
    expect(await ask("PUT /debug/flags/v", { body: "1".repeat(2000) })).toMatch(/^413/);
    expect(await ask("PUT /debug/flags/v", { body: "4\r\n" })).toMatch(/^200/);
    expect(setVerbosity.mock.calls).toEqual([[4]]);
  });

  test("a long body is refused on every route, and one that says so before anybody is asked who sent it", async () => {
    const { ask, reviews, runtime } = await setUp();
    const refusal = "413 the body is longer than 1024 bytes";
    const line = "POST /run/default/web/main?cmd=id";
    expect(await ask(line, { body: "x".repeat(1025) })).toBe(refusal);
    expect(reviews.authenticate).not.toHaveBeenCalled();
    expect(runtime.execSync).not.toHaveBeenCalled();
    expect(await ask(line, { body: "x".repeat(1024) })).toBe("200 outerr");
  });

  test("a stream past the limit is refused until a reader leaves, and health never is", async () => {
    const onEnd = vi.fn();
    const { ask, clock, send } = await setUp({ maxOpenStreams: 1, onRequest: (request) => () => onEnd(request) });
    const reader = new AbortController();
    await send("GET /containerLogs/default/web/main?follow=1", {}, reader.signal);
    expect(await ask("GET /containerLogs/default/web/main")).toBe("429 the limit of 1 open streams is reached");
    expect(await ask("GET /healthz")).toBe("200 ok");
    await clock.advance(5000);
    reader.abort();
    await clock.advance(0);
    expect(onEnd).toHaveBeenLastCalledWith({ method: "GET", route: "/containerLogs", readOnly: false });
    expect(await ask("GET /containerLogs/default/web/main")).toMatch(/^200/);
  });
});

describe("/logs/", () => {
  test("files are served whole or by range, and names stay text in a listing", async () => {
    const { ask, host } = await setUp();
    host.put("/var/log/a/<b> #.log", "x");
    const ranged = (range: string) => ask("GET /logs/syslog", { headers: { range: `bytes=${range}` } });
    expect(await Promise.all(["2-3", "8-", "-3", "1-2,4-5"].map(ranged))).toEqual([
      "206 23",
      "206 89",
      "206 789",
      "200 0123456789",
    ]);
    expect(await ranged("10-")).toMatch(/^416/);
    expect(await ask("GET /logs/a")).toBe("301 ");
    expect(await ask("GET /logs/a/")).toContain('<a href="%3Cb%3E%20%23.log">&#60;b&#62; #.log</a>');
    expect(await ask("GET /logs/a/%3Cb%3E%20%23.log")).toBe("200 x");
  });

  test("a symlink is followed only within the folder, even if it is swapped in late", async () => {
    const { ask, host } = await setUp();
    host.put("/var/log-private/key", "secret");
    host.now.symlink("/var/log/syslog", "/var/log/inside");
    host.now.symlink("../log-private", "/var/log/outside");
    host.putSpecial("/var/log/pipe", "fifo");
    expect(await ask("GET /logs/inside")).toBe("200 0123456789");
    for (const path of ["outside/", "outside/key", "pipe", "none"])
      expect(await ask(`GET /logs/${path}`)).toMatch(/^404/);
    host.intercept = (operation) => {
      if (operation !== "openBeneath") return;
      host.now.remove("/var/log/syslog");
      host.now.symlink("/var/log-private/key", "/var/log/syslog");
    };
    expect(await ask("GET /logs/syslog")).toMatch(/^404/);
  });
});

describe("streams", () => {
  function collect({ incoming }: Connection) {
    const seen = { text: "", ended: false };
    const read = async () => {
      for await (const chunk of incoming) seen.text += decodeText(chunk);
    };
    void read()
      .catch(() => {})
      .finally(() => (seen.ended = true));
    return seen;
  }

  async function upgrade(line: string, headers: string[], options: Partial<ServerOptions> = {}) {
    const node = await setUp(options);
    const accepted = new Promise<Connection>((resolve) => node.network.listen(STREAM_SERVER, resolve));
    const client = await node.network.dial({ host: "127.0.0.1", port: 10_250, tls: { insecure: true } }, NEVER);
    await client.write(Buffer.from([`${line} HTTP/1.1`, "Connection: Upgrade", ...headers, "", ""].join("\r\n")));
    const server = await accepted;
    const say = async (from: Connection, text: string) => {
      await from.write(Buffer.from(text));
      await node.clock.advance(0);
    };
    const ends = { client, server, atClient: collect(client), atServer: collect(server) };
    await node.clock.advance(0);
    return { ...node, ...ends, say };
  }

  const SPDY = ["Upgrade: SPDY/3.1", "Authorization: Bearer all", "X-Stream-Protocol-Version: v4, v3"];
  const FRAME_OF_FIVE = "\0\0\0\x01\0\0\0\x05";
  const EXEC = "POST /exec/default/web/main?command=sh&command=-c&command=a+b&input=1&error=1&output=1&tty=1";

  test("bytes pass both ways, and output goes on after the input has ended", async () => {
    const { atClient, atServer, client, clock, runtime, say, server } = await upgrade(EXEC, SPDY);
    expect(runtime.exec).toHaveBeenCalledWith(
      { containerId: "main-0", cmd: ["sh", "-c", "a b"], stdin: true, stdout: true, stderr: false, tty: true },
      expect.anything(),
    );
    expect(atServer.text).toMatch(/^POST \/stream\/abc HTTP.*version: v4\r\nx-stream-protocol-version: v3\r\n\r\n$/s);
    await say(server, ACCEPTED.slice(0, 20));
    await say(server, `${ACCEPTED.slice(20)}early`);
    await say(client, `${FRAME_OF_FIVE}input`);
    client.end();
    await clock.advance(0);
    expect(atServer).toMatchObject({ text: expect.stringMatching(/input$/), ended: true });
    await say(server, " late");
    server.end();
    await clock.advance(0);
    expect(atClient).toEqual({ text: `${ACCEPTED}early late`, ended: true });
  });

  test("no credential reaches the runtime, not even one sent as a subprotocol", async () => {
    const { atServer, runtime } = await upgrade("GET /portForward/default/web?port=80,81&port=82", [
      "Upgrade: websocket",
      "Cookie: session=1",
      "Authorization: Basic abc",
      `Sec-WebSocket-Protocol: base64url.bearer.authorization.k8s.io.${Buffer.from("all").toString("base64url")}, v4.channel.k8s.io`,
    ]);
    expect(runtime.portForward).toHaveBeenCalledWith(
      { podSandboxId: "sandbox", port: [80, 81, 82] },
      expect.anything(),
    );
    expect(atServer.text).toContain("sec-websocket-protocol: v4.channel.k8s.io\r\n");
    expect(atServer.text).not.toMatch(/authorization|cookie/i);
  });

  test("attach has the container's terminal, whatever the client asks for", async () => {
    const { runtime } = await upgrade("POST /attach/default/web/main?output=1&error=1", SPDY);
    expect(runtime.attach).toHaveBeenCalledWith(
      expect.objectContaining({ tty: true, stderr: false }),
      expect.anything(),
    );
  });

  test.each([
    ["HTTP/1.1 403 Forbidden\r\nContent-Length: 2\r\n\r\nno", /^HTTP\/1.1 403 .*\r\n\r\nno$/s],
    ["HTTP/1.1 200 OK\r\n\r\n", /^HTTP\/1.1 502 /],
  ])("a client that was not upgraded gets no connection to the runtime: %j", async (reply, expected) => {
    const { atClient, atServer, client, say, server } = await upgrade(EXEC, SPDY);
    await say(client, "GET /smuggled HTTP/1.1\r\n\r\n");
    await say(server, reply);
    expect(atClient.text).toMatch(expected);
    expect(atServer).toEqual({ text: expect.not.stringContaining("smuggled"), ended: true });
  });

  test("a runtime that does not answer is given up on", async () => {
    const { atClient, atServer, clock } = await upgrade(EXEC, SPDY);
    await clock.advance(30_000);
    expect([atClient.text, atServer.ended]).toEqual([expect.stringMatching(/^HTTP\/1.1 500 .*timed out/s), true]);
  });

  test("traffic either way keeps a stream open, and silence closes it", async () => {
    const { atClient, client, clock, say, server } = await upgrade(EXEC, SPDY, { streamIdleTimeoutMs: 1000 });
    await say(server, ACCEPTED);
    for (const end of [client, server, client]) {
      await clock.advance(900);
      await say(end, ".");
    }
    expect(atClient.ended).toBe(false);
    await clock.advance(1000);
    expect(atClient.ended).toBe(true);
  });
});
