import { mkdirSync } from "node:fs";
import { createWatched, untilWatched } from "@kubelet-ts/base";
import { createCriClient } from "@kubelet-ts/cri-client";
import { ContainerEventType, NamespaceMode } from "@kubelet-ts/cri-client/api";
import { facts } from "@kubelet-ts/dev/cluster";
import { forever } from "./api.ts";

/** A pod with no kubelet: only the calls that the runtime needs. It runs one container at a time. */
export interface BarePod {
  /** Makes the sandbox first, if there is none. */
  start(script: string): Promise<void>;
  exited(): Promise<void>;
  stop(): Promise<void>;
  remove(): Promise<void>;
}

export async function openRuntime(): Promise<{ pod(name: string): BarePod }> {
  const { runtime, images } = createCriClient({ endpoint: facts.runtimeEndpoint });
  const image = { image: facts.image };
  const securityContext = { namespaceOptions: { pid: NamespaceMode.CONTAINER } };
  const stopped = createWatched<readonly string[]>([]);

  async function followExits(): Promise<void> {
    for await (const { containerId, containerEventType } of runtime.getContainerEvents({})) {
      if (containerEventType === ContainerEventType.CONTAINER_STOPPED_EVENT)
        stopped.set([...stopped.get(), containerId]);
    }
  }

  function pod(name: string): BarePod {
    const sandboxConfig = {
      metadata: { name, namespace: "floor", uid: name },
      hostname: name,
      logDirectory: `/var/log/pods/${name}`,
      linux: { cgroupParent: `/floor/${name}`, securityContext },
    };
    let [podSandboxId, containerId, attempt] = ["", "", 0];
    mkdirSync(sandboxConfig.logDirectory, { recursive: true });
    return {
      async start(script) {
        podSandboxId ||= (await runtime.runPodSandbox({ config: sandboxConfig })).podSandboxId;
        const metadata = { name: "main", attempt: attempt++ };
        const config = {
          metadata,
          image,
          command: ["sh", "-c", script],
          logPath: `${attempt}.log`,
          linux: { securityContext },
        };
        ({ containerId } = await runtime.createContainer({ podSandboxId, config, sandboxConfig }));
        await runtime.startContainer({ containerId });
      },
      async exited() {
        await untilWatched(stopped, (ids) => ids.includes(containerId), forever);
      },
      async stop() {
        await runtime.stopContainer({ containerId, timeout: 30n });
        await runtime.stopPodSandbox({ podSandboxId });
      },
      async remove() {
        await runtime.removePodSandbox({ podSandboxId });
      },
    };
  }

  void followExits();
  await images.pullImage({ image });
  const first = pod("warm-up");
  await first.start("true").then(first.exited).then(first.remove);
  return { pod };
}
