import { createScope, type Cancel, type Clock, type Tasks } from "@kubelet-ts/base";
import type { Container, ContainerStatus, Probe, ProbeVerdict } from "@kubelet-ts/kube-model";
import type { Outcome, ProbeType } from "./outcome.ts";
import { runProbeLoop, type ProbeLoop } from "./probe-loop.ts";

export interface ContainerProbesOptions {
  readonly container: Container;
  /** On the monotonic clock. */
  readonly startedAtMs: number;
  readonly clock: Clock;
  readonly tasks: Tasks;
  allowsEarlyTries(): boolean;
  check(probe: Probe, signal: AbortSignal): Promise<Outcome>;
  report(type: ProbeType, outcome: Outcome, durationMs: number, isEarly: boolean): void;
  /** A try changed the verdict. */
  onChange(): void;
}

/** The probes of one running instance of a container. */
export interface ContainerProbes {
  verdict(): ProbeVerdict;
  /** Starts and stops probes to match. What `reported` says is believed until a probe has concluded for itself. */
  update(isStopping: boolean, reported?: ContainerStatus): void;
  stop(): void;
}

const TYPES: readonly ProbeType[] = ["startup", "liveness", "readiness"];

export function createContainerProbes(options: ContainerProbesOptions): ContainerProbes {
  const { container, startedAtMs, clock, tasks } = options;
  /** Absent until a probe has concluded, or has been vouched for. */
  const passing: Partial<Record<ProbeType, boolean>> = {};
  const running = new Map<ProbeType, Cancel>();
  let isStopping = false;

  const isPassing = (type: ProbeType): boolean => passing[type] ?? (type === "liveness" || !container[`${type}Probe`]);

  function isWanted(type: ProbeType): boolean {
    if (type === "startup") return !isStopping && passing.startup === undefined;
    return isPassing("startup") && (type === "readiness" || (!isStopping && isPassing("liveness")));
  }

  function conclude(type: ProbeType, passed: boolean): void {
    const isNews = passed !== isPassing(type) || type === "startup";
    passing[type] = passed;
    if (!isNews) return;
    reconcile();
    options.onChange();
  }

  function start(type: ProbeType, probe: Probe): Cancel {
    const loop: ProbeLoop = {
      type,
      probe,
      startedAtMs,
      clock,
      allowsEarlyTries: () => !isStopping && options.allowsEarlyTries(),
      isPassing: () => isPassing(type),
      check: (signal) => options.check(probe, signal),
      report: (...result) => options.report(type, ...result),
      conclude: (passed) => conclude(type, passed),
    };
    let isCancelled = false;
    let cancelScope: Cancel | undefined;
    tasks.spawn(async (parent) => {
      if (isCancelled) return;
      const { signal, cancel } = createScope(parent);
      cancelScope = cancel;
      await runProbeLoop(loop, signal).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
    });
    return () => {
      isCancelled = true;
      cancelScope?.();
    };
  }

  function reconcile(): void {
    for (const type of TYPES) {
      const probe = container[`${type}Probe`];
      if (probe && isWanted(type)) running.set(type, running.get(type) ?? start(type, probe));
      else running.get(type)?.();
    }
  }

  return {
    verdict() {
      const started = isPassing("startup");
      const failed = (["startup", "liveness"] as const).find((type) => passing[type] === false);
      return { started, ready: started && isPassing("readiness"), ...(failed && { failed }) };
    },
    update(stopping, reported) {
      isStopping = stopping;
      if (reported?.started || reported?.ready) passing.startup ??= true;
      if (reported?.ready) passing.readiness ??= true;
      reconcile();
    },
    stop() {
      for (const cancel of running.values()) cancel();
    },
  };
}
