import { expect } from "vitest";
import { facts, test, uidOf, until } from "../harness/index.ts";
import { startTraceCollector } from "../harness/trace-collector.ts";

test("with tracing set, a collector gets a pod's sync with its CRI calls as children", async ({
  ns,
  node,
  onTestFinished,
}) => {
  const collector = await startTraceCollector();
  const { endpoint, spans } = collector;
  onTestFinished(() => collector.close());
  await node.restartKubelet({ config: { tracing: { endpoint, samplingRatePerMillion: 1_000_000 } } });
  const beforeMs = Date.now();
  const uid = uidOf(await ns.start("p"));

  for (const method of ["RunPodSandbox", "CreateContainer", "StartContainer"]) {
    const { sync, call } = await until(`a sync that has ${method}`, async () => {
      const syncs = spans.filter(({ name, attributes }) => name === "syncPod" && attributes["k8s.pod.uid"] === uid);
      return spans
        .filter(({ name }) => name === `runtime.v1.RuntimeService/${method}`)
        .flatMap((child) =>
          syncs.filter(({ id }) => id === child.parentId).map((parent) => ({ sync: parent, call: child })),
        )
        .at(0);
    });
    expect(sync.attributes).toMatchObject({
      "service.name": "kubelet",
      "host.name": facts.nodeName,
      "k8s.pod.name": "p",
    });
    expect(call.attributes).toMatchObject({ "rpc.system": "grpc", "rpc.method": method });
    expect(call.traceId).toBe(sync.traceId);
    const times = [beforeMs, sync.startMs, call.startMs, call.endMs, Date.now()];
    expect(times).toEqual(times.toSorted((a, b) => a - b));
  }
});
