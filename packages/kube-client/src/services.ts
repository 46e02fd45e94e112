import type { Service, Watched } from "@kubelet-ts/base";
import type { KubeService } from "@kubelet-ts/kube-model";
import { createReflector, type FollowerOptions } from "./reflector.ts";
import { services } from "./resources.ts";

/** The cluster's Services, as far as a container's environment needs them. */
export interface Services extends Service {
  /** Those with a cluster IP. Each has only its identity, `spec.clusterIP` and its ports' names, numbers and protocols. */
  list(): KubeService[];
  readonly synced: Watched<boolean>;
}

function trim({ metadata = {}, spec = {} }: KubeService): KubeService {
  const { name, namespace, uid, resourceVersion } = metadata;
  const ports = spec.ports?.map((port) => ({ name: port.name, port: port.port, protocol: port.protocol }));
  return { metadata: { name, namespace, uid, resourceVersion }, spec: { clusterIP: spec.clusterIP, ports } };
}

export function createServices(options: FollowerOptions): Services {
  const reflector = createReflector({ ...options, resource: services, fieldSelector: "spec.clusterIP!=None", trim });
  return {
    list: () => reflector.list().filter(({ spec }) => spec?.clusterIP),
    synced: reflector.synced,
    run: reflector.run,
  };
}
