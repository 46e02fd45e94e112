import { messageOf, type Clock } from "@kubelet-ts/base";
import { findContainer, goQuote, type ObservedContainer } from "@kubelet-ts/kube-model";
import { pickLogInstance } from "./log-instance.ts";
import { parseLogQuery, type LogQuery } from "./log-query.ts";
import { observedOf, type ServedPods } from "./pods.ts";
import { switchParameter } from "./query.ts";
import { PLAIN_TEXT, Refusal, text } from "./responses.ts";
import type { Route } from "./router.ts";

export type ReadLogs = (
  container: ObservedContainer,
  query: LogQuery,
  signal: AbortSignal,
) => AsyncIterable<Uint8Array>;

/** The status is sent before the first line, so a log that cannot be opened says why in the body. */
async function* explained(log: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let begun = false;
  try {
    for await (const chunk of log) {
      begun = true;
      yield chunk;
    }
  } catch (error) {
    if (begun) throw error;
    yield Buffer.from(messageOf(error));
  }
}

export function containerLogsRoute(pods: ServedPods, readLogs: ReadLogs, clock: Clock): Route {
  return {
    path: "/containerLogs",
    rest: [3],
    methods: ["GET"],
    subresources: ["proxy"],
    streams: true,
    handle({ request, rest: [namespace = "", podName = "", name = ""], query }) {
      const logQuery = parseLogQuery(query, clock.nowMs());
      const pod = pods.find(namespace, podName);
      if (!pod) throw new Refusal(404, `pod ${goQuote(podName)} does not exist`);
      if (!findContainer(pod, name)) {
        throw new Refusal(404, `container ${goQuote(name)} not found in pod ${goQuote(podName)}`);
      }
      const instance = pickLogInstance(pod, name, switchParameter(query, "previous"));
      if (instance.kind === "refused") throw new Refusal(400, instance.message);
      const container = observedOf(pods, pod).containers.find(({ uri }) => uri === instance.containerUri);
      if (!container || container.state === "removed") {
        return text(200, `unable to retrieve container logs for ${instance.containerUri}`);
      }
      return { status: 200, headers: PLAIN_TEXT, body: explained(readLogs(container, logQuery, request.signal)) };
    },
  };
}
