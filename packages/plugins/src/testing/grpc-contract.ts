import assert from "node:assert/strict";
import { untilAborted } from "@kubelet-ts/base";
import type { ContractCase } from "@kubelet-ts/base/testing";
import type { Files } from "@kubelet-ts/host";
import { DevicePlugin, Registration } from "../gen/deviceplugin/v1beta1/device_plugin_pb.ts";
import { GrpcError, implement, type Grpc, type GrpcClient, type GrpcListener, type Handlers } from "../grpc.ts";

export interface GrpcSubject {
  readonly grpc: Grpc;
  readonly files: Files;
  /** An empty folder. */
  readonly folder: string;
}

interface Bench extends GrpcSubject {
  readonly path: string;
  readonly plugin: GrpcClient<typeof DevicePlugin>;
  serve(handlers: Handlers<typeof DevicePlugin>, onLoad?: () => void): Promise<GrpcListener>;
  hangUp(): void;
}

function rule(name: string, check: (bench: Bench) => Promise<void>): ContractCase<GrpcSubject> {
  return {
    name: `gRPC: ${name}`,
    async run(subject) {
      const path = `${subject.folder}/plugin.sock`;
      const connection = subject.grpc.dial(path);
      const listeners: GrpcListener[] = [];
      const serve: Bench["serve"] = async (handlers, onLoad) => {
        const listener = await subject.grpc.listen(path, async () => {
          onLoad?.();
          return [implement(DevicePlugin, handlers)];
        });
        listeners.push(listener);
        return listener;
      };
      try {
        await check({ ...subject, path, serve, plugin: connection.client(DevicePlugin), hangUp: connection.close });
      } finally {
        connection.close();
        for (const listener of listeners) await listener.close();
      }
    },
  };
}

/** A handler that never answers, with promises of its call and of its caller's leaving. */
function silence(): { handler(_: unknown, signal: AbortSignal): Promise<never>; called: Promise<AbortSignal> } {
  let onCall: (signal: AbortSignal) => void;
  const called = new Promise<AbortSignal>((resolve) => (onCall = resolve));
  return { called, handler: (_, signal) => new Promise(() => onCall(signal)) };
}

const options = (): { preStartRequired: boolean } => ({ preStartRequired: true });

export const grpcContract: readonly ContractCase<GrpcSubject>[] = [
  rule("a call carries its request and its reply", async ({ serve, plugin }) => {
    await serve({
      allocate: ({ containerRequests }) => ({
        containerResponses: containerRequests.map(({ devicesIds }) => ({ envs: { IDS: devicesIds.join() } })),
      }),
    });
    const reply = await plugin.allocate({ containerRequests: [{ devicesIds: ["a", "ü"] }] });
    assert.equal(reply.containerResponses[0]?.envs["IDS"], "a,ü");
  }),

  rule("a listener replaces an old file, loads once when called, and removes its socket", async (bench) => {
    const { serve, plugin, files, path } = bench;
    let loads = 0;
    await files.write(path, "");
    const listener = await serve({ getDevicePluginOptions: options }, () => loads++);
    assert.deepEqual([(await files.stat(path))?.kind, loads], ["socket", 0]);
    await Promise.all([plugin.getDevicePluginOptions({}), plugin.getDevicePluginOptions({})]);
    await listener.close();
    assert.deepEqual([await files.stat(path), loads], [undefined, 1]);
  }),

  rule("a listener needs its folder", async ({ grpc, folder }) => {
    await assert.rejects(grpc.listen(`${folder}/missing/a.sock`, async () => []));
  }),

  rule("failures keep their codes and Go's wording", async ({ serve, plugin, grpc, path }) => {
    await serve({
      allocate: () => Promise.reject(new GrpcError("NotFound", "no such device: ü 100%")),
      preStartContainer: () => Promise.reject(new Error("broken")),
    });
    await assert.rejects(plugin.allocate({}), { message: "rpc error: code = NotFound desc = no such device: ü 100%" });
    await assert.rejects(plugin.preStartContainer({}), { code: "Unknown", detail: "broken" });
    await assert.rejects(plugin.getPreferredAllocation({}), { code: "Unimplemented" });
    const other = grpc.dial(path);
    await assert.rejects(other.client(Registration).register({}).finally(other.close), { code: "Unimplemented" });
  }),

  rule("a connection finds a server that comes late, and one that comes back", async ({ serve, plugin }) => {
    await assert.rejects(plugin.getDevicePluginOptions({}), { code: "Unavailable" });
    const { handler, called } = silence();
    const first = await serve({ allocate: handler });
    const broken = assert.rejects(plugin.allocate({}), { code: "Unavailable" });
    await called;
    await first.close();
    await broken;
    await serve({ getDevicePluginOptions: options });
    assert.equal((await plugin.getDevicePluginOptions({})).preStartRequired, true);
  }),

  rule("a call ends at its deadline", async ({ serve, plugin }) => {
    await serve({ allocate: silence().handler });
    await assert.rejects(plugin.allocate({}, { timeoutMs: 20 }), { code: "DeadlineExceeded" });
  }),

  rule("a cancelled call gives the signal's reason, and its handler is told", async ({ serve, plugin }) => {
    const { handler, called } = silence();
    await serve({ allocate: handler });
    const controller = new AbortController();
    const cancelled = assert.rejects(plugin.allocate({}, { signal: controller.signal }), { message: "enough" });
    const handlerSignal = await called;
    controller.abort(new Error("enough"));
    await Promise.all([cancelled, untilAborted(handlerSignal)]);
  }),

  rule("closing a connection ends its calls", async ({ serve, plugin, hangUp }) => {
    const { handler, called } = silence();
    await serve({ allocate: handler });
    const cancelled = assert.rejects(plugin.allocate({}), { code: "Canceled" });
    const handlerSignal = await called;
    hangUp();
    await Promise.all([cancelled, untilAborted(handlerSignal)]);
    await assert.rejects(plugin.allocate({}), { code: "Canceled" });
  }),

  rule("a stream gives its replies in order, and then its end", async ({ serve, plugin }) => {
    await serve({
      async *listAndWatch() {
        for (const ID of ["a", "b"]) yield { devices: [{ ID }] };
      },
    });
    const seen = [];
    for await (const { devices } of plugin.listAndWatch({})) seen.push(devices[0]?.ID);
    assert.deepEqual(seen, ["a", "b"]);
  }),

  rule("a stream breaks when its server goes", async ({ serve, plugin }) => {
    const listener = await serve({
      async *listAndWatch(_, signal) {
        yield {};
        await untilAborted(signal);
      },
    });
    const read = async (): Promise<void> => {
      for await (const _ of plugin.listAndWatch({})) await listener.close();
    };
    await assert.rejects(read(), { code: "Unavailable" });
  }),

  rule("whileUp lasts as long as the server", async ({ serve, grpc, path }) => {
    const { signal } = new AbortController();
    await grpc.whileUp(path, () => assert.fail("there is no server"), signal);
    const listener = await serve({});
    let closing: Promise<void> | undefined;
    await grpc.whileUp(path, () => void (closing = listener.close()), signal);
    assert.ok(closing);
    await closing;
  }),
];
