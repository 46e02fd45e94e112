import { untilAborted, type Logger, type Service } from "@kubelet-ts/base";
import type { Host } from "@kubelet-ts/host";
import type { Layout } from "@kubelet-ts/kube-model";
import type { Grpc, GrpcService } from "@kubelet-ts/plugins";

export interface PodResourcesSocketOptions {
  /** Called at the first connection. */
  load: () => Promise<GrpcService>;
  grpc: Pick<Grpc, "listen">;
  layout: Layout;
  host: Pick<Host, "files">;
  logger: Logger;
}

/** Pods run without the socket, so a failure to make it is only logged. */
export function createPodResourcesSocket({ load, grpc, layout, host, logger }: PodResourcesSocketOptions): Service {
  const folder = `${layout.rootDir}/pod-resources`;
  return {
    async run(signal) {
      try {
        // The API has no authentication, so the folder's mode is its only guard.
        await host.files.makeDir(folder, { mode: 0o750 });
        const listener = await grpc.listen(`${folder}/kubelet.sock`, async () => [await load()]);
        await untilAborted(signal);
        await listener.close();
      } catch (error) {
        if (!signal.aborted) logger.error("Cannot serve the pod resources API", error, { folder });
      }
    },
  };
}
