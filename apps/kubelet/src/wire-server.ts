import type { Service } from "@kubelet-ts/base";
import { shownConfiguration } from "@kubelet-ts/config";
import { createServer, type ExtraRoute } from "@kubelet-ts/server-api";
import type { ApiParts } from "./wire-api.ts";
import type { DeviceParts } from "./wire-devices.ts";
import type { PodParts } from "./wire-pods.ts";
import type { Wiring } from "./wiring.ts";

export function wireServer(
  { config, live, ports, observers, common }: Wiring,
  api: ApiParts | undefined,
  pods: PodParts,
  extraRoutes: readonly ExtraRoute[],
  healthChecks: DeviceParts["healthChecks"],
): Service {
  return createServer({
    ...common("server-api"),
    ...observers.server,
    extraRoutes,
    healthChecks,
    pods: { ...pods.sync, present: () => pods.sync.states().map(({ pod }) => pod) },
    runtime: ports.cri.runtime,
    readLogs: pods.logs.read,
    manifests: pods.sources.store,
    configuration: () => shownConfiguration(live.get()),
    setVerbosity: ports.setVerbosity,
    checkpointDir: `${config.rootDir}/checkpoints`,

    enableServer: config.enableServer,
    address: config.address,
    port: config.port,
    readOnlyPort: config.readOnlyPort,
    healthzBindAddress: config.healthzBindAddress,
    healthzPort: config.healthzPort,
    streamIdleTimeoutMs: config.streamingConnectionIdleTimeout,

    certificate: api?.servingCertificate?.current,
    certDir: config.certDir,
    tlsCertFile: config.tlsCertFile,
    tlsPrivateKeyFile: config.tlsPrivateKeyFile,
    tlsMinVersion: config.tlsMinVersion || undefined,
    tlsCipherSuites: config.tlsCipherSuites,

    reviews: api?.reviews,
    clientCaFile: config.authentication.x509.clientCAFile,
    anonymous: config.authentication.anonymous.enabled,
    tokens: config.authentication.webhook.enabled,
    authorizationMode: config.authorization.mode,
    fineGrainedAuthorization: config.features.KubeletFineGrainedAuthz,

    enableDebuggingHandlers: config.enableDebuggingHandlers,
    enableSystemLogHandler: config.enableSystemLogHandler,
    enableProfilingHandler: config.enableProfilingHandler,
    enableDebugFlagsHandler: config.enableDebugFlagsHandler,
    enableCheckpoints: config.features.ContainerCheckpoint,
  });
}
