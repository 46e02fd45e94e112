import { untilWatched, type Service } from "@kubelet-ts/base";
import { createReflector, type ApiObject, type Resource } from "@kubelet-ts/kube-client";
import type { Context } from "./context.ts";
import type { CsiVolume } from "./volume.ts";

/** How a driver wants to be called: the spec of its CSIDriver, which it need not have. */
export interface Policy {
  readonly attachRequired?: boolean;
  readonly podInfoOnMount?: boolean;
  readonly volumeLifecycleModes?: readonly string[];
  readonly fsGroupPolicy?: "ReadWriteOnceWithFSType" | "File" | "None";
  readonly tokenRequests?: readonly { readonly audience: string; readonly expirationSeconds?: number }[];
  readonly requiresRepublish?: boolean;
  readonly seLinuxMount?: boolean;
}

export const csiDrivers: Resource<ApiObject & { spec: Policy }> = {
  apiVersion: "storage.k8s.io/v1",
  kind: "CSIDriver",
  plural: "csidrivers",
};

export interface Policies extends Service {
  /** Throws if the driver does not take volumes of this one's kind. */
  of(volume: CsiVolume, signal: AbortSignal): Promise<Policy>;
}

export function createPolicies({ client, clock, random, logger }: Context): Policies {
  const reflector = createReflector({ client, clock, random, logger, resource: csiDrivers });
  return {
    run: reflector.run,
    async of({ driver, lifecycle }, signal) {
      await untilWatched(reflector.synced, Boolean, signal);
      const policy = reflector.get(driver)?.spec;
      const { volumeLifecycleModes: modes = ["Persistent"] } = policy ?? {};
      if (modes.includes(lifecycle)) return policy ?? {};
      const why = policy ? `only supports ${JSON.stringify(modes)}` : "no CSIDriver object";
      throw new Error(`volume mode "${lifecycle}" not supported by driver ${driver} (${why})`);
    },
  };
}

/** Whether the kubelet is to give the volume's files to a pod's `fsGroup`. */
export function takesFsGroup({ readOnly, source, accessModes }: CsiVolume, { fsGroupPolicy }: Policy): boolean {
  if (readOnly || fsGroupPolicy === "None") return false;
  return (
    fsGroupPolicy === "File" || (Boolean(source.fsType) && accessModes.some((mode) => mode.startsWith("ReadWriteOnce")))
  );
}
