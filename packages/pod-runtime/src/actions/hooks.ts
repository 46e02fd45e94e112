import { abortable, KubeletError, messageOf, sleep, withTimeout } from "@kubelet-ts/base";
import type { Container, LifecycleHandler, ObservedContainer } from "@kubelet-ts/kube-model";
import type { ContainerHook } from "../options.ts";
import { announce, podIpsOf, type Job } from "./job.ts";

/** Runs a pod's own `postStart` or `preStop` handler. An error leaves out its output, which may hold secrets. */
export async function runHandler(
  job: Job,
  handler: LifecycleHandler,
  container: Container,
  containerId: string,
  signal: AbortSignal,
): Promise<void> {
  const { runtime, clock, httpGet } = job.context;
  if (handler.exec) {
    const { exitCode } = await runtime.execSync({ containerId, cmd: handler.exec.command }, { signal });
    if (exitCode !== 0) throw new KubeletError("HOOK_FAILED", `the hook's command exited with ${exitCode}`);
  } else if (handler.httpGet) {
    const { address, fellBackToHttp } = await httpGet(handler.httpGet, container, podIpsOf(job)[0] ?? "", signal);
    const message = `request to HTTPS lifecycle hook ${address} got HTTP response, retry with HTTP succeeded`;
    if (fellBackToHttp) announce(job, undefined, "Warning", "LifecycleHTTPFallback", message);
  } else if (handler.sleep) {
    await sleep(clock, handler.sleep.seconds * 1000, signal);
  } else {
    throw new KubeletError("HOOK_FAILED", "a lifecycle hook must be exec, httpGet or sleep");
  }
}

/** Runs one hook of the embedding program, with its timeout and retries. */
export async function runHook(
  { context, pod, signal }: Job,
  hook: ContainerHook,
  instance: ObservedContainer,
): Promise<void> {
  const { attempts, delayMs } = hook.retry ?? { attempts: 1, delayMs: 0 };
  const target = { pod, containerName: instance.name, containerId: instance.id };
  for (let attempt = 1; ; attempt++) {
    try {
      // A hook that ignores its signal is left behind.
      return await withTimeout(context.clock, hook.timeoutMs, signal, (timed) =>
        abortable(hook.run(target, timed), timed),
      );
    } catch (error) {
      signal.throwIfAborted();
      if (attempt >= attempts) {
        throw new KubeletError("HOOK_FAILED", `hook ${hook.name} failed: ${messageOf(error)}`, { cause: error });
      }
    }
    await sleep(context.clock, delayMs, signal);
  }
}
