import { containerRole } from "@kubelet-ts/kube-model";
import type { Observers } from "./observers.ts";
import type { Registry } from "./registry.ts";

const CONTAINER_TYPES = { init: "init_container", main: "container", ephemeral: "ephemeral_container" };

export function recordActions(registry: Registry): Observers["podRuntime"] {
  const pods = registry.counter("kubelet_started_pods_total", "Attempts to start a pod's sandbox.");
  const podErrors = registry.counter("kubelet_started_pods_errors_total", "Failed attempts to start a pod's sandbox.");
  const mapped = registry.counter(
    "kubelet_started_user_namespaced_pods_total",
    "Attempts to start a sandbox in a user namespace.",
  );
  const mappedErrors = registry.counter(
    "kubelet_started_user_namespaced_pods_errors_total",
    "Failed attempts to start a sandbox in a user namespace.",
  );
  const containers = registry.counter("kubelet_started_containers_total", "Attempts to start a container.", [
    "container_type",
  ]);
  const containerErrors = registry.counter(
    "kubelet_started_containers_errors_total",
    "Failed attempts to start a container, by the reason in its status.",
    ["code", "container_type"],
  );

  return {
    onAction({ pod, kind, containerName = "" }) {
      if (kind === "run-sandbox") {
        const inUserNamespace = Number(pod.spec.hostUsers === false);
        pods.add();
        mapped.add([], inUserNamespace);
        return (setback) => {
          if (!setback) return;
          podErrors.add();
          mappedErrors.add([], inUserNamespace);
        };
      }
      const type = CONTAINER_TYPES[containerRole(pod, containerName)];
      if (kind === "create") containers.add([type]);
      return (setback) => {
        if (setback && (kind === "create" || kind === "start")) containerErrors.add([setback.reason, type]);
      };
    },
  };
}
