import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import http2 from "node:http2";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { systemHost } from "@kubelet-ts/host";
import { expect, onTestFinished, test } from "vitest";
import { Registration } from "../gen/deviceplugin/v1beta1/device_plugin_pb.ts";
import { implement } from "../grpc.ts";
import { grpcContract } from "../testing/grpc-contract.ts";
import { systemGrpc as grpc } from "./grpc.ts";

async function scratch() {
  const folder = await mkdtemp(`${tmpdir()}/grpc-`);
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

test.for(grpcContract)("$name", { timeout: 30_000 }, async (rule) => {
  await rule.run({ grpc, files: systemHost.files, folder: await scratch() });
});

test("a client that sends its socket's path as the authority is answered, call after call", async () => {
  const path = `${await scratch()}/kubelet.sock`;
  const listener = await grpc.listen(path, async () => [implement(Registration, { register: () => ({}) })]);
  const session = http2.connect("http://localhost", { createConnection: () => connect(path) });
  onTestFinished(() => listener.close());
  onTestFinished(() => session.destroy());

  for (let call = 0; call < 3; call++) {
    const stream = session.request({
      ":method": "POST",
      ":path": "/v1beta1.Registration/Register",
      ":authority": "/var/lib/kubelet/device-plugins/kubelet.sock",
      "content-type": "application/grpc",
    });
    const [trailers] = await once(stream.end(Buffer.alloc(5)).resume(), "trailers");
    expect(trailers["grpc-status"]).toBe("0");
  }
});

test.each(["closed", "called again"])(
  "a connection that is %s right after nonsense raises no uncaught error",
  async (fate) => {
    const path = `${await scratch()}/babbler.sock`;
    const babbler = createServer((socket) =>
      socket
        .on("error", () => {})
        .resume()
        .end("nonsense".repeat(9)),
    );
    await once(babbler.listen(path), "listening");
    const connection = grpc.dial(path);
    const fails = () =>
      expect(connection.client(Registration).register({})).rejects.toMatchObject({ code: "Unavailable" });
    await fails();
    if (fate === "called again") await fails();
    connection.close();
    await new Promise((resolve) => babbler.close(resolve));
  },
);

test("a server that speaks no gRPC fails the call, and a client that speaks none is dropped", async () => {
  const folder = await scratch();
  const babbler = createServer((socket) =>
    socket
      .on("error", () => {})
      .resume()
      .end("nonsense ".repeat(20)),
  );
  await once(babbler.listen(`${folder}/babbler.sock`), "listening");
  const connection = grpc.dial(`${folder}/babbler.sock`);
  const listener = await grpc.listen(`${folder}/ours.sock`, async () => []);
  onTestFinished(async () => {
    connection.close();
    babbler.close();
    await listener.close();
  });

  await expect(connection.client(Registration).register({})).rejects.toMatchObject({ code: "Unavailable" });
  const client = connect(`${folder}/ours.sock`).on("error", () => {});
  client.resume().write("nonsense ".repeat(20));
  await new Promise((resolve) => client.on("close", resolve));
});
