import { isDeepStrictEqual } from "node:util";
import {
  createBackOff,
  createWatched,
  runTogether,
  silentLogger,
  sleep,
  systemClock,
  untilWatched,
  type Clock,
  type Logger,
  type Service,
} from "@kubelet-ts/base";
import type { CriClient } from "@kubelet-ts/cri-client";
import { retry } from "./retry.ts";
import {
  nodeImages,
  RUNTIME_DOWN,
  stateOfStatus,
  UNCHECKED,
  type NodeImage,
  type NodeRuntime,
  type RuntimeState,
} from "./runtime-state.ts";

export interface RuntimeMonitorOptions {
  runtime: CriClient;
  /** Named in the message that says that the runtime is missing. */
  endpoint?: string;
  clock?: Clock;
  logger?: Logger;
}

export interface RuntimeMonitor extends Service, NodeRuntime {}

const HEALTHY_PERIOD_MS = 5000;
/** Pods are waiting for the runtime or for its network plugin, so the end of the wait is to be seen soon. */
const UNREADY_PERIOD = { initialMs: 50, maxMs: 500 };
const DOWN_AFTER_MS = 30_000;
const MIN_TIMEOUT_MS = 5000;
const INVENTORY_PERIOD_MS = 30_000;

/** Polls the runtime, because the CRI has no event for its health, its network's, or its images. */
export function createRuntimeMonitor(options: RuntimeMonitorOptions): RuntimeMonitor {
  const { runtime: cri, endpoint, clock = systemClock, logger = silentLogger } = options;
  const state = createWatched(UNCHECKED, isDeepStrictEqual);
  const images = createWatched<readonly NodeImage[] | undefined>(undefined, isDeepStrictEqual);
  const podCidr = createWatched("");
  let answeredAtMs = -Infinity;
  let versionAtMs = -Infinity;
  let failing = false;

  /** A slow runtime gets all the time that is left before it would count as down. Only the first check is brief. */
  function patienceMs(nowMs: number): number {
    const { checked, ready } = state.get();
    return checked && !ready ? DOWN_AFTER_MS : Math.max(MIN_TIMEOUT_MS, answeredAtMs + DOWN_AFTER_MS - nowMs);
  }

  async function ask(signal: AbortSignal): Promise<RuntimeState> {
    const nowMs = clock.monotonicMs();
    const call = { signal, timeoutMs: patienceMs(nowMs) };
    // It may have been upgraded, and a quick restart falls between two checks.
    const versionIsDue = failing || nowMs - versionAtMs >= INVENTORY_PERIOD_MS;
    const [status, { runtimeName, runtimeVersion }] = await Promise.all([
      cri.runtime.status({}, call),
      versionIsDue ? cri.runtime.version({}, call) : state.get(),
    ]);
    if (versionIsDue) versionAtMs = nowMs;
    return { ...stateOfStatus(status), runtimeName, runtimeVersion };
  }

  function answered(next: RuntimeState): void {
    const before = state.get();
    const { runtimeName, runtimeVersion, networkMessage } = next;
    if (failing || !before.checked) logger.info("Connected to the container runtime", { runtimeName, runtimeVersion });
    if (!next.ready && next.message !== before.message) logger.warn(next.message);
    if (networkMessage !== before.networkMessage) {
      if (next.networkReady) logger.info("The pod network is ready");
      else logger.warn("The pod network is not ready, so only host-network pods can start", { why: networkMessage });
    }
    [answeredAtMs, failing] = [clock.monotonicMs(), false];
    state.set(next);
  }

  function failed(error: unknown): void {
    if (!failing) logger.error("The container runtime does not answer; is it running? Retrying", error, { endpoint });
    failing = true;
    if (clock.monotonicMs() - answeredAtMs < DOWN_AFTER_MS) return;
    state.set({ ...state.get(), checked: true, ready: false, message: RUNTIME_DOWN });
  }

  async function followHealth(signal: AbortSignal): Promise<void> {
    const unready = createBackOff(UNREADY_PERIOD);
    for (;;) {
      try {
        answered(await ask(signal));
      } catch (error) {
        signal.throwIfAborted();
        failed(error);
      }
      const healthy = !failing && state.get().ready && state.get().networkReady;
      if (healthy) unready.reset();
      await sleep(clock, healthy ? HEALTHY_PERIOD_MS : unready.nextMs(), signal);
    }
  }

  async function followImages(signal: AbortSignal): Promise<void> {
    for (;;) {
      await untilWatched(state, ({ ready }) => ready, signal);
      try {
        images.set(nodeImages((await cri.images.listImages({}, { signal })).images));
      } catch (error) {
        signal.throwIfAborted();
        if (!failing) logger.error("Cannot list the node's images", error);
      }
      await sleep(clock, INVENTORY_PERIOD_MS, signal);
    }
  }

  async function followPodCidr(signal: AbortSignal): Promise<void> {
    for (let passed = ""; ;) {
      await untilWatched(podCidr, (wanted) => wanted !== passed, signal);
      await untilWatched(state, ({ runtimeName }) => runtimeName !== "", signal);
      passed = await retry({ what: "pass the pod CIDR to the runtime", clock, logger }, signal, async () => {
        const networkConfig = { podCidr: podCidr.get() };
        await cri.runtime.updateRuntimeConfig({ runtimeConfig: { networkConfig } }, { signal });
        return networkConfig.podCidr;
      });
      logger.info("Passed the pod CIDR to the runtime", { podCidr: passed });
    }
  }

  return {
    state,
    images,
    setPodCidr: (cidr) => podCidr.set(cidr),
    run: (signal) => runTogether({ run: followHealth }, { run: followImages }, { run: followPodCidr }).run(signal),
  };
}
