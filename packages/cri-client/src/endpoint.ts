import { KubeletError } from "@kubelet-ts/base";

/** The socket that an endpoint names. As for the Go kubelet, the `unix://` in front may be left out. */
export function socketPathOf(endpoint: string): string {
  const path = endpoint.replace(/^unix:(\/\/)?/, "");
  if (path.startsWith("/")) return path;
  throw new KubeletError(
    "INVALID_ENDPOINT",
    `${JSON.stringify(endpoint)} is not a CRI endpoint: give a Unix socket, such as unix:///run/containerd/containerd.sock`,
  );
}
