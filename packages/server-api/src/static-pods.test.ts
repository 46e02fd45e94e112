import { createVirtualClock, start } from "@kubelet-ts/base/testing";
import { decodeText, readAll } from "@kubelet-ts/host";
import { createFakeHost, createFakeNetwork } from "@kubelet-ts/host/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { createServer, type ServerOptions, type StaticPodManifests } from "./index.ts";

const APP = { namespace: "default", name: "app" };

/** A token is the one right that its user has. */
async function setUp(options: Partial<ServerOptions> = {}) {
  const clock = createVirtualClock();
  const [host, network] = [createFakeHost({ clock }), createFakeNetwork({ clock })];
  const manifests = {
    list: vi.fn(async () => [APP]),
    get: vi.fn<StaticPodManifests["get"]>(async ({ name }) => (name === "app" ? "<kind>" : undefined)),
    put: vi.fn<StaticPodManifests["put"]>(async () => ({ kind: "created", warnings: ["line 2: odd"] })),
    delete: vi.fn<StaticPodManifests["delete"]>(async ({ name }) => name === "app"),
  };
  const unused = () => Promise.reject(new Error("not used here"));
  const server = createServer({
    ...{ nodeName: "node", readOnlyPort: 10_255, host, network, clock, manifests },
    pods: { list: () => [], find: () => undefined, observed: () => undefined },
    runtime: { exec: unused, attach: unused, portForward: unused, execSync: unused, checkpointContainer: unused },
    readLogs: vi.fn(),
    reviews: {
      authenticate: async (username) => ({ username, groups: [] }),
      authorize: async ({ user, verb, subresource }) => user.username === `${verb}:${subresource}`,
    },
    ...options,
  });
  onTestFinished(start(server).stop);
  await clock.advance(0);

  async function ask(line: string, token?: string, body?: string | Uint8Array, origin = "https://127.0.0.1:10250") {
    const [method, path] = line.split(" ");
    const headers = { authorization: token && `Bearer ${token}` };
    const request = { url: origin + path, method, headers, body, tls: { insecure: true } };
    const response = await network.request(request, new AbortController().signal);
    return `${response.status} ${decodeText(await readAll(response.body, Infinity))}`;
  }
  return { manifests, ask };
}

test.each([
  ["GET /staticPods", "get", `200 {"items":[${JSON.stringify(APP)}]}\n`],
  ["GET /staticPods/default/app", "get", "200 <kind>"],
  ["GET /staticPods/default/b", "get", "404 there is no manifest for default/b\n"],
  ["PUT /staticPods/default/app", "update", "201 created\nline 2: odd\n"],
  ["DELETE /staticPods/default/app", "delete", "200 deleted\n"],
  ["DELETE /staticPods/default/b", "delete", "404 there is no manifest for default/b\n"],
  ["DELETE /staticPods", "delete", "405 405: Method Not Allowed"],
])("%s takes %s on nodes/staticpods, and nothing else will do", async (line, verb, answer) => {
  const { ask, manifests } = await setUp();
  expect(await ask(line)).toBe("401 Unauthorized");
  expect(await ask(line, `${verb}:proxy`)).toMatch(/^403 /);
  expect(await ask(line, undefined, undefined, "http://127.0.0.1:10255")).toMatch(/^404 /);
  for (const call of Object.values(manifests)) expect(call).not.toHaveBeenCalled();
  expect(await ask(line, `${verb}:staticpods`)).toBe(answer);
});

test("a server that lets anyone do anything still wants credentials for static pods", async () => {
  const { ask } = await setUp({ anonymous: true, authorizationMode: "AlwaysAllow" });
  expect([await ask("GET /healthz"), await ask("GET /staticPods")]).toEqual(["200 ok", "401 Unauthorized"]);
});

test("there is no such route unless it is switched on", async () => {
  const { ask } = await setUp({ manifests: undefined });
  expect(await ask("GET /staticPods", "get:staticpods")).toMatch(/^404 /);
});

test("a manifest is decoded as a file is, may be 1 MiB long, and is refused with its reason", async () => {
  const { ask, manifests } = await setUp();
  const put = (body: string | Uint8Array) => ask("PUT /staticPods/default/app", "update:staticpods", body);
  await put(Buffer.from("\uFEFFkind: Pod", "utf16le"));
  expect(manifests.put).toHaveBeenLastCalledWith(APP, "kind: Pod", expect.anything());
  manifests.put.mockResolvedValue({ kind: "invalid", message: "line 1: no pod" });
  expect(await put("#".repeat(2 ** 20))).toBe("422 line 1: no pod\n");
  expect(await put("#".repeat(2 ** 20 + 1))).toMatch(/^413 /);
});
