import { create } from "@bufbuild/protobuf";
import { ContainerConfigSchema, type ContainerConfig } from "@kubelet-ts/cri-client/api";
import type { ContainerGrant } from "@kubelet-ts/kube-model";

/** Adds the hardware to a request, but for its environment, which the command may refer to and so comes earlier. */
export function addGrant(config: ContainerConfig, grant: ContainerGrant): ContainerConfig {
  const { cpus = "", memoryNodes = "", mounts = [], devices = [], cdiDevices = [] } = grant;
  const granted = create(ContainerConfigSchema, {
    mounts: mounts.map(({ hostPath, containerPath, readOnly }) => ({ hostPath, containerPath, readonly: readOnly })),
    devices: [...devices],
    CDIDevices: cdiDevices.map((name) => ({ name })),
  });
  const { linux } = config;
  const resources = linux?.resources && { ...linux.resources, cpusetCpus: cpus, cpusetMems: memoryNodes };
  return {
    ...config,
    annotations: { ...grant.annotations, ...config.annotations },
    mounts: [...granted.mounts, ...config.mounts],
    devices: [...granted.devices, ...config.devices],
    CDIDevices: granted.CDIDevices,
    linux: linux && { ...linux, resources },
  };
}
