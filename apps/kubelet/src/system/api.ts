import type { Logger } from "@kubelet-ts/base";
import { kubeletVersion, type KubeletConfig } from "@kubelet-ts/config";
import { systemHost } from "@kubelet-ts/host";
import { createHttp2Transport, type ConnectionSettings, type Http2Transport } from "@kubelet-ts/kube-client";
import { loadClientIdentity } from "@kubelet-ts/kube-client/certificates";
import type { ApiPorts } from "../api-ports.ts";
import { nodeNameOf } from "../node-name.ts";

export async function systemApi(config: KubeletConfig, version: string, logger: Logger): Promise<ApiPorts> {
  const userAgent = `kubelet/${kubeletVersion(version)} (linux/${systemHost.machine.architecture})`;
  const connect = (settings: ConnectionSettings): Http2Transport => createHttp2Transport({ ...settings, userAgent });
  const certificate = await loadClientIdentity({
    nodeName: nodeNameOf(config, systemHost),
    kubeconfig: config.kubeconfig,
    bootstrapKubeconfig: config.bootstrapKubeconfig,
    rotate: config.rotateCertificates,
    certDir: config.certDir,
    connect,
    logger: logger.named("certificates"),
  });
  const { settings } = certificate;
  return { main: connect(settings), heartbeat: connect(settings), host: new URL(settings.server).host, certificate };
}
