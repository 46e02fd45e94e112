import { runTogether, type Service } from "@kubelet-ts/base";
import type { KubeletConfig } from "@kubelet-ts/config";
import type { Observers } from "@kubelet-ts/diagnostics";
import {
  createAccessReviews,
  createEventRecorder,
  createKubeClient,
  createOwnNode,
  createPodObjects,
  createRuntimeClasses,
  createServices,
  type AccessReviews,
  type KubeClient,
  type OwnNode,
  type PodObjects,
  type RuntimeClasses,
  type Services,
} from "@kubelet-ts/kube-client";
import {
  createServingCertificate,
  type KeptCertificate,
  type ServingCertificateOptions,
} from "@kubelet-ts/kube-client/certificates";
import type { EventRecorder } from "@kubelet-ts/kube-model";
import type { Ports } from "./ports.ts";

export interface ApiParts extends Service {
  readonly client: KubeClient;
  readonly heartbeatClient: KubeClient;
  readonly events: EventRecorder;
  readonly ownNode: OwnNode;
  readonly objects: PodObjects;
  readonly services: Services;
  readonly runtimeClasses: RuntimeClasses;
  readonly reviews: AccessReviews;
  /** Only with `serverTLSBootstrap`. */
  readonly servingCertificate?: KeptCertificate;
}

function wireServingCertificate(
  config: KubeletConfig,
  { host, clock, random, logger }: Ports,
  own: Pick<ServingCertificateOptions, "client" | "node" | "nodeName">,
): KeptCertificate {
  return createServingCertificate({
    ...own,
    certDir: config.certDir,
    firstFiles: config.tlsCertFile ? { cert: config.tlsCertFile, key: config.tlsPrivateKeyFile } : undefined,
    allowDnsOnly: config.features.AllowDNSOnlyNodeCSR,
    host,
    clock,
    random,
    logger: logger.named("certificates"),
  });
}

/** The parts that exist only where there is an API server. */
export function wireApi(
  config: KubeletConfig,
  ports: Ports,
  nodeName: string,
  observers: Observers,
): ApiParts | undefined {
  const { api, clock, random } = ports;
  if (!api) return undefined;
  const logger = ports.logger.named("kube-client");
  const pacing = { qps: config.kubeAPIQPS, burst: config.kubeAPIBurst, clock, random, ...observers.kubeClient };
  const client = createKubeClient({ ...pacing, transport: api.main, logger });
  const common = { client, nodeName, clock, random, logger };

  const events = createEventRecorder({ ...common, qps: config.eventRecordQPS, burst: config.eventBurst });
  const ownNode = createOwnNode(common);
  const objects = createPodObjects(common);
  const services = createServices(common);
  const servingCertificate =
    config.serverTLSBootstrap && config.enableServer
      ? wireServingCertificate(config, ports, { client, nodeName, node: ownNode.node })
      : undefined;
  if (servingCertificate) observers.certificates.rotatesServer(servingCertificate);
  if (api.certificate && config.rotateCertificates) observers.certificates.rotatesClient(api.certificate);
  const certificates = [api.certificate, servingCertificate].filter((kept) => kept !== undefined);
  return {
    ...runTogether(...certificates, events, ownNode, objects, services),
    servingCertificate,
    client,
    events,
    ownNode,
    objects,
    services,
    heartbeatClient: createKubeClient({ ...pacing, transport: api.heartbeat }),
    runtimeClasses: createRuntimeClasses(common),
    reviews: createAccessReviews({
      ...common,
      qps: config.kubeAPIQPS,
      burst: config.kubeAPIBurst,
      authenticationTtlMs: config.authentication.webhook.cacheTTL,
      allowedTtlMs: config.authorization.webhook.cacheAuthorizedTTL,
      deniedTtlMs: config.authorization.webhook.cacheUnauthorizedTTL,
    }),
  };
}
