import { KubeletError } from "@kubelet-ts/base";

/** A spec that cannot be turned into a request. The message is shown to the pod's owner, so it holds no secret. */
export function configError(message: string): KubeletError {
  return new KubeletError("INVALID_POD_CONFIG", message);
}
