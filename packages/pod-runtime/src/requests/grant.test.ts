import { create } from "@bufbuild/protobuf";
import { ContainerConfigSchema } from "@kubelet-ts/cri-client/api";
import { expect, test } from "vitest";
import { addGrant } from "./grant.ts";

const config = create(ContainerConfigSchema, {
  annotations: { own: "spec" },
  mounts: [{ containerPath: "/data" }],
  linux: { resources: { cpuShares: 2n } },
});

test("an empty grant changes nothing", () => {
  expect(addGrant(config, {})).toEqual(config);
});

test("hardware is added, and gives way to the container's own annotations and mounts", () => {
  const device = { hostPath: "/dev/gpu3", containerPath: "/dev/gpu", permissions: "rw" };
  const granted = addGrant(config, {
    cpus: "2-3",
    memoryNodes: "1",
    annotations: { own: "plugin", added: "plugin" },
    mounts: [{ hostPath: "/opt/gpu", containerPath: "/data", readOnly: true }],
    devices: [device],
    cdiDevices: ["example.com/gpu=3"],
  });
  expect(granted).toMatchObject({
    annotations: { own: "spec", added: "plugin" },
    mounts: [{ hostPath: "/opt/gpu", readonly: true }, config.mounts[0]],
    devices: [device],
    CDIDevices: [{ name: "example.com/gpu=3" }],
    linux: { resources: { cpuShares: 2n, cpusetCpus: "2-3", cpusetMems: "1" } },
  });
});
