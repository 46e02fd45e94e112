import { Registration } from "../gen/pluginregistration/v1/registration_pb.ts";
import { implement, type Grpc, type GrpcListener, type GrpcService } from "../grpc.ts";

export interface ServePluginOptions {
  socketPath: string;
  type: string;
  name: string;
  versions: readonly string[];
  /** Where the plugin says that its own service is. By default, on `socketPath`. */
  endpoint?: string;
  /** Served on `socketPath`, beside the handshake. */
  services?: readonly GrpcService[];
}

export interface ServedPlugin extends GrpcListener {
  /** What the kubelet has said of each attempt. */
  readonly statuses: readonly { registered: boolean; error: string }[];
}

/** A plugin's side of the handshake, on the fake port or the real one. */
export async function servePlugin(grpc: Grpc, options: ServePluginOptions): Promise<ServedPlugin> {
  const { socketPath, type, name, versions, endpoint, services = [] } = options;
  const statuses: { registered: boolean; error: string }[] = [];
  const registration = implement(Registration, {
    getInfo: () => ({ type, name, endpoint, supportedVersions: [...versions] }),
    notifyRegistrationStatus({ pluginRegistered, error }) {
      statuses.push({ registered: pluginRegistered, error });
      return {};
    },
  });
  return { ...(await grpc.listen(socketPath, async () => [registration, ...services])), statuses };
}
