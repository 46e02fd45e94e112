import { formatTime, messageOf, type Clock } from "@kubelet-ts/base";
import type { Files } from "@kubelet-ts/host";
import { findContainer } from "@kubelet-ts/kube-model";
import { podAt, runningContainerAt, runningInstance, type ServedPods } from "./pods.ts";
import { integerParameter } from "./query.ts";
import { json, PLAIN_TEXT, Refusal } from "./responses.ts";
import type { Route } from "./router.ts";

/** The CRI's calls that act on a container and answer when they are done. */
export interface CommandRuntime {
  execSync(
    request: { containerId: string; cmd: string[] },
    options: { signal: AbortSignal },
  ): Promise<{ stdout: Uint8Array; stderr: Uint8Array; exitCode: number }>;
  checkpointContainer(
    request: { containerId: string; location: string; timeout: bigint },
    options: { signal: AbortSignal; timeoutMs?: number },
  ): Promise<unknown>;
}

const MAX_CHECKPOINT_SECONDS = 86_400;

export function runRoute(pods: ServedPods, runtime: CommandRuntime): Route {
  return {
    path: "/run",
    rest: [3, 4],
    methods: ["POST"],
    subresources: ["proxy"],
    verb: "create",
    streams: true,
    async handle({ request: { signal }, rest, query }) {
      const { id } = runningContainerAt(pods, rest);
      const command = query.get("cmd");
      if (!command) throw new Refusal(400, 'query parameter "cmd" is required');
      const { stdout, stderr, exitCode } = await runtime.execSync(
        { containerId: id, cmd: command.split(" ") },
        { signal },
      );
      if (exitCode === 0) return { status: 200, headers: PLAIN_TEXT, body: Buffer.concat([stdout, stderr]) };
      throw new Refusal(500, `command '${command}' exited with ${exitCode}: ${Buffer.from(stderr).toString()}`);
    },
  };
}

export function checkpointRoute(
  pods: ServedPods,
  runtime: CommandRuntime,
  { files, clock, checkpointDir }: { files: Files; clock: Clock; checkpointDir: string },
): Route {
  return {
    path: "/checkpoint",
    rest: [3],
    methods: ["POST"],
    subresources: ["checkpoint"],
    verb: "create",
    streams: true,
    async handle({ request: { signal }, rest: [namespace = "", podName = "", name = ""], query }) {
      const pod = podAt(pods, [namespace, podName]);
      if (!findContainer(pod, name)) throw new Refusal(404, `container ${name} does not exist`);
      const seconds = integerParameter(query, "timeout", 0, MAX_CHECKPOINT_SECONDS) ?? 0;
      const location = `${checkpointDir}/checkpoint-${podName}_${namespace}-${name}-${formatTime(clock.nowMs())}.tar`;
      try {
        const container = runningInstance(pods, pod, name);
        if (!container) throw new Error(`container ${name} not found`);
        // A checkpoint holds the container's memory, secrets and all.
        await files.makeDir(checkpointDir, { mode: 0o700 });
        await runtime.checkpointContainer(
          { containerId: container.id, location, timeout: BigInt(seconds) },
          { signal, timeoutMs: seconds > 0 ? seconds * 1000 : undefined },
        );
      } catch (error) {
        throw new Refusal(500, `checkpointing of ${namespace}/${podName}/${name} failed (${messageOf(error)})`);
      }
      return json({ items: [location] });
    },
  };
}
