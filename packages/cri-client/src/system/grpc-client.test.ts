import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { create, toBinary, type DescMessage, type MessageInitShape } from "@bufbuild/protobuf";
import { Server, ServerCredentials, status, type ServerWritableStream } from "@grpc/grpc-js";
import { expect, onTestFinished, test, vi } from "vitest";
import { ContainerEventResponseSchema, ExecSyncResponseSchema } from "../api.ts";
import { createCriClient, type CriClientOptions } from "../index.ts";

type Call = ServerWritableStream<Buffer, Buffer>;

const encode = <Schema extends DescMessage>(schema: Schema, init: MessageInitShape<Schema>) =>
  Buffer.from(toBinary(schema, create(schema, init)));
const replyWith = (bytes: Buffer) => (call: Call) => call.write(bytes, () => call.end());
const empty = replyWith(Buffer.alloc(0));

async function newSocket(name = "cri.sock") {
  const dir = await mkdtemp(join(tmpdir(), "cri-"));
  onTestFinished(() => rm(dir, { recursive: true }));
  return join(dir, name);
}

/** On the wire a unary reply is a stream of one message, so one kind of handler serves both. */
async function serve(path: string, handlers: Record<string, (call: Call) => void>) {
  const server = new Server();
  const same = (bytes: Buffer) => bytes;
  for (const [name, handler] of Object.entries(handlers))
    server.register(`/runtime.v1.${name}`, handler, same, same, "serverStream");
  await new Promise((resolve) => server.bindAsync(`unix://${path}`, ServerCredentials.createInsecure(), resolve));
  onTestFinished(() => server.forceShutdown());
  return server;
}

function connect(options: CriClientOptions) {
  const client = createCriClient(options);
  onTestFinished(() => client.close());
  return client;
}

async function clientOf(handlers: Record<string, (call: Call) => void>) {
  const endpoint = await newSocket();
  const server = await serve(endpoint, handlers);
  return { ...connect({ endpoint }), server };
}

test.each(["tcp://localhost:1", "containerd.sock", ""])("%j is refused as an endpoint", (endpoint) => {
  expect(() => createCriClient({ endpoint })).toThrow("give a Unix socket");
});

test("images go to their own endpoint", async () => {
  const [endpoint, imagePath] = [await newSocket(), await newSocket("my images.sock")];
  await serve(endpoint, { "RuntimeService/Version": empty });
  await serve(imagePath, { "ImageService/ListImages": empty });
  const { runtime, images } = connect({ endpoint, imageEndpoint: `unix://${imagePath}` });
  expect([(await runtime.version({})).version, (await images.listImages({})).images]).toEqual(["", []]);
});

test("a failure has a code, and Go's wording", async () => {
  const { runtime } = await clientOf({
    "RuntimeService/Version": (call) => call.emit("error", { code: status.NOT_FOUND, details: "gone" }),
  });
  await expect(runtime.version({})).rejects.toMatchObject({
    code: "NOT_FOUND",
    detail: "gone",
    message: "rpc error: code = NotFound desc = gone",
  });
  await expect(runtime.status({})).rejects.toMatchObject({ code: "UNIMPLEMENTED" });
});

test("a reply may be far larger than gRPC's default limit", async () => {
  const stdout = Buffer.alloc(16 * 1024 * 1024);
  const { runtime } = await clientOf({
    "RuntimeService/ExecSync": replyWith(encode(ExecSyncResponseSchema, { stdout })),
  });
  expect((await runtime.execSync({})).stdout.length).toBe(stdout.length);
});

test("a call that gets no answer ends at its deadline", async () => {
  const { runtime } = await clientOf({ "RuntimeService/Version": () => {} });
  await expect(runtime.version({}, { timeoutMs: 20 })).rejects.toThrow(
    "code = DeadlineExceeded desc = context deadline exceeded",
  );
});

test("a grace period of years does not overflow the deadline", async () => {
  const { runtime } = await clientOf({ "RuntimeService/StopContainer": empty });
  await expect(runtime.stopContainer({ timeout: 10n ** 9n })).resolves.toBeDefined();
});

test("cancelling reaches the runtime, and rejects with the reason", async () => {
  const controller = new AbortController();
  let cancelled: Promise<unknown> | undefined;
  const { images } = await clientOf({
    "ImageService/PullImage"(call) {
      cancelled = once(call, "cancelled");
      controller.abort(new Error("pod deleted"));
    },
  });
  await expect(images.pullImage({}, { signal: controller.signal })).rejects.toThrow("pod deleted");
  await cancelled;
});

test.each(["leaves", "aborts"])("a reader that %s ends the event stream", async (how) => {
  const controller = new AbortController();
  let cancelled: Promise<unknown> | undefined;
  const { runtime } = await clientOf({
    "RuntimeService/GetContainerEvents"(call) {
      cancelled = once(call, "cancelled");
      call.write(encode(ContainerEventResponseSchema, { containerId: "a" }));
    },
  });
  async function read() {
    for await (const { containerId } of runtime.getContainerEvents({}, { signal: controller.signal })) {
      if (how === "leaves") return containerId;
      controller.abort(containerId);
    }
    return "ended";
  }
  expect(await read().catch((reason: unknown) => reason)).toBe("a");
  await cancelled;
});

test("calls fail at once while the runtime is away, and work soon after it is back", async () => {
  const endpoint = await newSocket();
  const { runtime } = connect({ endpoint });
  for (let restarts = 0; restarts < 2; restarts += 1) {
    await vi.waitFor(() => expect(runtime.version({})).rejects.toMatchObject({ code: "UNAVAILABLE" }));
    const server = await serve(endpoint, { "RuntimeService/Version": empty });
    await vi.waitFor(() => runtime.version({}), 5000);
    server.forceShutdown();
  }
});

test("a closed client makes no more calls", async () => {
  const client = await clientOf({ "RuntimeService/Version": empty });
  client.close();
  await expect(client.runtime.version({})).rejects.toMatchObject({ code: "CANCELLED" });
});
