import type { Files } from "@kubelet-ts/host";
import { allContainers, type Container, type Pod, type Verdict } from "@kubelet-ts/kube-model";

const PROFILE_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/";
const ENABLED_FILE = "/sys/module/apparmor/parameters/enabled";

export const APP_ARMOR_MISSING: Verdict = {
  reason: "AppArmor",
  message: "Cannot enforce AppArmor: AppArmor is not enabled on the host",
};

/** A container's own field wins over its annotation, and that over the pod's field. */
function isConfined({ metadata, spec }: Pod, container: Container): boolean {
  const own = container.securityContext?.appArmorProfile;
  const annotation = metadata.annotations?.[PROFILE_ANNOTATION + container.name];
  if (!own && annotation) return annotation !== "unconfined";
  return ((own ?? spec.securityContext?.appArmorProfile)?.type ?? "Unconfined") !== "Unconfined";
}

export function needsAppArmor(pod: Pod): boolean {
  return allContainers(pod).some((container) => isConfined(pod, container));
}

export async function hasAppArmor(files: Files): Promise<boolean> {
  const [securityFs, module] = await Promise.all([
    files.stat("/sys/kernel/security/apparmor"),
    files.stat(ENABLED_FILE),
  ]);
  return securityFs !== undefined && module !== undefined && (await files.readText(ENABLED_FILE)).startsWith("Y");
}
