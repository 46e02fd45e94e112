import { lazy, untilAborted, type Service } from "@kubelet-ts/base";
import { kubeletVersion, type KubeletConfig } from "@kubelet-ts/config";
import {
  createJournal,
  createMetrics,
  joinObservers,
  shieldObservers,
  type Journal,
  type MetricSubjects,
  type Observers,
} from "@kubelet-ts/diagnostics";
import type { Tracer } from "@kubelet-ts/diagnostics/traces";
import type { ExtraRoute } from "@kubelet-ts/server-api";
import type { Ports } from "./ports.ts";

/** It is made first, since every other part reports to it. */
export interface DiagnosticParts {
  readonly observers: Observers;
  readonly journal: Journal;
  readonly routes: readonly ExtraRoute[];
  /** Joins it to the parts, once they exist. */
  attach(subjects: MetricSubjects): Service;
}

function profileRoutes({ load, clock }: Ports): ExtraRoute[] {
  if (!load) return [];
  const handler = lazy(async () => (await load.profiles()).createProfileHandler({ clock }));
  const handle: ExtraRoute["handle"] = async (call) => (await handler())(call);
  return [{ path: "/debug/pprof/", subresource: "proxy", handle }];
}

async function wireTracer({ tracing }: KubeletConfig, ports: Ports, nodeName: string): Promise<Tracer | undefined> {
  const { load, clock, random } = ports;
  const { endpoint, samplingRatePerMillion } = tracing ?? {};
  if (!samplingRatePerMillion || !load) return undefined;
  const { createTracer } = await load.traces();
  return createTracer({
    nodeName,
    endpoint,
    samplingRatePerMillion,
    clock,
    random,
    logger: ports.logger.named("traces"),
  });
}

export async function wireDiagnostics(config: KubeletConfig, ports: Ports, nodeName: string): Promise<DiagnosticParts> {
  const { host, clock } = ports;
  const tracer = await wireTracer(config, ports, nodeName);
  const metrics = createMetrics({
    nodeName,
    kubeletVersion: kubeletVersion(ports.version),
    cgroupVersion: (await host.files.stat("/sys/fs/cgroup/cgroup.controllers")) ? 2 : 1,
    apiHost: ports.api?.host,
    host,
    clock,
    logger: ports.logger.named("metrics"),
  });
  const journal = createJournal({ clock });
  const logger = ports.logger.named("diagnostics");
  const shielded = <Tree extends object>(tree: Tree): Tree => shieldObservers(tree, logger);
  const observers = joinObservers(
    shielded(metrics.observers),
    shielded(journal.observers),
    shielded(tracer?.observers ?? {}),
  );
  ports.onCriCall?.(observers.criClient.onCall);

  return {
    observers,
    journal,
    routes: [...metrics.routes, ...profileRoutes(ports)],
    attach(given) {
      const onChange: typeof given.pods.onChange = (listener) => given.pods.onChange(shielded({ listener }).listener);
      const subjects = { ...given, pods: { ...given.pods, onChange } };
      metrics.attach(subjects);
      journal.attach(subjects.pods);
      tracer?.attach(subjects.pods);
      return tracer ?? { run: untilAborted };
    },
  };
}
