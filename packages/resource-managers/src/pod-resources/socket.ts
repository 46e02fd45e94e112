import {
  createBackOff,
  messageOf,
  runTogether,
  silentLogger,
  sleep,
  systemClock,
  untilAborted,
  type Clock,
  type Logger,
  type Service,
} from "@kubelet-ts/base";
import { systemHost, type Host } from "@kubelet-ts/host";
import { createLayout, type Layout } from "@kubelet-ts/kube-model";
import { systemGrpc, type Grpc, type GrpcListener, type GrpcService } from "@kubelet-ts/plugins";

export interface PodResourcesSocketOptions {
  /** Called at the first connection. */
  load: () => Promise<readonly GrpcService[]>;
  grpc?: Pick<Grpc, "listen">;
  layout?: Layout;
  host?: Pick<Host, "files">;
  clock?: Clock;
  logger?: Logger;
}

/** Pods run without the socket, so a failure to make it, as on a full disk, is only logged and tried again. */
export function createPodResourcesSocket(options: PodResourcesSocketOptions): Service {
  const { load, grpc = systemGrpc, layout = createLayout(), host = systemHost } = options;
  const { clock = systemClock, logger = silentLogger } = options;
  const folder = `${layout.rootDir}/pod-resources`;

  async function listen(signal: AbortSignal): Promise<GrpcListener> {
    const backOff = createBackOff({ initialMs: 1000, maxMs: 30_000 });
    let lastProblem: string | undefined;
    for (;;) {
      try {
        // The API has no authentication, so the folder's mode is its only guard.
        await host.files.makeDir(folder, { mode: 0o750 });
        return await grpc.listen(`${folder}/kubelet.sock`, load);
      } catch (error) {
        if (messageOf(error) !== lastProblem) logger.error("Cannot serve the pod resources API", error, { folder });
        lastProblem = messageOf(error);
      }
      await sleep(clock, backOff.nextMs(), signal);
    }
  }

  return runTogether({
    async run(signal) {
      const listener = await listen(signal);
      await untilAborted(signal);
      await listener.close();
    },
  });
}
