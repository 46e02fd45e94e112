import { messageOf } from "@kubelet-ts/base";
import type { Lookup } from "@kubelet-ts/kube-model";
import type { KubeClient } from "./client.ts";
import { createRecent } from "./recent.ts";
import { runtimeClasses } from "./resources.ts";
import { lookupOf } from "./shared-objects.ts";

export interface RuntimeClasses {
  /** The CRI handler of a RuntimeClass. While the API server is away, it is the last answer that it gave. */
  handler(name: string, signal: AbortSignal): Promise<Lookup<string>>;
}

const REMEMBERED = 64;

/** Few pods name a class, and only a new sandbox needs it, so it is fetched when asked for and not watched. */
export function createRuntimeClasses({ client }: { client: KubeClient }): RuntimeClasses {
  const answers = createRecent<Lookup<string>>(REMEMBERED);
  return {
    async handler(name, signal) {
      try {
        return answers.set(name, lookupOf((await client.get(runtimeClasses, { name }, { signal }))?.handler));
      } catch (error) {
        signal.throwIfAborted();
        return (
          answers.get(name) ?? { kind: "unknown", message: `cannot get RuntimeClass ${name}: ${messageOf(error)}` }
        );
      }
    },
  };
}
