import { createVirtualClock } from "@kubelet-ts/base/testing";
import { createFakeHost } from "@kubelet-ts/host/testing";
import { test } from "vitest";
import { createFakeGrpc } from "./fake-grpc.ts";
import { grpcContract } from "./grpc-contract.ts";

test.for(grpcContract)("$name", async (rule) => {
  const clock = createVirtualClock();
  const host = createFakeHost({ clock });
  await clock.drive(rule.run({ grpc: createFakeGrpc({ host, clock }), files: host.files, folder: "/tmp" }));
});
