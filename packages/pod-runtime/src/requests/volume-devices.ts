import { goQuote, type Container, type Pod } from "@kubelet-ts/kube-model";
import type { Context } from "../context.ts";
import { configError } from "./config-error.ts";

interface Device {
  readonly containerPath: string;
  readonly hostPath: string;
  readonly permissions: string;
}

/** The raw block volumes of a container. */
export function volumeDevicesOf({ volumes }: Context, pod: Pod, container: Container): Device[] {
  return (container.volumeDevices ?? []).map(({ name, devicePath }) => {
    if (!devicePath.startsWith("/")) throw configError(`error DevicePath \`${devicePath}\` must be an absolute path`);
    const source = volumes.deviceOf(pod.metadata.uid, name);
    if (!source)
      throw configError(`cannot find volume ${goQuote(name)} to pass into container ${goQuote(container.name)}`);
    return { containerPath: devicePath, hostPath: source.hostPath, permissions: source.readOnly ? "r" : "mrw" };
  });
}
